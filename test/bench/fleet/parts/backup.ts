import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { kubectl, type KubeCluster } from '../../../sandbox/index.js';
import type { ClientTls } from '../../../sandbox/local/tls.js';
import { run } from '../../../sandbox/run.js';
import { fill, LARGE_DATABASE_ARGS, saveByHub } from '../backups.js';
import { BenchHub, clusterOf, secretOf } from '../bench-hub.js';
import { msFor, numbersBelow, percentile, type Figure } from '../figures.js';
import type { Rig } from '../rig.js';

const MEMBER_HOST = 'tunnelled-0-0.tunnelled-peers.default.svc';

async function clientTlsOf(kube: KubeCluster): Promise<ClientTls> {
  const { data } = JSON.parse(await kubectl(kube, ['get', 'secret', 'tunnelled-client-tls', '-ojson']));
  const [ca, cert, key] = ['ca.crt', 'tls.crt', 'tls.key'].map((name) => atob(data[name]));
  return { ca: ca!, cert: cert!, key: key! };
}

/** Resolves to the local endpoint. */
async function forwardPort(rig: Rig, kube: KubeCluster): Promise<string> {
  const args = [`--kubeconfig=${kube.kubeconfigPath}`, 'port-forward', '--address=127.0.0.1', 'tunnelled-0-0', ':2379'];
  const child = spawn(kube.kubectl, args, {
    env: { HOME: rig.folder, NO_PROXY: '*' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  rig.defer(async () => child.kill());
  const [line] = await once(child.stdout, 'data', { signal: AbortSignal.timeout(30_000) });
  return `https://${/127\.0\.0\.1:\d+/.exec(String(line))![0]}`;
}

async function saveByEtcdctl(rig: Rig, endpoint: string, { ca, cert, key }: ClientTls): Promise<number> {
  const flags = [`--endpoints=${endpoint}`];
  for (const [flag, pem] of Object.entries({ cacert: ca, cert, key })) {
    await writeFile(join(rig.folder, flag), pem);
    flags.push(`--${flag}=${join(rig.folder, flag)}`);
  }
  const file = join(rig.folder, 'baseline.db');
  return msFor(() => run(rig.build.etcdctl, [...flags, 'snapshot', 'save', file])).finally(() => rm(file));
}

/** Backs up one real TLS member by its NodePort and by a port-forward. The hub and etcdctl alternate; medians count. */
export async function* backup(rig: Rig): AsyncGenerator<Figure> {
  const { backupMib, repeats } = rig.scale;
  const [kube] = (await rig.startKubernetes(1)) as [KubeCluster];
  const hub = await BenchHub.start(rig);
  await hub.addContext(kube.name, kube);
  const spec = {
    provider: 'native',
    context: kube.name,
    version: rig.build.version,
    size: 1,
    args: LARGE_DATABASE_ARGS,
  };
  await hub.apply([clusterOf('tunnelled', { ...spec, expose: { type: 'NodePort' } })]);
  await hub.untilStatus('tunnelled', ({ health }) => health === 'Healthy');
  const [nodePort] = (await hub.call('GET', '/namespaces/default/clusters/tunnelled')).status.endpoints;
  const tls = await clientTlsOf(kube);
  await fill(nodePort, MEMBER_HOST, tls, backupMib);

  const addressMap = { [`${MEMBER_HOST}:2379`]: new URL(nodePort).host };
  const connection = { endpoints: [nodePort], addressMap, secretRef: { name: 'client' } };
  await hub.apply([secretOf('client', tls), clusterOf('direct', { provider: 'imported', connection })]);
  await hub.untilHealthy(2);

  for (const [route, endpoint] of Object.entries({ direct: nodePort, tunnelled: await forwardPort(rig, kube) })) {
    const [byHub, readBack, byEtcdctl]: [number[], number[], number[]] = [[], [], []];
    for (const _ of numbersBelow(repeats)) {
      byEtcdctl.push((await saveByEtcdctl(rig, endpoint, tls)) / 1000);
      const { ms, readBackMs } = await saveByHub(hub, route);
      byHub.push(ms / 1000);
      readBack.push(readBackMs / 1000);
    }
    const baseline = { name: 'etcdctl snapshot save', value: percentile(byEtcdctl, 0.5) };
    const name = `Back up ${backupMib} MiB, ${route}`;
    yield { name, value: percentile(byHub, 0.5), unit: 's', baseline, target: baseline.value / 0.9 };
    yield { name: `${name}: of that, reading it back`, value: percentile(readBack, 0.5), unit: 's' };
  }
}
