import { z } from 'zod';
import { conditionSchema } from './conditions.js';
import { lastBackupSchema, lineageSchema } from './lineage.js';
import { recoveryWindowsSchema } from './recovery-window.js';
import { spreadStatusSchema } from './spread.js';

export const healthSchema = z.enum(['Healthy', 'Degraded', 'Unavailable', 'Unknown']);

const memberStatusSchema = z.object({
  id: z.string().describe('Hexadecimal, as etcdctl prints it.'),
  name: z.string(),
  context: z.string().optional().describe('If the cluster is spread.'),
  role: z.enum(['Leader', 'Follower', 'Learner', 'Unknown']),
  healthy: z.boolean(),
  peerURLs: z.array(z.string()),
  clientURLs: z.array(z.string()),
  version: z.string().optional(),
  dbSizeBytes: z.int().optional(),
  dbSizeInUseBytes: z.int().optional(),
  revision: z.int().optional(),
  raftTerm: z.int().optional(),
  raftIndex: z.int().optional(),
  raftAppliedIndex: z.int().optional(),
  alarms: z.array(z.string()).describe('Those that name this member.'),
  latencyMs: z.number().optional().describe('Round trip of the status call.'),
  error: z.string().optional().describe('Why the member is not healthy.'),
  downSince: z.string().optional().describe('Every poll since has found it down, and the others with quorum.'),
});

const peerStatusSchema = z.object({
  name: z.string(),
  version: z.string().optional().describe('The version that it is to run.'),
  runningVersion: z.string().optional().describe('The version that the operator last saw it run.'),
  deleting: z.boolean(),
});

const lastDrillSchema = z.object({
  phase: z.string(),
  backup: z.string(),
  time: z.string().describe('When it ended.'),
});

const otherPlacementSchema = z.object({
  role: z
    .enum(['Target', 'Bridged', 'Source'])
    .describe('Target: being made ready. Bridged: members are crossing. Source: left behind until it is released.'),
  context: z.string().optional(),
  provider: z.string(),
  targetNamespace: z.string().optional(),
});

const oldSideSchema = z.object({
  context: z.string().optional(),
  provider: z.string(),
  targetNamespace: z.string().optional(),
  failoverTime: z.string(),
  revision: z.int().optional().describe('The last one that it has in common with the cluster.'),
  phase: z
    .enum(['Waiting', 'Stopping', 'Comparing', 'Stopped'])
    .describe('While it is Waiting or Stopping, it may still serve applications.'),
  message: z.string(),
  laterKeys: z.int().optional().describe('The keys that it has written since that revision.'),
  laterRevisions: z.int().optional().describe('Its writes and deletes since that revision.'),
  backup: z.string().optional().describe('The EtcdBackup of its data, from which RestoreKeys brings those keys over.'),
});

export const clusterStatusSchema = z.object({
  phase: z.enum(['Pending', 'Creating', 'Running', 'Updating', 'Deleting']),
  health: healthSchema,
  placement: z.object({
    context: z.string().optional(),
    contexts: z
      .array(z.string())
      .optional()
      .describe('Of a spread cluster: all that have members, or are to get some.'),
    provider: z.string(),
  }),
  otherPlacement: otherPlacementSchema.optional().describe('During and after a move.'),
  oldSides: z.array(oldSideSchema).optional().describe('What failovers have left behind, until it is released.'),
  runningSpec: z.record(z.string(), z.unknown()).optional().describe('What runs, where a move has made it differ.'),
  observedAt: z.string().optional().describe('When the members were last polled.'),
  observedGeneration: z.int(),
  clusterId: z.string().optional(),
  faultTolerance: z.int().optional().describe('Further member failures that the cluster survives.'),
  contextFaultTolerance: z.int().optional().describe('Of a spread cluster: further contexts that it may lose.'),
  spread: spreadStatusSchema.optional().describe('While the cluster is in more than one context.'),
  memberSummary: z.string().optional().describe('Healthy members out of all, such as 2/3.'),
  endpoints: z.array(z.string()).describe('What applications should dial.'),
  members: z.array(memberStatusSchema),
  clusterAlarms: z.array(z.string()).optional().describe('The alarms that name no present member.'),
  peers: z.array(peerStatusSchema).optional().describe("The operator's own record of each member, where it keeps one."),
  lastBackup: lastBackupSchema.optional().describe('The last good backup of the data that it has now.'),
  lastDrill: lastDrillSchema.optional().describe('Of any of its backups.'),
  lineage: lineageSchema.optional().describe('The history of revisions that its data belongs to.'),
  recoveryWindows: recoveryWindowsSchema,
  operation: z.object({ id: z.string(), type: z.string() }).optional().describe('The one that is running.'),
  conditions: z.array(conditionSchema),
  providerStatus: z.record(z.string(), z.string()).describe('What the provider has recorded about the cluster.'),
});

export const eventSchema = z.object({
  type: z.enum(['Normal', 'Warning']),
  reason: z.string(),
  message: z.string(),
  time: z.string(),
});

export type Health = z.output<typeof healthSchema>;
export type MemberStatus = z.output<typeof memberStatusSchema>;
export type PeerStatus = z.output<typeof peerStatusSchema>;
export type ClusterStatus = z.output<typeof clusterStatusSchema>;
export type OldSideStatus = z.output<typeof oldSideSchema>;
export type LastBackup = z.output<typeof lastBackupSchema>;
export type LastDrill = z.output<typeof lastDrillSchema>;
export type ClusterPhase = ClusterStatus['phase'];
export type ClusterEvent = z.output<typeof eventSchema>;
export type NewEvent = Omit<ClusterEvent, 'time'>;

/** A member's fields, without the figures that change on every poll. */
export function stableMemberFields({ id, name, role, healthy, version, alarms }: MemberStatus): unknown[] {
  return [id, name, role, healthy, version, alarms];
}

/** A member that has yet to start has no name. */
export function memberNameOf({ name, id }: MemberStatus): string {
  return name || id;
}

/** In bytes. 0 if no member has reported its size. */
export function largestDatabaseOf(members: MemberStatus[]): number {
  return Math.max(0, ...members.map(({ dbSizeBytes = 0 }) => dbSizeBytes));
}
