import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { connectApi } from './cluster/api.js';
import { runInNode } from './cluster/handle.js';
import { IN_NODE } from './cluster/layout.js';
import {
  availableEtcdLines,
  freezeApiServer,
  kubectl,
  restartApiServer,
  signalPod,
  startSandbox,
  thawApiServer,
  TOOLBOX_IMAGE,
  whyNoSandbox,
  type KubeCluster,
  type Sandbox,
} from './index.js';

const NAMESPACE = 'restricted';
const PATIENTLY = { timeout: 60_000, interval: 300 };

const inNamespace = (cluster: KubeCluster, ...args: string[]) => kubectl(cluster, ['-n', NAMESPACE, ...args]);
const create = (cluster: KubeCluster, object: object) =>
  kubectl(cluster, ['-n', NAMESPACE, 'create', '-f', '-'], { input: JSON.stringify(object) });
const field = (cluster: KubeCluster, object: string, path: string) =>
  inNamespace(cluster, 'get', object, `-ojsonpath={${path}}`);
const inShell = (cluster: KubeCluster, script: string) =>
  inNamespace(cluster, 'exec', 'shell', '--', 'sh', '-c', script);
const becomesReady = (cluster: KubeCluster, pod: string) =>
  inNamespace(cluster, 'wait', '--for=create', '--for=condition=Ready', `pod/${pod}`, '--timeout=60s');

function restrictedPodSpec(container: object): object {
  const securityContext = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
  return {
    securityContext: { runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000, seccompProfile: { type: 'RuntimeDefault' } },
    terminationGracePeriodSeconds: 1,
    containers: [{ name: 'main', securityContext, ...container }],
  };
}

function createPod(cluster: KubeCluster, name: string, image: string): Promise<string> {
  return create(cluster, { apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec: restrictedPodSpec({ image }) });
}

async function createEtcd(cluster: KubeCluster, name: string, image: string): Promise<void> {
  const labels = { app: name };
  const service = { apiVersion: 'v1', kind: 'Service' };
  const target = { selector: labels, ports: [{ port: 2379 }] };
  await create(cluster, { ...service, metadata: { name }, spec: { ...target, clusterIP: 'None' } });
  await create(cluster, { ...service, metadata: { name: `${name}-open` }, spec: { ...target, type: 'NodePort' } });
  const spec = restrictedPodSpec({
    image,
    command: ['etcd', '--data-dir=/data/etcd'],
    args: ['--listen-client-urls=http://0.0.0.0:2379', '--advertise-client-urls=http://127.0.0.1:2379'],
    readinessProbe: { httpGet: { path: '/health', port: 2379 }, periodSeconds: 1 },
    resources: { limits: { memory: '256Mi', cpu: '1' }, requests: { cpu: '10m' } },
    volumeMounts: [{ name: 'data', mountPath: '/data' }],
  });
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  await create(cluster, {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name },
    spec: {
      serviceName: name,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
    },
  });
  await becomesReady(cluster, `${name}-0`);
}

