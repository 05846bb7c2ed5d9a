import type { MemberStatus } from '../../api/cluster-status.js';
import type { Severity } from '../../api/severity.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import type { Observation } from '../../clients/etcd/survey.js';
import type { FindingRecord } from '../../core/findings/finding.entity.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { SourcePlacement } from '../../core/inventory/clusters/placement.js';
import type { ReadingRecord } from '../../core/inventory/clusters/reading.entity.js';
import type { JsonObject } from '../../lib/json.js';
import type { BackupState } from '../backups/index.js';
import type { SizePoint } from './forecast.js';
import type { MetricsWindow } from './metrics-window.js';

export interface InspectionResult {
  severity: Severity;
  message: string;
  remedy?: string;
  /** The IDs of the members at fault. */
  members?: string[];
  details?: JsonObject;
}

/** What an inspection may look at. */
export interface CheckContext {
  cluster: ClusterRecord;
  /** The cluster's name as the CLI takes it: namespace/name. */
  name: string;
  reading: ReadingRecord;
  members: MemberStatus[];
  now: number;
  /** The time between two rounds of inspections: a minute by default. */
  roundMs: number;
  previous: FindingRecord | undefined;
  /** Fires when the inspection is switched off or changed, or the cluster is no longer this hub's to inspect. */
  ended: AbortSignal;
  /** Returns the state that this inspection keeps in memory for this cluster, until `ended` fires. */
  recall<Memory>(initial: () => Memory): Memory;
  /** The poller's connection, if the member answered. Long work takes a `dedicatedConnection`. */
  clientOf(member: MemberStatus): MemberClient | undefined;
  /** The members' own metrics, read once a round. */
  metrics(): Promise<MetricsWindow>;
  backups(): Promise<BackupState>;
  sizesSince(time: number): Promise<SizePoint[]>;
  zoneOf(node: string): Promise<string | undefined>;
  /** Observes the etcd that a move has left behind. */
  observeSource(source: SourcePlacement): Promise<Observation>;
}

export interface Inspection {
  /** `free` makes no call and follows every poll. `light` runs once a round. `heavy` has workers of its own. */
  cost: 'free' | 'light' | 'heavy';
  /** Set by an inspection that applies only to some clusters. */
  appliesTo?(cluster: ClusterRecord): boolean;
  /** Overrides the interval that `cost` implies. */
  intervalMs?(check: CheckContext): number;
  /** Returning `undefined` leaves the last finding as it is. A thrown error is stored as severity `unknown`. */
  inspect(check: CheckContext): InspectionResult | undefined | Promise<InspectionResult | undefined>;
}

export function ok(message: string, details?: JsonObject): InspectionResult {
  return { severity: 'ok', message, details };
}

export function idsOf(members: Pick<MemberStatus, 'id'>[]): string[] {
  return members.map(({ id }) => id);
}

/** Whether a member that was at fault could not be checked this time. If so, the finding must not clear. */
export function isFaultyMemberUnseen(
  { members, previous }: CheckContext,
  wasSeen: (member: MemberStatus) => unknown,
): boolean {
  return members.some((member) => previous?.members.includes(member.id) && !wasSeen(member));
}

/** Whether the hub can replace and upgrade the members itself. */
export function isHubManaged({ progress }: ClusterRecord): boolean {
  return progress.members !== undefined;
}

/** Advice to run a maintenance command. An imported cluster needs `spec.allowMaintenance` first. */
export function maintenanceCommand({ cluster: { spec }, name }: CheckContext, verb: string): string {
  const allowFirst = spec.connection && !spec.allowMaintenance ? 'Set spec.allowMaintenance, and run' : 'Run';
  return `${allowFirst} "etcdhub ${verb} ${name}"`;
}
