import { z } from 'zod';
import { faultInSchedule, isTimeZone, nextSlot } from '../lib/cron.js';
import { quantitySchema } from '../lib/quantity.js';
import { durationMs } from '../lib/time.js';
import { destinationSchema, type Destination } from './destination.js';
import { faultInUpgradeStop } from './etcd-releases.js';
import { checkedText, durationText } from './validation.js';
import { versionSchema } from './version.js';

const windowSchema = z.strictObject({
  schedule: checkedText(200, faultInSchedule).describe('When it opens, as cron.'),
  duration: durationText('1m', '7d').describe('How long it stays open.'),
  timeZone: z
    .string()
    .max(64)
    .refine(isTimeZone, 'Must be an IANA time zone, such as Europe/Berlin')
    .optional()
    .describe('Default: UTC.'),
});

const stopSchema = versionSchema.superRefine((version, context) => {
  const message = faultInUpgradeStop(version);
  if (message) context.addIssue({ code: 'custom', message });
});

export const maintenanceSchema = z.strictObject({
  window: windowSchema.optional().describe('When the hub may defragment by itself. Without one, it never does.'),
  defragment: z
    .strictObject({
      minUnusedPercent: z.int().min(0).max(99).optional().describe('Default: 50.'),
      minUnused: quantitySchema.optional().describe('Default: 100Mi.'),
    })
    .optional()
    .describe("How much of a member's database must be unused, by both measures, for that to be worth it."),
  replace: z
    .strictObject({
      automatic: z.boolean().optional().describe('Default: true.'),
      after: durationText('10s', '30d').optional().describe('How long a member may be down. Default: 10m.'),
    })
    .optional()
    .describe('Replacing a member that has lost its data or stays down.'),
  upgrade: z
    .strictObject({
      destination: destinationSchema.optional().describe("Of the backup before it. Default: the hub's backup folder."),
      via: z.array(stopSchema).max(10).optional().describe("The patch levels to stop at, instead of the hub's own."),
    })
    .optional(),
  certificates: z
    .strictObject({
      lifetime: durationText('1m', '3650d').optional().describe('Default: 730d.'),
      authorityLifetime: durationText('1m', '7300d').optional().describe('Default: 3650d.'),
    })
    .optional()
    .describe('For those that are issued from now on. Each is renewed after two thirds of its life.'),
  restartAfterRevocation: z
    .boolean()
    .optional()
    .describe('Once a user has lost access, restart the members that serve watches, to end its own. Default: true.'),
  disruptionBudget: z.boolean().optional().describe('Refuse an eviction that would cost the quorum. Default: true.'),
});

export type Maintenance = z.output<typeof maintenanceSchema>;

/** `spec.maintenance` with its defaults, which are not stored, since most providers honour only some fields. */
export interface MaintenancePolicy {
  minUnusedPercent: number;
  minUnused: string | number;
  /** `undefined` when members are replaced only by request. */
  replaceAfterMs: number | undefined;
  upgradeDestination: Destination;
  upgradeVia: string[];
  certificateLifetimeMs: number;
  authorityLifetimeMs: number;
  restartAfterRevocation: boolean;
  disruptionBudget: boolean;
}

export function maintenancePolicyOf({ maintenance = {} }: { maintenance?: Maintenance }): MaintenancePolicy {
  const { defragment, replace, upgrade, certificates } = maintenance;
  return {
    minUnusedPercent: defragment?.minUnusedPercent ?? 50,
    minUnused: defragment?.minUnused ?? '100Mi',
    replaceAfterMs: replace?.automatic === false ? undefined : durationMs(replace?.after ?? '10m'),
    upgradeDestination: upgrade?.destination ?? {
      objectURLTemplate: 'file:///{{ .Namespace }}/{{ .ClusterName }}/{{ .Name }}.db',
    },
    upgradeVia: upgrade?.via ?? [],
    certificateLifetimeMs: durationMs(certificates?.lifetime ?? '730d'),
    authorityLifetimeMs: durationMs(certificates?.authorityLifetime ?? '3650d'),
    restartAfterRevocation: maintenance.restartAfterRevocation ?? true,
    disruptionBudget: maintenance.disruptionBudget ?? true,
  };
}

export function isWindowOpen(window: Maintenance['window'], now: Date): boolean {
  if (!window) return false;
  const earliest = new Date(+now - durationMs(window.duration));
  const opened = nextSlot(window.schedule, window.timeZone ?? 'UTC', earliest);
  return opened !== undefined && opened <= now;
}
