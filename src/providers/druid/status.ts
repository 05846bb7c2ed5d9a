import type { V1LeaseSpec } from '@kubernetes/client-node';
import type { UndatedCondition } from '../../api/conditions.js';
import { builtInKind, type KubeObject } from '../../clients/kube/objects.js';
import type { ClusterScope } from '../../core/contract/scope.js';
import { valueAt } from '../../lib/json.js';
import { operatorRunning, operatorRunningByCondition } from '../operator-kit/operator-status.js';
import { failureOf, feedOf } from './reconciling.js';
import type { DruidEtcd } from './translation.js';

type Lease = KubeObject & { spec?: Pick<V1LeaseSpec, 'holderIdentity'> & { renewTime?: string } };

/** The sidecar renews one Lease after each full snapshot and one after each delta, with the revision as the holder. */
const SNAPSHOT_LEASES = feedOf<Lease>(builtInKind('coordination.k8s.io/v1', 'Lease'), {
  'app.kubernetes.io/component': 'etcd-snapshot-lease',
});

/** `Ready` is left out: it means only quorum, and counts members of unknown state. */
const REPEATED = ['AllMembersUpdated', 'DataVolumesReady', 'ClusterIDMismatch', 'BackupReady'];

async function describeSnapshots(scope: ClusterScope): Promise<string[]> {
  const leases = await scope.follow(SNAPSHOT_LEASES);
  return ['full', 'delta'].flatMap((type) => {
    const { spec } = leases.find(({ metadata }) => metadata.name === `${scope.cluster.name}-${type}-snap`) ?? {};
    const time = spec?.renewTime?.replace(/\.\d+/, '');
    return time && spec?.holderIdentity
      ? `Its last ${type} snapshot, at ${time}, has revision ${spec.holderIdentity}`
      : [];
  });
}

function judge(live: DruidEtcd): UndatedCondition {
  const failure = failureOf(live);
  if (failure) return operatorRunning({ running: false, message: `an error: ${failure}` });
  // druid's conditions go by its sidecars' Leases, and stay true while the client Service leads nowhere.
  if (live.status?.conditions && !live.status.readyReplicas)
    return operatorRunning({ running: false, message: 'that no pod is ready' });
  return operatorRunningByCondition(live.status?.conditions?.find(({ type }) => type === 'AllMembersReady'));
}

/** druid's own conditions, each under its type with `Operator` before it. */
export async function conditionsOfDruid(scope: ClusterScope, live: DruidEtcd | undefined): Promise<UndatedCondition[]> {
  if (!live) return [operatorRunning()];
  const hasStore = valueAt(live.spec, ['backup', 'store']) !== undefined;
  const snapshots = hasStore ? await describeSnapshots(scope) : [];
  const repeated = (live.status?.conditions ?? [])
    .filter(({ type }) => REPEATED.includes(type) && (hasStore || type !== 'BackupReady'))
    .map(({ type, status, reason, message }): UndatedCondition => ({
      type: `Operator${type}`,
      status: status === 'True' || status === 'False' ? status : 'Unknown',
      reason: reason || 'Reported',
      message: [message, ...(type === 'BackupReady' ? snapshots : [])].join('. '),
    }));
  return [judge(live), ...repeated];
}
