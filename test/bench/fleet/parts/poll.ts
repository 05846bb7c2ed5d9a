import { setTimeout as pause } from 'node:timers/promises';
import { fill, LARGE_DATABASE_ARGS, saveByHub } from '../backups.js';
import { timeDetection, type Faults } from '../detection.js';
import { msFor, type Figure } from '../figures.js';
import { startFleet, type Fleet } from '../fleets.js';
import { bareCpuMs, etcdctlCpuMs } from '../poll-baselines.js';
import { watchPolls } from '../poll-window.js';
import { recover } from '../recovery.js';
import type { Rig } from '../rig.js';
import { openFilesOf, residentMibOf } from '../usage.js';

async function detectBeside(rig: Rig, { hub }: Fleet): Promise<Figure[]> {
  const etcd = await rig.startEtcd();
  await hub.importEtcd('real', etcd);
  const memberOf = (name: string) => etcd.members.find((member) => member.name === name)!;
  const faults: Faults = {
    async kill(name) {
      await memberOf(name).stop();
      return () => memberOf(name).start();
    },
    async freeze(name) {
      memberOf(name).freeze();
      return () => memberOf(name).thaw();
    },
  };
  const figures = await timeDetection(hub, 'real', faults, rig.scale);
  await hub.call('DELETE', '/namespaces/default/clusters/real');
  return figures;
}

/** Two scrapes in a window of a minute, as the chart asks of Prometheus. */
async function* whileScraped({ hub }: Fleet, size: number, windowMs: number): AsyncGenerator<Figure> {
  const scrapeAfter = async (share: number) => {
    await pause(share * windowMs);
    const startedAt = performance.now();
    return { read: await hub.scrape(), seconds: (performance.now() - startedAt) / 1000 };
  };
  const [window, scrape] = await Promise.all([watchPolls(hub, windowMs), scrapeAfter(0.25), scrapeAfter(0.75)]);
  yield { name: `${size}: a scrape of /metrics`, value: scrape.seconds, unit: 's' };
  yield { name: `${size}: heap`, value: scrape.read('nodejs_heap_size_used_bytes') / 2 ** 20, unit: 'MiB' };
  yield { name: `${size}, with scrapes: reading age, p99`, value: window.ageP99Seconds, unit: 's' };
  yield { name: `${size}, with scrapes: CPU`, value: window.cores, unit: 'cores' };
}

/** One backup of a real member, early in a window. */
async function backUpBeside(rig: Rig, { hub }: Fleet): Promise<Figure[]> {
  const { largeFleet, backupMib, windowMs } = rig.scale;
  const etcd = await rig.startEtcd({ size: 1, args: LARGE_DATABASE_ARGS });
  await fill(etcd.endpoints[0]!, 'localhost', etcd.tls!, backupMib);
  await hub.importEtcd('large', etcd);
  await hub.untilStatus('large', ({ health }) => health === 'Healthy');
  // Filling the member took CPU from the hub, which has to catch up.
  await pause(windowMs / 2);
  const since = new Date();
  const saving = pause(windowMs / 6).then(() => saveByHub(hub, 'large'));
  const [window, { ms }] = await Promise.all([watchPolls(hub, windowMs), saving]);
  await hub.call('DELETE', '/namespaces/default/clusters/large');
  const name = `${largeFleet}, with a backup of ${backupMib} MiB`;
  return [
    { name: `${name}: until it is Completed`, value: ms / 1000, unit: 's' },
    { name: `${name}: reading age, p99`, value: window.ageP99Seconds, unit: 's' },
    { name: `${name}: peak memory so far`, value: residentMibOf(hub.pid, 'peak'), unit: 'MiB' },
    { name: `${name}: false alarms`, value: await hub.countAlarms(since), unit: '', target: 0 },
  ];
}

async function* restart({ hub }: Fleet, size: number): AsyncGenerator<Figure> {
  await hub.process.stop();
  const since = new Date();
  yield { name: 'Restart, until ready', value: (await msFor(() => hub.launch())) / 1000, unit: 's' };
  yield* recover(hub, size, 'Restart', since);
}

/** Stand-ins that are dialled directly, and real clusters beside them in which members fail and a backup is taken. */
export async function* poll(rig: Rig): AsyncGenerator<Figure> {
  const { smallFleet, largeFleet, windowMs, pollMs, repeats } = rig.scale;
  const etcdctl = await rig.scoped(async () => etcdctlCpuMs(await rig.startEtcd(), 30 * repeats - 25));
  const bare = await rig.scoped(async () => bareCpuMs(await rig.startStandIn(0), largeFleet, pollMs));

  const small = await rig.scoped(async () => {
    const { hub } = await startFleet(rig, smallFleet, () => 'direct');
    return { ...(await watchPolls(hub, windowMs)), peakMib: residentMibOf(hub.pid, 'peak') };
  });
  const smallCost = { name: `at ${smallFleet}`, value: small.cpuMs / small.polls };
  yield { name: `${smallFleet}: reading age, p99`, value: small.ageP99Seconds, unit: 's' };
  yield { name: `${smallFleet}: CPU`, value: small.cores, unit: 'cores' };
  yield { name: `${smallFleet}: peak memory`, value: small.peakMib, unit: 'MiB' };

  const fleet = await startFleet(rig, largeFleet, () => 'direct');
  const { hub } = fleet;
  const large = await watchPolls(hub, windowMs);
  const perPoll = { name: `${largeFleet}: CPU per poll`, value: large.cpuMs / large.polls, unit: 'ms' };
  yield { name: `${largeFleet}: import, until all are Healthy`, value: fleet.importMs / 1000, unit: 's' };
  yield { name: `${largeFleet}: reading age, p99`, value: large.ageP99Seconds, unit: 's', target: 0.0012 * pollMs };
  yield { name: `${largeFleet}: false alarms since the import`, value: await hub.countAlarms(), unit: '', target: 0 };
  yield {
    name: `${largeFleet}: polls for each round of inspections`,
    value: large.polls / large.inspections,
    unit: '',
    target: 6.6,
  };
  yield { name: `${largeFleet}: CPU`, value: large.cores, unit: 'cores', target: 1 };
  yield {
    name: `${largeFleet}: Postgres's share of that`,
    value: (100 * large.postgresCpuMs) / large.cpuMs,
    unit: '%',
  };
  yield { name: `${largeFleet}: peak memory`, value: residentMibOf(hub.pid, 'peak'), unit: 'MiB', target: 2048 };
  yield { name: `${largeFleet}: open files`, value: openFilesOf(hub.pid), unit: '' };
  yield { ...perPoll, baseline: { name: 'etcdctl', value: etcdctl }, target: etcdctl / 10 };
  yield { ...perPoll, baseline: { name: 'bare node:http2', value: bare } };
  yield { ...perPoll, baseline: smallCost, target: smallCost.value };
  yield* whileScraped(fleet, largeFleet, windowMs);
  yield* await rig.scoped(() => detectBeside(rig, fleet));
  yield* await rig.scoped(() => backUpBeside(rig, fleet));
  yield* restart(fleet, largeFleet);
}
