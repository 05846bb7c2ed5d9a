import { VOLUME_CLAIM } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import type { HookResult } from '../../core/contract/hook-result.js';
import type { ReplacementPlan } from '../../core/contract/maintenance.js';
import type { ProviderReport } from '../../core/contract/provider.js';
import type { ClusterScope, HookScope } from '../../core/contract/scope.js';
import { Refusal } from '../../lib/errors.js';
import { valueAt } from '../../lib/json.js';
import { MANAGED_FIELDS, referenceTo } from '../operator-kit/managed-spec.js';
import { OperatorProvider } from '../operator-kit/operator-provider.js';
import { restoredClaims } from '../operator-kit/operator-restorer.js';
import { operatorRunningByCondition } from '../operator-kit/operator-status.js';
import type { ContextFacts } from '../operator-kit/operator.js';
import { COZYSTACK_POD_FIELDS } from './foreign/cluster.js';
import { cozystackOptionsSchema } from './foreign/options.js';
import { dropSnapshot, ETCD_MEMBER, membersBehind, rollMembers } from './members.js';
import { COZYSTACK_OPERATOR, snapshotClaimName, type CozystackCluster } from './translation.js';
import { checkCozystack } from './validation.js';
import { writeStop } from './write-stop.js';

/** Declares the cluster to Cozystack's operator, issues its certificates, and takes its members through an upgrade. */
class CozystackProvider extends OperatorProvider<CozystackCluster> {
  readonly type = 'cozystack';
  readonly description = "Runs the cluster through Cozystack's operator (etcd-operator.cozystack.io/v1alpha2).";
  protected readonly fields = [
    ...MANAGED_FIELDS.filter((field) => field !== 'image.repository'),
    ...[...COZYSTACK_POD_FIELDS, 'labels', 'annotations'].map((field) => `pod.${field}`),
    'expose.hostnames',
  ];

  // A Service's name has 63 characters at most, and one of them adds -client.
  protected readonly maxNameLength = 56;
  readonly options = cozystackOptionsSchema;
  readonly writeStop = writeStop;
  protected readonly check = checkCozystack;

  override async equal(scope: HookScope): Promise<string[]> {
    const live = await scope.objects.peek(this.operator, referenceTo(scope.cluster));
    if (!live) return super.equal(scope);
    const spent = (await this.isSnapshotSpent(scope, live)) ? ['the snapshot that it started on can go'] : [];
    return [...(await super.equal(scope)), ...(await membersBehind(scope, live)), ...spent];
  }

  /** `bootstrap` can never be changed, so it stays as the resource has it. */
  protected override async resolveFacts(scope: ClusterScope): Promise<ContextFacts> {
    const { cluster, objects } = scope;
    const live = await objects.peek(this.operator, referenceTo(cluster));
    const restoredFrom = snapshotClaimName(cluster);
    const isRestored = live
      ? valueAt(live.spec, ['bootstrap', 'restore', 'source', 'pvc', 'claimName']) === restoredFrom
      : cluster.adopts && (await restoredClaims(this.descriptor, scope)).length > 0;
    return isRestored ? { restoredFrom } : {};
  }

  protected override async write(scope: HookScope, wanted: Desired<CozystackCluster>): Promise<HookResult> {
    const live = await scope.objects.ensure(wanted);
    if (await this.isSnapshotSpent(scope, live)) await dropSnapshot(scope, live);
    return rollMembers(scope, live);
  }

  protected override async askToReplace(scope: ClusterScope, { host }: { host: string }): Promise<ReplacementPlan> {
    const object = await scope.objects.fetch(ETCD_MEMBER, referenceTo(scope.cluster, host));
    if (!object)
      throw new Refusal('NotSafe', `The operator has no EtcdMember ${host}. Remove it with etcdctl member remove.`);
    return { description: 'delete its EtcdMember', deletes: [{ kind: ETCD_MEMBER, object }] };
  }

  protected report(_scope: ClusterScope, live: CozystackCluster | undefined): Promise<ProviderReport> {
    const available = live?.status?.conditions?.find(({ type }) => type === 'Available');
    return Promise.resolve({
      conditions: [operatorRunningByCondition(available, available?.reason === 'QuorumHealthy')],
    });
  }

  /** Whether the cluster has started on the claim of its restore, and that claim is still there. */
  private async isSnapshotSpent({ cluster, objects }: ClusterScope, live: CozystackCluster): Promise<boolean> {
    if (!live.spec.bootstrap || !live.status?.clusterID) return false;
    const claim = await objects.peek(VOLUME_CLAIM, referenceTo(cluster, snapshotClaimName(cluster)));
    return claim !== undefined && objects.owns(claim) && !claim.metadata.deletionTimestamp;
  }
}

export const provider = new CozystackProvider(COZYSTACK_OPERATOR);
