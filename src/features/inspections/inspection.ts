import type { MemberStatus } from '../../api/cluster-status.js';
import type { Severity } from '../../api/severity.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { JsonObject } from '../../lib/json.js';
import type { CheckState } from './check-state.js';

export interface InspectionResult {
  severity: Severity;
  message: string;
  remedy?: string;
  /** The IDs of the members at fault. */
  members?: string[];
  details?: JsonObject;
}

/** What an inspection may look at. */
export type CheckContext = Omit<CheckState, 'type' | 'cacheKey' | 'settings' | 'runs' | 'ranAt' | 'hasEnded' | 'end'>;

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

/** Advice to run a maintenance command. An imported cluster needs `spec.allowMaintenance` first. */
export function maintenanceCommand({ cluster: { spec }, name }: CheckContext, verb: string): string {
  const allowFirst = spec.connection && !spec.allowMaintenance ? 'Set spec.allowMaintenance, and run' : 'Run';
  return `${allowFirst} "etcdhub ${verb} ${name}"`;
}
