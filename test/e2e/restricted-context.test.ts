import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';

import { installCrd } from '../support/crds.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { startWebhook, STATEFUL_SET_WRITES } from '../support/mutating-webhook.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { clusterManifest, TestHub } from '../support/test-hub.js';

/** The permissions that docs/guides/contexts.md lists: for the native provider, and then for two operators. */
const verbs = ['get', 'list', 'watch', 'create', 'patch', 'delete'];
const RULES = [
  { apiGroups: [''], resources: ['pods', 'services', 'secrets', 'configmaps', 'persistentvolumeclaims'], verbs },
  { apiGroups: ['apps'], resources: ['statefulsets'], verbs },
  { apiGroups: ['policy'], resources: ['poddisruptionbudgets'], verbs },
  { apiGroups: [''], resources: ['pods/portforward'], verbs: ['get', 'create'] },
];

const allow = (group: string, resources: string, allowed: string[]) => ({
  apiGroups: [group],
  resources: resources.split(' '),
  verbs: allowed,
});
const anyOperator = (group: string) => [
  allow('', 'pods', ['list']),
  allow('', 'pods/portforward', ['get', 'create']),
  allow(group, 'etcdclusters', verbs),
  allow('', 'secrets', ['get']),
  allow('', 'persistentvolumeclaims', ['get', 'list', 'patch', 'delete']),
];
const OPERATORS = [
  {
    provider: 'coreos',
    crds: ['on2it', 'coreos restores'],
    more: { providerOptions: { flavour: 'on2it', installOperator: true } },
    rules: [
      ...anyOperator('etcd.database.coreos.com'),
      allow('', 'secrets serviceaccounts', verbs),
      allow('', 'events', ['list', 'watch']),
      allow('etcd.database.coreos.com', 'etcdrestores', ['get']),
      allow('apps', 'deployments', verbs),
      allow('rbac.authorization.k8s.io', 'roles rolebindings', verbs),
      allow('rbac.authorization.k8s.io', 'roles', ['escalate', 'bind']),
    ],
  },
  {
    provider: 'improbable',
    crds: ['improbable', 'improbable peers'],
    more: { storage: { storageClassName: 'standard' } },
    rules: [
      ...anyOperator('etcd.improbable.io'),
      allow('', 'events', ['list', 'watch']),
      allow('etcd.improbable.io', 'etcdpeers', ['list', 'watch']),
    ],
  },
] as const;

describe.skipIf(noKubernetes)('a cluster in a context with rules of its own', () => {
  let hub: TestHub;
  const spec = () => ({ provider: 'native', context: 'east', version: newestEtcd.version, size: 1 });

  beforeAll(async () => {
    hub = await TestHub.start({ env: { ETCDHUB_RESYNC_INTERVAL: '1s' } });
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it('needs only the documented permissions, and only in its own namespace', async () => {
    const namespace = await new Namespace(east).create();
    await hub.ok('put', '/contexts/confined', { kubeconfig: await namespace.kubeconfigWith(RULES) });

    const id = `${namespace.name}/db`;
    await hub.apply(clusterManifest(id, { ...spec(), context: 'confined' }));
    await hub.until(id, 'Ready');
    await hub.patchSpec(id, { size: 2 });
    expect((await hub.until(id, 'Ready')).status.memberSummary).toBe('2/2');
    expect((await hub.ok('get', '/contexts/confined')).status.failingWatches).toContainEqual(
      expect.stringContaining('forbidden'),
    );
    await hub.delete(id, 'Delete');
  });

  it.concurrent.for(OPERATORS)(
    'needs only the documented permissions for $provider',
    async ({ provider, crds, more, rules }) => {
      for (const crd of crds) await installCrd(east, crd);
      const namespace = await new Namespace(east).create();
      await hub.ok('put', `/contexts/${provider}`, { kubeconfig: await namespace.kubeconfigWith([...rules]) });
      const id = `${namespace.name}/db`;
      await hub.apply(clusterManifest(id, { ...spec(), provider, context: provider, ...more }));
      await standInForOperator(provider, namespace, 'db');
      await hub.until(id, 'Ready');
      expect(await hub.reasons(id)).not.toContain('HookFailed');
      await hub.delete(id, 'Delete');
      expect(await namespace.names('persistentvolumeclaims,secrets,deployments')).toEqual([]);
    },
  );

  it('settles when admission rewrites a field that the hub sets', async () => {
    const namespace = await new Namespace(east).create();
    const path = '/spec/template/spec/containers/0/readinessProbe/timeoutSeconds';
    const webhook = await startWebhook(namespace, STATEFUL_SET_WRITES, () => [{ op: 'replace', path, value: 9 }]);
    onTestFinished(() => webhook.remove());

    const id = `${namespace.name}/db`;
    await hub.apply(clusterManifest(id, spec()));
    await hub.until(id, 'Ready');
    expect((await namespace.get('pod/db-0-0')).spec.containers[0].readinessProbe.timeoutSeconds).toBe(9);
    const before = [webhook.reviews(), await hub.events(id)];
    await hub.afterPolls(id, 4);
    expect([webhook.reviews(), await hub.events(id)]).toEqual(before);
    await hub.delete(id, 'Delete');
  });
});
