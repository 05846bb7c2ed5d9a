import type { TestContext } from 'vitest';
import { kubectl, TOOLBOX_IMAGE, type KubeCluster } from '../sandbox/index.js';
import type { Namespace } from './kubernetes.js';
import { limit } from './moves.js';
import { NEW_PODS, startWebhook } from './mutating-webhook.js';
import { eventually } from './test-hub.js';

export const ASSIGNED_ID = 1000770000;

const AMOUNTS = { cpu: '10m', memory: '16Mi' };
/** Like a mesh's proxy, it never ends, and ignores SIGTERM. It comes first, as Linkerd's does. */
const SIDECAR = {
  name: 'proxy',
  image: TOOLBOX_IMAGE,
  command: ['sleep', '86400'],
  resources: { requests: AMOUNTS, limits: AMOUNTS },
  securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
};

/** A stand-in for OpenShift's `restricted-v2`: it assigns the IDs, and denies a pod that has chosen its own. */
function assignIds({ spec }: any): object[] | string {
  const { runAsUser = ASSIGNED_ID, fsGroup = ASSIGNED_ID } = spec.securityContext ?? {};
  if (runAsUser !== ASSIGNED_ID || fsGroup !== ASSIGNED_ID)
    return 'unable to validate against any security context constraint';
  return ['runAsUser', 'fsGroup'].map((field) => ({
    op: 'add',
    path: `/spec/securityContext/${field}`,
    value: ASSIGNED_ID,
  }));
}

/** Makes a namespace with the `restricted` level, a quota that wants limits, and an injector that heeds no opt-out. */
export async function createStrictNamespace(
  namespace: Namespace,
  { onTestFinished }: TestContext,
  { assignsIds = false } = {},
) {
  await namespace.create({ 'pod-security.kubernetes.io/enforce': 'restricted' });
  await limit(namespace, { 'limits.memory': '4Gi' });
  const webhook = await startWebhook(namespace, NEW_PODS, (pod) => {
    const ids = assignsIds ? assignIds(pod) : [];
    const injection = [
      { op: 'add', path: '/spec/containers/0', value: SIDECAR },
      {
        op: 'add',
        path: '/spec/terminationGracePeriodSeconds',
        value: Math.min(pod.spec.terminationGracePeriodSeconds, 3),
      },
    ];
    return typeof ids === 'string' ? ids : [...ids, ...injection];
  });
  onTestFinished(async () => {
    await namespace.remove();
    await webhook.remove();
  });
}

/** Serves the API group by which OpenShift is known, until the test ends. */
export async function poseAsOpenShift(cluster: KubeCluster, { onTestFinished }: TestContext): Promise<void> {
  const [plural, group] = ['securitycontextconstraints', 'security.openshift.io'];
  const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
  const spec = { group, scope: 'Cluster', names: { plural, kind: 'SecurityContextConstraints' }, versions };
  const input = JSON.stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec,
  });
  await kubectl(cluster, ['apply', '-f', '-'], { input });
  onTestFinished(() => kubectl(cluster, ['delete', '-f', '-'], { input }).then(() => undefined));
  await eventually(() => kubectl(cluster, ['get', '--raw', `/apis/${group}/v1`]));
}
