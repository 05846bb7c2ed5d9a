// Each of three real Kubernetes clusters is lost in turn, under a spread cluster and under one that is failed over.
// Usage: npm run bench:outage -- [spread] [failover]
import { setTimeout as pause } from 'node:timers/promises';
import { cutOffCluster, powerOffCluster } from '../sandbox/index.js';
import { waitFor } from '../sandbox/wait.js';
import { connectTo, SteadyClient } from '../support/steady-client.js';
import { startRig } from './rig.js';

const NAMES = ['east', 'west', 'north'];
const PACE = { everyMs: 10, deadlineMs: 250 };
/** A failover is asked for before the hub has noticed the loss, and after. */
const DELAYS_MS = [5000, 30_000];
const LONG = { timeoutMs: 300_000, intervalMs: 100 };

const { sandbox, version, etcdhub, read, apply, declare, stop } = await startRig({
  clusters: NAMES,
  zones: Object.fromEntries(NAMES.map((name) => [name, ['a']])),
});
const secondsSince = (time: number, until = Date.now()) => `${((until - time) / 1000).toFixed(1)} s`;

async function spread(): Promise<void> {
  const startedAt = Date.now();
  const layout = (leader?: string) => ({
    spread: NAMES.map((context) => ({ context, size: 1, preferLeader: context === leader })),
  });
  const ways = await declare('wide', layout());
  console.log(`A spread cluster was Ready after ${secondsSince(startedAt)}`);
  for (const [outage, begin] of Object.entries({ 'cut off': cutOffCluster, 'powered off': powerOffCluster })) {
    for (const cluster of sandbox.clusters) {
      await declare('wide', layout(cluster.name));
      const client = new SteadyClient(await ways(), PACE, `${outage} ${cluster.name}/`);
      await pause(3000);
      const undo = await begin(sandbox, cluster);
      await pause(20_000);
      await undo();
      await waitFor('every member', async () => (await read('wide')).status.health === 'Healthy', LONG);
      await pause(5000);
      const { lost, unwatched } = await client.stop();
      const writes = `${client.acknowledged.size} writes, ${lost.length} lost, ${unwatched.length} unwatched`;
      console.log(
        `${cluster.name} ${outage} with the leader: longest gap ${Math.round(client.longestGapMs)} ms; ${writes}`,
      );
    }
  }
  await etcdhub(['delete', 'cluster', 'wide', '--yes']);
}

async function failover(): Promise<void> {
  const ways = await declare('db', { context: 'east' });
  const backupTemplate = { source: { cluster: 'db' }, destination: { objectURLTemplate: 'file:///{{ .Name }}.db' } };
  await apply('EtcdBackupSchedule', 'db', { schedule: '0 3 * * *', continuous: { window: '1h' }, backupTemplate });
  const rounds = DELAYS_MS.flatMap((delayMs) => sandbox.clusters.map((cluster) => ({ cluster, delayMs })));
  for (const [index, { cluster, delayMs }] of rounds.entries()) {
    await waitFor('the log', async () => (await read('db')).status.recoveryWindows?.length > index, LONG);
    const [prefix, target] = [`round-${index}/`, NAMES[(index + 1) % NAMES.length]!];
    const client = new SteadyClient(await ways(), PACE, prefix);
    const counts: [time: number, writes: number][] = [];
    for (const endsAt = Date.now() + 15_000 + 1700 * index; Date.now() < endsAt; await pause(20))
      counts.push([Date.now(), client.acknowledged.size]);
    const lostAt = Date.now();
    const undo = await powerOffCluster(sandbox, cluster);
    const before = [...client.acknowledged.keys()];
    await pause(delayMs);

    const startedAt = Date.now();
    const running = etcdhub(['failover', 'db', '--to-context', target, '--confirm', 'db']);
    const isWriting = async () => (client.ways = await ways()) && client.acknowledged.size > before.length + 1;
    await Promise.race([
      running.then(() => pause(60_000, undefined, { ref: false })),
      waitFor('a write', isWriting, LONG),
    ]);
    const downtime = secondsSince(startedAt);
    await Promise.all([running, client.abort()]);
    const etcd = connectTo(client.ways[0]!);
    const stored = new Set(await etcd.getAll().prefix(prefix).keys());
    etcd.close();
    const kept = before.filter((key) => stored.has(key)).length;
    const [lostFrom = lostAt] = counts.find(([, writes]) => writes > kept) ?? [];
    const loss = `lost ${before.length - kept} writes, those of the last ${secondsSince(lostFrom, lostAt)}`;

    await undo();
    const backAt = Date.now();
    const side = async () => (await read('db')).status.oldSides[0];
    await waitFor('the old side to stop', async () => ['Comparing', 'Stopped'].includes((await side()).phase), LONG);
    const stoppedAfter = secondsSince(backAt);
    await waitFor('the comparison', async () => (await side()).phase === 'Stopped', LONG);
    const old = `the old side was stopped ${stoppedAfter} after its return, with ${(await side()).laterKeys} keys of its own`;
    console.log(
      `${cluster.name} to ${target}, asked for ${delayMs / 1000} s after the loss: took writes ${downtime} after the command; ${loss}; ${old}`,
    );
    await etcdhub(['release', 'db', '--yes']);
  }
}

try {
  console.log(`etcd ${version}; a write every ${PACE.everyMs} ms, which fails over after ${PACE.deadlineMs} ms`);
  const asked = process.argv.slice(2);
  for (const scenario of [spread, failover]) if (asked.length === 0 || asked.includes(scenario.name)) await scenario();
} finally {
  await stop();
}
