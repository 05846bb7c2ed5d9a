import { z } from 'zod';
import { faultInSchedule, isTimeZone, misreadingOfSchedule, misreadingOfTimeZone } from '../lib/cron.js';
import { backupSpecSchema, drillPlaceSchema, drillResultSchema } from './backup.js';
import { conditionSchema } from './conditions.js';
import { API_GROUP, manifestSchemaOf } from './metadata.js';
import { recoveryWindowsSchema } from './recovery-window.js';
import { checkedText, durationText } from './validation.js';

/** On each backup that a schedule makes. */
export const SCHEDULE_LABEL = `${API_GROUP}/backup-schedule`;

const cronSchema = checkedText(200, (text) => misreadingOfSchedule(text) ?? faultInSchedule(text));

const keptCount = z.int().min(1).max(100_000).optional();

export const scheduleSpecSchema = z.strictObject({
  schedule: cronSchema.describe('Cron, with five fields or with seconds first, or @daily, or "@every 90m".'),
  timeZone: z
    .string()
    .max(64)
    .refine(
      (name) => isTimeZone(name) && !misreadingOfTimeZone(name),
      'Must be a name from the IANA database, such as Europe/Berlin',
    )
    .default('UTC'),
  jitter: durationText('0s', '1h')
    .optional()
    .describe('Each run starts a fixed part of this after its slot. Default: a tenth of the period, and 5m at most.'),
  backupTemplate: backupSpecSchema,
  retention: z
    .strictObject({
      keep: keptCount.describe('The number of good backups to keep.'),
      maxAge: durationText('1s', '36500d').optional().describe('Older backups go, except for the last good one.'),
      hourly: keptCount.describe('Also keep the last good backup of each of this many hours.'),
      daily: keptCount.describe('The same for days, in timeZone.'),
      weekly: keptCount.describe('The same for weeks, which begin on Monday.'),
      monthly: keptCount.describe('The same for months.'),
    })
    .optional()
    .describe('Without it, every backup is kept.'),
  continuous: z
    .strictObject({
      window: durationText('1s', '3650d').default('7d').describe('How far back any second can be restored.'),
    })
    .optional()
    .describe('Also keep every change, in the same store.'),
  drill: z
    .strictObject({
      schedule: cronSchema.optional().describe('Default: after each good backup.'),
      ...drillPlaceSchema.shape,
    })
    .optional()
    .describe(
      'Restores the last good backup, or under continuous a random point, into a scratch cluster, and checks it.',
    ),
  paused: z.boolean().default(false),
});

export const scheduleStatusSchema = z.object({
  observedGeneration: z.int(),
  nextRunTime: z.string().optional(),
  lastRunTime: z.string().optional(),
  lastBackup: z.string().optional().describe('The backup of the last run.'),
  lastSuccessTime: z.string().optional().describe('When the last good backup was taken.'),
  lastGoodBackup: z.string().optional(),
  nextDrillTime: z.string().optional(),
  lastDrill: drillResultSchema.optional(),
  recoveryWindows: recoveryWindowsSchema,
  conditions: z.array(conditionSchema),
});

export const scheduleManifestSchema = manifestSchemaOf('EtcdBackupSchedule', scheduleSpecSchema);

export const scheduleSchema = scheduleManifestSchema.extend({ status: scheduleStatusSchema });

export type ScheduleSpec = z.output<typeof scheduleSpecSchema>;
export type ScheduleManifest = z.output<typeof scheduleManifestSchema>;
export type EtcdBackupSchedule = z.output<typeof scheduleSchema>;
