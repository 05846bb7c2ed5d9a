import { setTimeout as pause } from 'node:timers/promises';
import { waitFor } from '../../../sandbox/wait.js';
import type { BenchHub } from '../bench-hub.js';
import { numbersBelow, percentile, type Figure } from '../figures.js';
import { halfTunnelled, startFleet, type Fleet } from '../fleets.js';
import type { Rig } from '../rig.js';
import { openFilesOf, residentMibOf } from '../usage.js';

type Sample = Map<string, { value: number; unit: string }>;

/** Shares of the fleet in each poll interval. A third of the fleet comes and goes, and the rest stays. */
const [REPLACED_SHARE, BROKEN_SHARE, HANGING_SHARE] = [0.02, 0.02, 0.005];
const INTERVALS_PER_SAMPLE = 3;
const SMALLEST_TABLE_SHOWN_MIB = 1;

/** Inserts as much history as is ever kept, so that the pruning runs as it does after three months. */
const BACKFILL = `
  INSERT INTO history (cluster_uid, step, time, db_size, db_size_in_use, quota, revision, revisions, healthy, degraded,
    unavailable, unknown, leader_changes, latency_polls, latency_sum, seconds, fsync, commit, peer, leader)
  SELECT uid, step, to_timestamp((floor(extract(epoch FROM now()) / step) - age) * step),
    1, 1, 1, 1, 1, 6, 0, 0, 0, 0, 6, 1, 60, 1, 1, 1, name || '-0'
  FROM (VALUES (60, 360), (900, 672), (21600, 360)) AS tier (step, kept), generate_series(1, kept) AS age, clusters
  WHERE name = $1 ON CONFLICT DO NOTHING`;

const TABLES = `
  SELECT concat_ws('.', nullif(schemaname, 'public'), relname) AS name, pg_total_relation_size(relid) / 1048576.0 AS mib
  FROM pg_stat_user_tables ORDER BY 1`;

async function takeSample(hub: BenchHub): Promise<Sample> {
  const heap = (await hub.scrape())('nodejs_heap_size_used_bytes') / 2 ** 20;
  const { rows: tables } = await hub.database.query(TABLES);
  return new Map([
    ['Heap', { value: heap, unit: 'MiB' }],
    ['Resident memory', { value: residentMibOf(hub.pid), unit: 'MiB' }],
    ['Open files', { value: openFilesOf(hub.pid), unit: '' }],
    ...tables.map(({ name, mib }) => [`Table ${name}`, { value: Number(mib), unit: 'MiB' }] as const),
  ]);
}

/** Compares the run's second third with its last. The heap rises between collections, so its low points count. */
function* compareThirds(samples: Sample[]): Generator<Figure> {
  const third = Math.ceil(samples.length / 3);
  for (const [name, { unit, value: last }] of samples.at(-1)!) {
    if (name.startsWith('Table') && last < SMALLEST_TABLE_SHOWN_MIB) continue;
    const values = samples.map((sample) => sample.get(name)?.value ?? 0);
    const levelOf = (part: number[]) => percentile(part, name === 'Heap' ? 0.25 : 0.5);
    const [before, value] = [levelOf(values.slice(-2 * third, -third)), levelOf(values.slice(-third))];
    yield { name, value, unit, baseline: { name: 'a third earlier', value: before }, target: 1.1 * before };
  }
}

async function churn(rig: Rig, { hub, standIn }: Fleet, passing: number[]): Promise<void> {
  const { mediumFleet } = rig.scale;
  const leaving = passing.splice(0, Math.ceil(mediumFleet * REPLACED_SHARE));
  const arriving = leaving.map((_, index) => passing.at(-1)! + index + 1);
  passing.push(...arriving);
  await standIn.importInto(hub, arriving, halfTunnelled(rig));
  for (const number of leaving) await hub.call('DELETE', `/namespaces/default/clusters/db-${number}`);
  for (const number of leaving)
    await waitFor(`db-${number} to free its Secret`, () =>
      hub.call('DELETE', `/namespaces/default/secrets/db-${number}`),
    );
  standIn.breakConnections(BROKEN_SHARE);
  const hanging = passing.filter(() => Math.random() < 3 * HANGING_SHARE).map((number) => `db-${number}`);
  standIn.hang([...hanging, ...standIn.contexts.filter((_, index) => index % 10 === 9)]);
}

/**
 * Stand-ins, half of them behind port-forwards, under a scraping Prometheus. They come, go, hang and drop connections,
 * and a tenth of the contexts hang throughout.
 */
export async function* soak(rig: Rig): AsyncGenerator<Figure> {
  const { mediumFleet, soakMs, pollMs } = rig.scale;
  const retention = `${soakMs / 3}ms`;
  const env = { ETCDHUB_AUDIT_RETENTION: retention, ETCDHUB_EVENT_RETENTION: retention };
  const fleet = await startFleet(rig, mediumFleet, halfTunnelled(rig), env);
  const { hub, standIn } = fleet;
  const staying = numbersBelow(mediumFleet);
  const passing = staying.splice((2 * mediumFleet) / 3);
  for (const number of staying) await hub.database.query(BACKFILL, [`db-${number}`]);

  const [samples, startedAt] = [[] as Sample[], performance.now()];
  for (let interval = 1; interval * pollMs <= soakMs; interval += 1) {
    await churn(rig, fleet, passing);
    await pause(Math.max(0, startedAt + interval * pollMs - performance.now()));
    if (interval % INTERVALS_PER_SAMPLE === 0) samples.push(await takeSample(hub));
  }
  standIn.hang([]);
  await hub.untilHealthy(mediumFleet, new Date());
  await waitFor('those that left to be gone', async () => (await hub.count('clusters')) === mediumFleet);
  yield* compareThirds(samples);
  const errors = hub.process.output().match(/"level":"error"/g) ?? [];
  yield { name: 'Errors in the log', value: errors.length, unit: '', target: 0 };
}