describe.skipIf(whyNoSandbox())('a sandbox of two clusters', { timeout: 120_000 }, () => {
  let sandbox: Sandbox;
  let east: KubeCluster;
  let west: KubeCluster;
  let nodePortUrl: string;
  const etcdctl = (...args: string[]) => inNamespace(east, 'exec', 'db-0', '--', 'etcdctl', ...args);

  beforeAll(async () => {
    sandbox = await startSandbox({ clusters: ['east', 'west'], etcdLines: (await availableEtcdLines()).slice(-1) });
    [east, west] = JSON.parse(JSON.stringify(sandbox.clusters));
    for (const cluster of [east, west]) {
      await kubectl(cluster, ['create', 'namespace', NAMESPACE]);
      await kubectl(cluster, ['label', 'namespace', NAMESPACE, 'pod-security.kubernetes.io/enforce=restricted']);
      await inNamespace(cluster, 'wait', '--for=create', 'serviceaccount/default');
      await createPod(cluster, 'shell', TOOLBOX_IMAGE);
    }
    await createEtcd(east, 'db', sandbox.etcd[0]!.image);
    await Promise.all([becomesReady(east, 'shell'), becomesReady(west, 'shell')]);
    nodePortUrl = `http://${east.nodeAddress}:${await field(east, 'service/db-open', '.spec.ports[0].nodePort')}`;
  }, 900_000);

  afterAll(() => sandbox?.stop(), 90_000);

  it("keeps a restricted pod's data on its claim when the pod is replaced", async () => {
    await etcdctl('put', 'colour', 'green');
    await inNamespace(east, 'delete', 'pod', 'db-0');
    await becomesReady(east, 'db-0');
    expect(await etcdctl('get', 'colour', '--print-value-only')).toBe('green\n');
  });

  it('removes a volume and its files with the claim', async () => {
    await createEtcd(west, 'brief', sandbox.etcd[0]!.image);
    const volumes = join(west.folder, 'state', 'volumes');
    expect(readdirSync(volumes)).toHaveLength(1);
    await inNamespace(west, 'delete', 'statefulset/brief', 'pvc/data-brief-0');
    await expect.poll(() => kubectl(west, ['get', 'pv', '-oname']), PATIENTLY).toBe('');
    expect(readdirSync(volumes)).toEqual([]);
  });

  it('enforces Pod Security and RBAC', async () => {
    await expect(inNamespace(east, 'run', 'lax', `--image=${TOOLBOX_IMAGE}`)).rejects.toThrow('violates PodSecurity');
    await expect(inNamespace(east, 'get', 'secrets', '--as=nobody')).rejects.toThrow('forbidden');
  });

  it('has no shell in the etcd image', async () => {
    await expect(inNamespace(east, 'exec', 'db-0', '--', 'sh')).rejects.toThrow('not found');
  });

  it.each(['db-0.db.restricted.svc.cluster.local', 'db-open'])('lets pods reach %s', async (host) => {
    const version = () => inShell(east, `timeout 3 wget -qO- http://${host}:2379/version`);
    await expect.poll(version, PATIENTLY).toContain(sandbox.etcd[0]!.version);
  });

  it("opens NodePorts to the host and to the other cluster's pods", async () => {
    await expect.poll(async () => (await fetch(`${nodePortUrl}/version`)).status, PATIENTLY).toBe(200);
    expect(await inShell(west, `timeout 3 wget -qO- ${nodePortUrl}/version`)).toContain('etcdserver');
  });

  it('gives the node no way out, so an absent image fails', async () => {
    expect(await runInNode(east, [`${IN_NODE.debian}/bin/busybox`, 'ip', 'route'])).not.toContain('default');
    await createPod(east, 'absent', 'sandbox.invalid/absent:1');
    const reason = () => field(east, 'pod/absent', '.status.containerStatuses[0].state.waiting.reason');
    await expect.poll(reason, PATIENTLY).toMatch(/ErrImagePull|ImagePullBackOff/);
  });

  it('freezes, thaws and kills a pod', async () => {
    const status = (name: string) => () => field(east, 'pod/db-0', `.status.containerStatuses[0].${name}`);
    await signalPod(east, NAMESPACE, 'db-0', 'SIGSTOP');
    await expect.poll(status('ready'), PATIENTLY).toBe('false');
    await signalPod(east, NAMESPACE, 'db-0', 'SIGCONT');
    await expect.poll(status('ready'), PATIENTLY).toBe('true');
    await signalPod(east, NAMESPACE, 'db-0', 'SIGKILL');
    await expect.poll(status('restartCount'), PATIENTLY).toBe('1');
    await becomesReady(east, 'db-0');
  });

  it('freezes and thaws one API server while the other answers', async () => {
    const api = connectApi(east);
    await freezeApiServer(east);
    const answer = api.send('GET', '/version');
    try {
      expect(await Promise.race([answer, sleep(1000, 'silence')])).toBe('silence');
      expect(await kubectl(west, ['get', '--raw=/readyz'])).toBe('ok');
    } finally {
      await thawApiServer(east);
    }
    expect(await answer).toContain('gitVersion');
    await api.close();
  });

  it('runs new pods after an API server restart', async () => {
    await restartApiServer(west);
    expect(readFileSync(join(west.folder, 'logs', 'exits'), 'utf8')).toContain('kube-apiserver');
    await createPod(west, 'later', TOOLBOX_IMAGE);
    await becomesReady(west, 'later');
  });

  it('refuses to act on a cluster after stop()', async () => {
    await sandbox.stop();
    expect(existsSync(east.folder)).toBe(false);
    await expect(freezeApiServer(east)).rejects.toThrow('has stopped');
  });
});
