import { connectApi } from '../../../sandbox/cluster/api.js';
import { kubectl, signalPod, type KubeCluster } from '../../../sandbox/index.js';
import { waitFor } from '../../../sandbox/wait.js';
import { BenchHub, clusterOf } from '../bench-hub.js';
import { timeDetection, type Faults } from '../detection.js';
import { msFor, numbersBelow, percentile, type Figure } from '../figures.js';
import type { Rig } from '../rig.js';

/** Three members on volumes, all started at once, with no TLS. */
function plainEtcd(name: string, version: string): object[] {
  const peerUrl = (pod: string) => `http://${pod}.${name}.default.svc:2380`;
  const container = {
    name: 'etcd',
    image: `quay.io/coreos/etcd:v${version}`,
    env: [{ name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }],
    command: [
      'etcd',
      '--name=$(POD)',
      '--data-dir=/data/etcd',
      '--listen-client-urls=http://0.0.0.0:2379',
      '--listen-peer-urls=http://0.0.0.0:2380',
      `--advertise-client-urls=http://$(POD).${name}.default.svc:2379`,
      `--initial-advertise-peer-urls=${peerUrl('$(POD)')}`,
      `--initial-cluster=${[0, 1, 2].map((seat) => `${name}-${seat}=${peerUrl(`${name}-${seat}`)}`).join()}`,
    ],
    readinessProbe: { httpGet: { path: '/health', port: 2379 }, periodSeconds: 1 },
    volumeMounts: [{ name: 'data', mountPath: '/data' }],
  };
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const labels = { app: name };
  const service = { clusterIP: 'None', publishNotReadyAddresses: true, selector: labels };
  const workload = {
    serviceName: name,
    replicas: 3,
    podManagementPolicy: 'Parallel',
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [container] } },
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
  };
  return [
    { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: service },
    { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name }, spec: workload },
  ];
}

async function createPlain(rig: Rig, kube: KubeCluster, name: string): Promise<number> {
  const api = connectApi(kube);
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: plainEtcd(name, rig.build.version) });
  const isReady = async () =>
    (await api.get<any>(`/apis/apps/v1/namespaces/default/statefulsets/${name}`)).status.readyReplicas === 3;
  return msFor(async () => {
    await kubectl(kube, ['apply', '-f', '-'], { input });
    await waitFor(`the StatefulSet ${name}`, isReady, { intervalMs: 50 });
  }).finally(() => api.close());
}

/** After a first crash a container is back within a second, maybe unnoticed. After the next it stays down for ten. */
async function crashEachOnce(kube: KubeCluster, pods: string[]): Promise<void> {
  const restarted = '--for=jsonpath={.status.containerStatuses[0].restartCount}=1';
  for (const pod of pods) {
    await signalPod(kube, 'default', pod, 'SIGKILL');
    await kubectl(kube, ['wait', `pod/${pod}`, restarted, '--timeout=120s']);
  }
}

/** Creates `native` and plain clusters in turn. Then members of the first native one fail, behind port-forwards. */
export async function* native(rig: Rig): AsyncGenerator<Figure> {
  const [kube] = (await rig.startKubernetes(1)) as [KubeCluster];
  const hub = await BenchHub.start(rig);
  await hub.addContext(kube.name, kube);
  const [byHub, plain]: [number[], number[]] = [[], []];
  for (const repeat of numbersBelow(rig.scale.repeats)) {
    plain.push((await createPlain(rig, kube, `plain-${repeat}`)) / 1000);
    const spec = { provider: 'native', context: kube.name, version: rig.build.version, pod: { resources: {} } };
    const ms = await msFor(async () => {
      await hub.apply([clusterOf(`db-${repeat}`, spec)]);
      await hub.untilStatus(
        `db-${repeat}`,
        ({ health, memberSummary }) => health === 'Healthy' && memberSummary === '3/3',
      );
    });
    byHub.push(ms / 1000);
  }
  const baseline = { name: 'a plain StatefulSet', value: percentile(plain, 0.5) };
  const name = 'A new cluster of three, until Healthy';
  yield { name, value: percentile(byHub, 0.5), unit: 's', baseline, target: 2 * baseline.value };

  await crashEachOnce(kube, ['db-0-0-0', 'db-0-1-0', 'db-0-2-0']);
  const faults: Faults = {
    async kill(member) {
      await signalPod(kube, 'default', `${member}-0`, 'SIGKILL');
      return () => undefined;
    },
    async freeze(member) {
      await signalPod(kube, 'default', `${member}-0`, 'SIGSTOP');
      return () => signalPod(kube, 'default', `${member}-0`, 'SIGCONT');
    },
  };
  yield* await timeDetection(hub, 'db-0', faults, rig.scale);
}
