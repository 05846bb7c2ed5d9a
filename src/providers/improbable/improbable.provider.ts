import type { ClusterSpec } from '../../api/cluster.js';
import type { UndatedCondition } from '../../api/conditions.js';
import type { KubeObject } from '../../clients/kube/objects.js';
import type { ReplacementPlan } from '../../core/contract/maintenance.js';
import type { ClusterScope, Declaration, ObjectFeed, ProviderReport } from '../../core/contract/provider.js';
import { Refusal } from '../../lib/errors.js';
import { count } from '../../lib/words.js';
import { MANAGED_FIELDS, managedSpecOf, referenceTo } from '../operator-kit/managed-spec.js';
import { eventFeed, relayEvents } from '../operator-kit/operator-events.js';
import { OperatorProvider } from '../operator-kit/operator-provider.js';
import { operatorRunning } from '../operator-kit/operator-status.js';
import { IMPROBABLE_API_VERSION } from './foreign/cluster.js';
import { improbableOptionsSchema } from './foreign/options.js';
import { resolveStorageClass } from './storage-class.js';
import { IMPROBABLE_OPERATOR, isOndat, type OperatorCluster } from './translation.js';
import { check, checkChange } from './validation.js';

interface EtcdPeer extends KubeObject {
  spec?: { clusterName?: string; version?: string };
  status?: { serverVersion?: string };
}

const POD_FIELDS = ['resources', 'affinity', 'tolerations', 'annotations', 'env'];

const PEERS: ObjectFeed<EtcdPeer> = {
  kind: { apiVersion: IMPROBABLE_API_VERSION, kind: 'EtcdPeer', plural: 'etcdpeers' },
  clusterOf: ({ spec }) => spec?.clusterName ?? '',
};

// The event about a removed peer is on that peer, which is named <cluster>-<ordinal>.
const EVENTS = eventFeed(IMPROBABLE_OPERATOR.resource, (kind, name) => {
  if (kind === 'EtcdPeer') return name.replace(/-\d+$/, '');
  return kind === 'EtcdCluster' ? name : '';
});

/** The operator reports no phase or conditions. When etcd is gone, it keeps its member list and empties the version. */
function judgeStatus({ spec, status }: OperatorCluster): UndatedCondition {
  if (!status) return operatorRunning();
  const { replicas = 0, members = [], clusterVersion } = status;
  const started = members.filter(({ name }) => name).length;
  const message = `${count(replicas, 'peer')} and ${clusterVersion ? count(started, 'started member') : 'no answer from etcd'}`;
  return operatorRunning({
    running: Boolean(clusterVersion) && replicas === spec.replicas && started === replicas,
    message,
  });
}

/** Declares the cluster to Improbable's operator, or to Ondat's fork of it. */
class ImprobableProvider extends OperatorProvider<OperatorCluster> {
  readonly type = 'improbable';
  readonly description =
    "Runs the cluster through Improbable's operator or Ondat's fork (etcd.improbable.io/v1alpha1).";
  protected readonly fields = [...MANAGED_FIELDS, ...POD_FIELDS.map((field) => `pod.${field}`)];
  // A peer's host name adds a dash and its ordinal.
  protected readonly maxNameLength = 61;
  readonly options = improbableOptionsSchema;

  protected override readonly resolveFacts = resolveStorageClass;
  protected readonly check = check;
  protected override readonly checkChange = checkChange;

  /** The image is the operator's choice, so the spec does not claim one. */
  override withDefaults(declaration: Declaration): ClusterSpec {
    const { tls, image } = declaration.spec;
    return { ...managedSpecOf(declaration), image, tls: { enabled: tls?.enabled ?? isOndat(declaration.spec) } };
  }

  /** The original operator cannot see the members of etcd 3.4 or later, and would never add the successor. */
  protected override async askToReplace({ cluster, objects }: ClusterScope): Promise<ReplacementPlan> {
    const { status } = (await objects.fetch(this.operator, referenceTo(cluster))) ?? {};
    if (!status?.clusterVersion || !status.members?.length)
      throw new Refusal('NotSafe', 'The operator does not see the members, so it would add no new one. See its log.');
    return { description: 'take it out of etcd, so that the operator deletes its peer', leavesEtcd: true };
  }

  protected async report(scope: ClusterScope, live: OperatorCluster | undefined): Promise<ProviderReport> {
    if (!live) return { conditions: [operatorRunning()] };
    const peers = (await scope.follow(PEERS)).map(({ metadata, spec, status }) => ({
      name: metadata.name,
      version: spec?.version,
      runningVersion: status?.serverVersion || undefined,
      deleting: metadata.deletionTimestamp !== undefined,
    }));
    peers.sort((a, b) => (a.name < b.name ? -1 : 1));
    return { conditions: [judgeStatus(live)], peers, events: await relayEvents(scope, EVENTS, live) };
  }
}

export const provider = new ImprobableProvider(IMPROBABLE_OPERATOR);
