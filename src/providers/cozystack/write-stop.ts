import { isReady, POD, type ObjectReference, type Pod } from '../../clients/kube/objects.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import { done, wait } from '../../core/contract/hook-result.js';
import type { WriteStopHooks } from '../../core/contract/maintenance.js';
import type { ClusterScope } from '../../core/contract/scope.js';
import { makePod, requeueOfPod } from '../operator-kit/helper-pods.js';
import { CLIENT_PORT, referenceTo } from '../operator-kit/managed-spec.js';
import { fetchPods } from '../operator-kit/operator.js';
import { etcdContainerBasics, helperPodBasics, podMetadata } from '../operator-kit/pod-basics.js';
import { podDefaultsFor } from '../operator-kit/pod-defaults.js';
import { removeHelperPods } from '../operator-kit/seeding.js';
import { COZYSTACK_CLUSTER_LABEL, COZYSTACK_OPERATOR, type CozystackCluster } from './translation.js';

function referenceOf({ cluster }: ClusterScope): ObjectReference {
  return referenceTo(cluster, `${cluster.name}-reads`);
}

/** etcd's gateway passes bytes on, so TLS and logins stay between the client and the member. */
async function gatewayPod(scope: ClusterScope, live: CozystackCluster, members: Pod[]): Promise<Desired<Pod>> {
  const [{ cluster }, defaults] = [scope, await podDefaultsFor(scope)];
  const { apiVersion, kind, metadata } = live;
  const { affinity, containers = [] } = members[0]?.spec ?? {};
  const hosts = members.map(
    ({ spec }) => `${spec?.hostname}.${spec?.subdomain}.${metadata.namespace}.svc:${CLIENT_PORT}`,
  );
  const { labels, annotations } = podMetadata(cluster, defaults);
  const gateway = {
    ...etcdContainerBasics(cluster, defaults),
    name: 'gateway',
    image: containers[0]?.image,
    resources: { requests: defaults.requests },
    command: ['etcd', 'gateway', 'start', `--listen-addr=0.0.0.0:${CLIENT_PORT}`, `--endpoints=${hosts.join(',')}`],
    readinessProbe: { tcpSocket: { port: CLIENT_PORT }, periodSeconds: 1 },
  };
  return desired(POD, {
    metadata: {
      ...referenceOf(scope),
      labels: { ...labels, [COZYSTACK_CLUSTER_LABEL]: cluster.name },
      annotations,
      ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid ?? '' }],
    },
    spec: {
      ...helperPodBasics(cluster, defaults, { affinity: { nodeAffinity: affinity?.nodeAffinity } }),
      containers: [gateway],
    },
  });
}

/**
 * The members' readiness check fails under any alarm, and the operator undoes a change to its Service. So a pod that
 * stays ready joins that Service, and leads to the members by their own names.
 */
export const writeStop: WriteStopHooks = {
  async prepare(scope) {
    const live = await scope.objects.fetch(COZYSTACK_OPERATOR.resource, referenceTo(scope.cluster));
    const members = (await fetchPods(COZYSTACK_OPERATOR, scope)).filter(isReady);
    // With no member ready, the Service serves nothing as it is.
    if (!live || members.length === 0) return done;
    const pod = await makePod(scope, await gatewayPod(scope, live, members));
    return isReady(pod) ? done : requeueOfPod(scope, pod);
  },

  async end(scope) {
    if (!(await scope.objects.fetch(POD, referenceOf(scope)))) return done;
    if (!(await fetchPods(COZYSTACK_OPERATOR, scope)).some(isReady))
      return wait('Starting', 'Waiting for a member to be ready again', 500);
    return removeHelperPods(scope, [referenceOf(scope)]);
  },
};
