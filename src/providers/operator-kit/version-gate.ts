import type { MemberStatus } from '../../api/cluster-status.js';
import type { ClusterSpec } from '../../api/cluster.js';
import { minorOf, stopsBetween } from '../../api/etcd-releases.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { compareVersions, versionsOf } from '../../api/version.js';
import { blocked, wait, type Requeue } from '../../core/contract/hook-result.js';
import type { DeclaredCluster, HookScope } from '../../core/contract/scope.js';
import type { JsonObject } from '../../lib/json.js';
import type { OperatorDescriptor } from './operator.js';

export const UPGRADE_PENDING = 'UpgradePending';

/** What the operator may be given now. */
export interface Clearance {
  /** `undefined` leaves its resource as it is. */
  cluster?: DeclaredCluster;
  /** Set while that is not the cluster as declared. */
  requeue?: Requeue;
}

/** Whether the spec has the members change their version. `given` is what the operator has, in the hub's terms. */
function wouldRoll({ deferral }: OperatorDescriptor, spec: ClusterSpec, given: JsonObject): boolean {
  return given.version !== spec.version || (deferral?.until === 'Resize' && given.size !== spec.size);
}

/** A change that is halfway may be taken back or corrected at once: it had its backup, and none could be taken now. */
function mendsHaltedChange(wanted: string, given: string, members: MemberStatus[]): boolean {
  const [oldest] = versionsOf(members);
  if (!oldest) return compareVersions(wanted, given) < 0;
  const isHalted = compareVersions(given, oldest) > 0 && members.some(({ healthy }) => !healthy);
  return isHalted && minorOf(wanted) === minorOf(given);
}

/**
 * Keeps a new version from the operator until an `Upgrade` has taken a backup, and gives it one stop of etcd's upgrade
 * path at a time. The rest of the edit waits too, since its flags may be for the new version.
 */
export async function clearVersion(
  operator: OperatorDescriptor,
  scope: HookScope,
  given: JsonObject,
  previous: DeclaredCluster,
): Promise<Clearance> {
  const { cluster, lastPoll, order } = scope;
  const { version: wanted = '' } = cluster.spec;
  const givenVersion = String(given.version);
  if (!wouldRoll(operator, cluster.spec, given)) return { cluster };
  const { members } = await scope.observe();
  const [oldest] = versionsOf(members);
  const from = oldest ?? givenVersion;
  const hasNoData = !oldest && !lastPoll?.detail.everHadQuorum;
  if (hasNoData || compareVersions(wanted, from) === 0 || mendsHaltedChange(wanted, givenVersion, members))
    return { cluster };

  const [next] = stopsBetween(from, wanted, maintenancePolicyOf(cluster.spec).upgradeVia);
  if (!next) {
    const message = `Every member has run ${from}, and cannot go from there to ${wanted}. Set spec.version to ${from}`;
    return { requeue: blocked('DowngradeRefused', message) };
  }
  if (next === order.clearedVersion && next === wanted) return { cluster };
  const state = `The members are to go from ${from} to ${wanted}, after a backup`;
  const requeue = wait(
    UPGRADE_PENDING,
    `${state}. If the upgrade was cancelled, run etcdhub upgrade, or set spec.version back`,
  );
  const stop = next === order.clearedVersion ? next : givenVersion;
  return {
    requeue,
    cluster: stop === order.clearedVersion ? { ...previous, spec: { ...previous.spec, version: stop } } : undefined,
  };
}
