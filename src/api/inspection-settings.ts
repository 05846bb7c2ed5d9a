import { z } from 'zod';
import { durationText, printableText } from './validation.js';

function switchable<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
): z.ZodOptional<z.ZodObject<Shape & { enabled: z.ZodOptional<z.ZodBoolean> }, z.core.$strict>> {
  const enabled = z.boolean().optional();
  const error: z.core.$ZodErrorMap = (issue) => (issue.code === 'invalid_type' ? SWITCH_RULE : undefined);
  const schema = z.strictObject({ ...shape, enabled }, { error });
  return schema.optional().describe(description) as never;
}

const SWITCH_RULE = 'Must be a mapping, such as {enabled: false}';

export const inspectionSettingsSchema = z.strictObject({
  healthy: switchable('Members that are down, and quorum.', {}),
  alarm: switchable('The alarms NOSPACE and CORRUPT.', {}),
  sync: switchable('A spec that the hub cannot carry out.', {}),
  backupcheck: switchable('Missed slots, the age of the last good backup, and failed drills.', {
    maxAge: durationText('1s', '3650d').optional().describe('Default: what the schedules imply, or 24h without one.'),
  }),
  lineage: switchable('Data that has been replaced, and not by the hub.', {}),
  consistency: switchable('Whether the members hold the same data. Above 1 GiB it hashes only when enabled is set.', {
    interval: durationText('1s', '30d').optional().describe('Default: 2h for each GiB of data, and at least 5m.'),
  }),
  request: switchable('Key counts and write rates by prefix. Off by default, since it watches every write.', {
    prefix: printableText(1024).optional().describe('Default: every key.'),
    depth: z.int().min(1).max(5).optional().describe('The path segments, after the prefix, to group by. Default: 2.'),
  }),
  space: switchable('Use against the quota, and when it will be full.', {}),
  fragmentation: switchable('Space that defragmenting would give back.', {}),
  disk: switchable("The members' fsync and commit latency.", {}),
  network: switchable('The round trip between members.', {}),
  leader: switchable('Frequent changes of leader.', {}),
  certificates: switchable('Certificates that are about to expire.', {
    warnBefore: durationText('1s', '3650d')
      .optional()
      .describe('Default: 30d. It is critical in the last quarter of that.'),
  }),
  version: switchable('Versions that have ended or have known faults.', {}),
  size: switchable('An even number of voters.', {}),
  placement: switchable('A majority on one node or in one zone.', {}),
  spread: switchable('A spread cluster that could not lose a context.', {}),
  resources: switchable('Members whose pods request no memory or CPU.', {}),
  exposure: switchable('A load balancer that is open to anyone.', {}),
  volumes: switchable('Volumes that the hub cannot retain, and those that have outlived their claims.', {}),
  move: switchable('What a move has left behind, and changes to an imported source.', {}),
  failover: switchable('The old side of a failover: whether it may still serve, and the keys that only it has.', {}),
  monitor: switchable('Offers the members to Prometheus, and relays their metrics.', {}),
});

export type InspectionSettings = z.output<typeof inspectionSettingsSchema>;
export type InspectionType = Exclude<keyof InspectionSettings, 'monitor'>;

export const INSPECTION_TYPES = Object.keys(inspectionSettingsSchema.shape).filter(
  (type) => type !== 'monitor',
) as InspectionType[];

export function isSwitchedOn(
  { inspections }: { inspections?: InspectionSettings },
  type: keyof InspectionSettings,
): boolean {
  return inspections?.[type]?.enabled ?? type !== 'request';
}

/** Whether an inspection needs a member to answer. The listed ones have a result even when none does. */
export function needsReachableMember(type: InspectionType): boolean {
  return ![
    'healthy',
    'sync',
    'backupcheck',
    'lineage',
    'certificates',
    'exposure',
    'volumes',
    'move',
    'failover',
    'spread',
  ].includes(type);
}
