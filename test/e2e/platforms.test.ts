import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { ContextCheck } from '../../src/api/context-check.js';
import { kubectl, startLoadBalancers, TOOLBOX_IMAGE } from '../sandbox/index.js';
import { connectTo, NOTHING_MISSED, SteadyClient } from '../support/steady-client.js';
import { backUp, objectPath, restore } from '../support/backups.js';
import { itInAll } from '../support/breadth.js';
import { untilFinding } from '../support/findings.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { hubObjectsIn, limit, untilWriting } from '../support/moves.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { runOperation } from '../support/operations.js';
import { ASSIGNED_ID, createStrictNamespace, poseAsOpenShift } from '../support/strict-namespace.js';
import { clusterManifest, eventually, TestHub, unique } from '../support/test-hub.js';

const native = { provider: 'native', context: 'east', version: newestEtcd?.version, size: 1 };
const LIMITED = { resources: { limits: { memory: '256Mi' } } };

describe.skipIf(noKubernetes).concurrent('native clusters as platforms demand them', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east, west);
  });
  afterAll(() => hub.stop());

  async function check(context: string, spec: object, timeout?: string) {
    const { checks }: ContextCheck = await hub.ok('post', `/contexts/${context}/check`, {
      spec: { version: newestEtcd.version, ...spec },
      timeout,
    });
    return Object.fromEntries(
      checks.map(({ check: name, result, message, remedy = '' }) => [name, `${result}: ${message} ${remedy}`]),
    );
  }

  itInAll(
    'runs, drills, restores and moves beside injected sidecars, under a quota, in a tainted pool, and onto OpenShift',
    { concurrent: false },
    async (context) => {
      const here = new Namespace(east);
      const there = new Namespace(west, here.name);
      const id = `${here.name}/db`;
      await Promise.all([
        createStrictNamespace(here, context),
        createStrictNamespace(there, context, { assignsIds: true }),
        poseAsOpenShift(west, context),
      ]);
      await kubectl(east, ['taint', 'node', 'east', 'pool=etcd:NoSchedule']);
      context.onTestFinished(() => kubectl(east, ['taint', 'node', 'east', 'pool-']).then(() => undefined));
      const pod = { ...LIMITED, tolerations: [{ key: 'pool', operator: 'Exists' }] };
      await hub.apply(
        clusterManifest(id, {
          ...native,
          pod,
          expose: { type: 'NodePort' },
          networkPolicy: { from: [{ ipBlock: { cidr: '10.0.0.0/8' } }] },
        }),
      );
      const created = await hub.until(id, 'Ready');
      expect((await here.get('pod/db-0-0')).spec.containers.map(({ name }: any) => name)).toEqual(['proxy', 'etcd']);
      const files = await here.secretValues('db-client-tls');
      const client = new SteadyClient(created.status.endpoints.map((endpoint) => ({ endpoint, files })));
      context.onTestFinished(() => client.abort());
      await untilWriting(client);

      const backup = (await backUp(hub, id)).metadata.name;
      const backupPath = objectPath('backups', `${here.name}/${backup}`);
      await hub.ok('post', `${backupPath}/verify`, {});
      const { status } = await restore(hub, `${here.name}/copy`, { backup }, { context: 'west', size: 1 });
      expect(status.phase, status.message).toBe('Completed');
      await eventually(
        async () => expect((await hub.ok('get', backupPath)).status.drill).toMatchObject({ phase: 'Passed' }),
        90_000,
      );
      expect(await check('west', { targetNamespace: there.name, pod: LIMITED })).toMatchObject({
        Admission: expect.stringMatching(/^Passed: .*OpenShift/),
        Volume: expect.stringMatching(/^Passed/),
      });

      const following = setInterval(
        () =>
          void hub
            .cluster(id)
            .then((now) => (client.ways = now.status.endpoints.map((endpoint) => ({ endpoint, files })))),
        500,
      );
      context.onTestFinished(() => clearInterval(following));
      await runOperation(hub, id, { type: 'Move', context: 'west' });
      expect((await there.get('pod/db-1-0')).spec.securityContext).toMatchObject({ runAsUser: ASSIGNED_ID });
      expect([await here.names('networkpolicies'), await there.names('networkpolicies')]).toEqual([[], ['copy', 'db']]);
      await untilWriting(client);
      expect(await client.stop()).toEqual(NOTHING_MISSED);
      await runOperation(hub, id, { type: 'Move', context: 'east', mode: 'Snapshot' });
      clearInterval(following);
      await Promise.all([hub.delete(id, 'Orphan'), hub.delete(`${here.name}/copy`, 'Orphan')]);
    },
  );

  it('gives the pods what the spec asks for, and refuses a spec that Kubernetes would before it restarts any', async (context) => {
    const { id, namespace, ready } = await startNativeCluster(hub, context, { size: 1 });
    const before = await namespace.get('pod/db-0-0');
    expect(before.spec.containers[0].resources).toEqual({ requests: { cpu: '50m', memory: '128Mi' } });
    expect(before.metadata.labels).toMatchObject({ 'sidecar.istio.io/inject': 'false' });
    await untilFinding(hub, id, 'resources', { severity: 'ok' });

    const name = unique('etcd');
    const tag = `v${newestEtcd.version}`;
    const pod = {
      resources: {},
      securityContext: { runAsUser: 4000 },
      containerSecurityContext: { readOnlyRootFilesystem: false },
      imagePullSecrets: [{ name: 'mirror' }],
      priorityClassName: name,
      serviceAccountName: 'etcd',
      runtimeClassName: name,
      topologySpreadConstraints: [
        { topologyKey: 'kubernetes.io/hostname', maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' },
      ],
      sidecars: [
        {
          name: 'agent',
          image: TOOLBOX_IMAGE,
          command: ['sh', '-c', 'trap exit TERM; sleep 9999 & wait'],
          restartPolicy: 'Always',
          volumeMounts: [{ name: 'logs', mountPath: '/logs' }],
        },
      ],
      volumes: [{ name: 'logs', emptyDir: {} }],
      volumeMounts: [{ name: 'logs', mountPath: '/logs' }],
    };
    const edited = clusterManifest(id, {
      ...native,
      expose: { type: 'NodePort' },
      pod,
      image: { tag, pullPolicy: 'Never' },
    });
    expect((await hub.ok('post', '/apply?dryRun=true', edited)).items[0].downstream[0].note).toContain(
      'serviceaccount "etcd" not found',
    );
    await hub.apply(edited);
    await hub.until(id, 'Synced', {
      reason: 'PodRefused',
      message: expect.stringContaining('serviceaccount "etcd" not found'),
    });
    expect((await namespace.get('pod/db-0-0')).metadata.uid).toBe(before.metadata.uid);

    await namespace.apply(
      { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name }, value: 10 },
      { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata: { name }, handler: 'runc' },
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'etcd' } },
    );
    await ready();
    const { resources: _none, containerSecurityContext, sidecars, volumes, volumeMounts, ...same } = pod;
    const { spec } = await namespace.get('pod/db-0-0');
    expect(spec).toMatchObject({ ...same, initContainers: sidecars, volumes: expect.arrayContaining(volumes) });
    expect(spec.topologySpreadConstraints[0].labelSelector.matchLabels).toEqual({ 'etcdhub.dev/cluster': 'db' });
    expect(spec.containers).toMatchObject([
      {
        imagePullPolicy: 'Never',
        securityContext: containerSecurityContext,
        volumeMounts: expect.arrayContaining(volumeMounts),
      },
    ]);
    await untilFinding(hub, id, 'resources', { severity: 'warning', message: expect.stringContaining('db-0') });
  });

  it("passes on a refusal, a volume that cannot be made and an image that cannot be had, in Kubernetes' words", async (context) => {
    const namespace = await new Namespace(east).create();
    context.onTestFinished(() => namespace.remove());
    await limit(namespace, { 'limits.memory': '4Gi' });
    const faults = {
      quota: [{}, 'must specify limits.memory'],
      secret: [
        {
          pod: {
            ...LIMITED,
            volumes: [{ name: 'v', secret: { secretName: 'absent' } }],
            volumeMounts: [{ name: 'v', mountPath: '/v' }],
          },
        },
        'secret "absent" not found',
      ],
      variable: [
        { pod: { ...LIMITED, env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'absent', key: 'a' } } }] } },
        'configmap "absent" not found',
      ],
      storage: [{ pod: LIMITED, storage: { storageClassName: 'absent' } }, '"absent" not found'],
      image: [
        { pod: LIMITED, image: { digest: `sha256:${'0'.repeat(64)}`, pullPolicy: 'Never' } },
        'is not present with pull policy of Never',
      ],
    } as const;
    await hub.apply(
      ...Object.entries(faults).map(([name, [spec]]) =>
        clusterManifest(`${namespace.name}/${name}`, { ...native, ...spec }),
      ),
    );
    for (const [name, [, words]] of Object.entries(faults)) {
      await hub.until(`${namespace.name}/${name}`, 'Synced', { message: expect.stringContaining(words) });
      await hub.delete(`${namespace.name}/${name}`, 'Orphan');
    }
  });

  it('gives the Service its settings, the certificates their names, and keeps both through an adoption', async (context) => {
    const expose = {
      type: 'LoadBalancer',
      annotations: { 'networking.gke.io/load-balancer-type': 'Internal' },
      labels: { team: 'shop' },
      loadBalancerClass: 'example.com/internal',
      loadBalancerSourceRanges: [`${east.hostAddress}/32`],
      nodePort: 30007,
      hostnames: ['etcd.shop.example'],
    };
    const namespace = new Namespace(east);
    const id = `${namespace.name}/db`;
    context.onTestFinished(startLoadBalancers([east], namespace.name));
    context.onTestFinished(() => namespace.remove());
    await hub.apply(clusterManifest(id, { ...native, expose, networkPolicy: {} }));
    const { status } = await hub.until(id, 'Ready');
    const { annotations, labels, nodePort, hostnames, ...rest } = expose;
    expect(await namespace.get('service/db-client')).toMatchObject({
      metadata: { annotations, labels },
      spec: { ...rest, ports: [{ nodePort }] },
    });
    expect((await namespace.get('networkpolicy/db')).spec.ingress).toMatchObject([
      { from: [{ podSelector: { matchLabels: { 'etcdhub.dev/cluster': 'db' } } }] },
    ]);
    const files = await namespace.secretValues('db-client-tls');
    await eventually(async () => {
      const etcd = connectTo({ endpoint: status.endpoints.at(-1)!, files, serverName: hostnames[0] });
      await etcd
        .put('a')
        .value('b')
        .exec()
        .finally(() => etcd.close());
    });

    await hub.delete(id, 'Orphan');
    await hub.apply(clusterManifest(id, { ...native, adopt: true, expose: { type: 'LoadBalancer' } }));
    await hub.until(id, 'Synced', {
      reason: 'AdoptionMismatch',
      message: expect.stringMatching(/expose\.annotations.*networkPolicy/),
    });
    await hub.patchSpec(id, { expose, networkPolicy: {} });
    await hub.until(id, 'Ready');
    await hub.patchSpec(id, { networkPolicy: null });
    await eventually(async () => expect(await namespace.names('networkpolicies')).toEqual([]));
    await hub.delete(id, 'Delete');
    expect(await hubObjectsIn(namespace)).toEqual([]);
  });

  it('checks a context with a trial pod, names each remedy, and leaves nothing behind', async (context) => {
    const namespace = await new Namespace(east).create();
    context.onTestFinished(() => namespace.remove());
    const targetNamespace = namespace.name;
    const sound = await hub.cli([
      'context',
      'check',
      'east',
      '--target-namespace',
      targetNamespace,
      '--etcd-version',
      newestEtcd.version,
    ]);
    expect(sound, sound.stdout + sound.stderr).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('0 failed, 1 warning, 0 skipped'),
    });
    expect(sound.stdout).toMatch(/Warning +Nodes +The members can use 1 ready node.*\n +Remedy: Add nodes/);

    await limit(namespace, { pods: '2' });
    expect(await check('east', { targetNamespace, image: { repository: 'mirror.invalid/etcd' } })).toMatchObject({
      Quotas: expect.stringMatching(/^Failed: .*3 members: pods in room/),
      'etcd image': expect.stringMatching(/^Failed: .*unable to pull the image mirror.invalid.*imagePullSecrets/),
      DNS: expect.stringMatching(/^Passed/),
    });
    expect(await check('east', { targetNamespace, storage: { storageClassName: 'fast' } }, '5s')).toMatchObject({
      'Storage class': expect.stringMatching(/^Failed: .*one of: .*standard/),
      'Trial pod': expect.stringMatching(/^Failed: .*not scheduled/),
      DNS: expect.stringMatching(/^Skipped/),
    });
    expect(await check('east', { targetNamespace: 'absent' })).toMatchObject({
      Namespace: expect.stringMatching(/^Warning/),
    });

    await hub.ok('put', '/contexts/narrow', {
      kubeconfig: await namespace.kubeconfigWith([{ apiGroups: [''], resources: ['pods'], verbs: ['list'] }]),
    });
    expect(await check('narrow', { targetNamespace })).toMatchObject({
      Permissions: expect.stringMatching(/^Failed: .*pods\/portforward \(get create\)/),
      Admission: expect.stringMatching(/^Skipped/),
    });
    await eventually(async () => expect(await namespace.names('pods,services,persistentvolumeclaims')).toEqual([]));
  });
});
