import { readdir } from 'node:fs/promises';
import { get } from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { startLocalS3, type LocalEtcd } from '../../../sandbox/index.js';
import { waitFor } from '../../../sandbox/wait.js';
import { LARGE_DATABASE_ARGS } from '../backups.js';
import { BenchHub, clusterOf, secretOf } from '../bench-hub.js';
import { msFor, numbersBelow, percentile, type Figure } from '../figures.js';
import type { Rig } from '../rig.js';
import { residentMibOf } from '../usage.js';
import { putOf, Writer } from '../writer.js';

const POLICY = '/namespaces/default/backuppolicies/all';
const TO_FILES = { objectURLTemplate: 'file:///{{ .Name }}.db' };
const VALUE_BYTES = 256;
const LONG = { timeoutMs: 1_800_000, intervalMs: 250 };

function writerTo(rig: Rig, etcd: LocalEtcd): Writer {
  const writer = new Writer(etcd);
  rig.defer(async () => writer.close());
  return writer;
}

/** Resolves once each cluster has a window, and has had its first proof. */
async function startLogs(hub: BenchHub, clusters: number, destination: object = TO_FILES): Promise<void> {
  const template = { schedule: '0 0 29 2 *', backupTemplate: { destination }, continuous: {} };
  await hub.call('PUT', POLICY, { metadata: { name: 'all' }, spec: { clusterSelector: {}, template } });
  await waitFor(
    'the windows',
    async () => (await hub.count("recovery_windows WHERE proof ? 'verifiedRevision'")) >= clusters,
    LONG,
  );
}

async function storedRevision(hub: BenchHub): Promise<number> {
  return (await hub.column("SELECT max((head ->> 'revision')::float8) FROM recovery_windows"))[0]!;
}

/** Three real members with TLS, and a log that is compressed and encrypted into a real S3 server. */
async function* underWrites(rig: Rig): AsyncGenerator<Figure> {
  const { windowMs, repeats } = rig.scale;
  const [etcd, hub, s3] = await Promise.all([
    rig.startEtcd({ args: LARGE_DATABASE_ARGS }),
    BenchHub.start(rig),
    startLocalS3(),
  ]);
  rig.defer(() => s3.stop());
  const writer = writerTo(rig, etcd);
  const secret = (name: string, stringData: object) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name },
    stringData,
  });
  await hub.importEtcd('db', etcd);
  await hub.apply([secret('bucket', s3.keys), secret('key', { key: 'a-passphrase-for-the-benchmark' })]);
  const access = { endpoint: s3.endpoint, secretRef: { name: 'bucket' }, encryption: { secretRef: { name: 'key' } } };
  const destination = { objectURLTemplate: `s3://${s3.bucket}/{{ .Name }}.db`, compression: 'gzip', ...access };
  await startLogs(hub, 1, destination);
  // A window is proven again and again in its first minutes, and every six hours once it is a day old.
  await hub.process.stop();
  await hub.database.query("UPDATE recovery_windows SET created_at = created_at - interval '1 day'");
  await hub.launch();
  await hub.untilHealthy(1, new Date());

  /** For each write of `work`, the seconds from its acknowledgement until the database says that the store has it. */
  const delaysOf = async (work: (onAcknowledged: (revision: number) => void) => Promise<unknown>) => {
    const [waiting, delays] = [new Map<number, number>(), [] as number[]];
    let isWriting = true;
    const writing = work((revision) => waiting.set(revision, performance.now())).finally(() => (isWriting = false));
    for (
      const endAt = Date.now() + LONG.timeoutMs;
      (isWriting || waiting.size > 0) && Date.now() < endAt;
      await pause(200)
    ) {
      const stored = await storedRevision(hub);
      for (const [revision, at] of waiting)
        if (revision <= stored && waiting.delete(revision)) delays.push((performance.now() - at) / 1000);
    }
    await writing;
    return delays;
  };
  const acknowledgements: number[] = [];
  const calm = await delaysOf(async (onAcknowledged) => {
    for (const endAt = Date.now() + windowMs; Date.now() < endAt; await pause(Math.random() * 100))
      acknowledgements.push(
        (await msFor(async () => onAcknowledged(await writer.write(putOf(0, VALUE_BYTES))))) / 1000,
      );
  });
  const baseline = { name: 'etcd acknowledges it', value: percentile(acknowledgements, 0.99) };
  yield {
    name: 'An acknowledged write is in the store, p99',
    value: percentile(calm, 0.99),
    unit: 's',
    baseline,
    target: 10,
  };

  let written = 0;
  const rateOfFlood = async (onAcknowledged?: (revision: number) => void) => {
    const [before, endAt] = [written, Date.now() + windowMs / 3];
    const sample = async () => {
      for (; Date.now() < endAt; await pause(100)) {
        const revision = await writer.write(putOf(0, VALUE_BYTES));
        onAcknowledged?.(revision);
      }
    };
    const flood = () =>
      writer.flood(256, () => (Date.now() < endAt ? [putOf((written += 1) % 10_000, VALUE_BYTES)] : undefined));
    const ms = await msFor(() => Promise.all([flood(), sample()]));
    return ((written - before) * 1000) / ms;
  };
  const [plain, logged, delays, costs]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (const _ of numbersBelow(repeats)) {
    const before = { written, ms: hub.cpuMs().hub };
    delays.push(...(await delaysOf(async (onAcknowledged) => logged.push(await rateOfFlood(onAcknowledged)))));
    costs.push((hub.cpuMs().hub - before.ms) / (written - before.written));
    await hub.call('PATCH', POLICY, { spec: { template: { paused: true } } });
    await hub.untilIdle();
    plain.push(await rateOfFlood());
    await hub.call('PATCH', POLICY, { spec: { template: { paused: false } } });
    const last = await writer.write(putOf(0, VALUE_BYTES));
    await waitFor('the log to catch up', async () => (await storedRevision(hub)) >= last, LONG);
  }
  const [withLog, without] = [percentile(logged, 0.5), percentile(plain, 0.5)];
  yield {
    name: 'The most writes, with a log',
    value: withLog,
    unit: '/s',
    baseline: { name: 'with none', value: without },
  };
  yield {
    name: 'The most writes: the rate that etcd loses',
    value: 100 * (1 - withLog / without),
    unit: '%',
    target: 15,
  };
  yield { name: "The most writes: the hub's CPU for each", value: percentile(costs, 0.5), unit: 'ms' };
  yield { name: 'The most writes: in the store, p99', value: percentile(delays, 0.99), unit: 's', target: 10 };
}

/** Each import is of the same real etcd. Each log's look at the users then moves the raft index for all the others. */
async function* quiet(rig: Rig): AsyncGenerator<Figure> {
  const { quietLogs: clusters, windowMs, settlingMs } = rig.scale;
  const [etcd, hub] = await Promise.all([rig.startEtcd(), BenchHub.start(rig)]);
  const connection = { endpoints: etcd.endpoints, secretRef: { name: 'client' } };
  await writerTo(rig, etcd).write(putOf(0, VALUE_BYTES));
  await hub.apply([
    secretOf('client', etcd.tls!),
    ...numbersBelow(clusters).map((number) => clusterOf(`db-${number}`, { provider: 'imported', connection })),
  ]);
  const objects = async () => (await readdir(hub.env.ETCDHUB_BACKUP_DIR!, { recursive: true }).catch(() => [])).length;
  // Each side is measured in a new process, so that neither holds the garbage of the start.
  const cost = async () => {
    await hub.process.stop();
    await hub.launch();
    await hub.untilHealthy(clusters, new Date());
    await pause(settlingMs);
    const [before, stored] = [hub.cpuMs(), await objects()];
    await pause(windowMs);
    const cores = (hub.cpuMs().hub - before.hub + hub.cpuMs().postgres - before.postgres) / windowMs;
    return { cores, mib: residentMibOf(hub.pid), objects: (await objects()) - stored };
  };
  await hub.untilHealthy(clusters);
  const without = await cost();
  await startLogs(hub, clusters);
  const withLogs = await cost();
  const name = `${clusters} quiet logs`;
  const behind = await hub.count("recovery_windows WHERE to_time::timestamptz < now() - interval '15 seconds'");
  yield { name: `${name}: objects written`, value: withLogs.objects, unit: '', target: 0 };
  yield { name: `${name}: windows over 15 s behind`, value: behind, unit: '', target: 0 };
  yield {
    name: `${name}: CPU, with Postgres`,
    value: withLogs.cores,
    unit: 'cores',
    baseline: { name: 'with no log', value: without.cores },
    target: without.cores + 0.1,
  };
  yield {
    name: `${name}: memory`,
    value: withLogs.mib,
    unit: 'MiB',
    baseline: { name: 'with no log', value: without.mib },
    target: without.mib + 200,
  };
}

/** Each change is a revision of its own. One in ten is a deletion. */
async function* rebuilding(rig: Rig): AsyncGenerator<Figure> {
  const { backupMib, changes } = rig.scale;
  const args = [...LARGE_DATABASE_ARGS.slice(0, 1), '--unsafe-no-fsync'];
  const [etcd, hub] = await Promise.all([rig.startEtcd({ size: 1, tls: undefined, args }), BenchHub.start(rig)]);
  const writer = writerTo(rig, etcd);
  let keys = 0;
  while ((await writer.databaseBytes()) < backupMib * 2 ** 20)
    await writer.write(...numbersBelow(100).map(() => putOf(keys++, 1000)));
  await hub.apply([clusterOf('db', { provider: 'imported', connection: { endpoints: etcd.endpoints } })]);
  await startLogs(hub, 1);
  const base = await storedRevision(hub);
  let made = 0;
  const nextUpTo = (last: number) => () => {
    if (made >= last) return undefined;
    const put = putOf((made * 7919) % keys, VALUE_BYTES);
    return (made += 1) % 10 === 0
      ? [{ request_delete_range: { key: putOf(((made - 600) * 7919) % keys, 0).request_put!.key } }]
      : [put];
  };
  const last = await writer.flood(256, nextUpTo(changes));
  await waitFor('the log', async () => (await storedRevision(hub)) >= last, LONG);
  await hub.call('PATCH', POLICY, { spec: { template: { paused: true } } });
  await waitFor(
    'the proofs',
    async () => (await hub.count("recovery_windows WHERE is_proof_due OR proof ? 'pending'")) === 0,
    LONG,
  );

  // Revisions must be replayed in order, one at a time. A twentieth of them is timed, with no fsync and no base to load.
  const replayS = (20 * (await msFor(() => writer.flood(1, nextUpTo(changes + changes / 20))))) / 1000;
  const rebuild = async (revision: number) => {
    await hub.process.stop();
    await hub.launch();
    await hub.untilIdle();
    const idleMib = residentMibOf(hub.pid);
    const url = `${hub.process.url}/api/v1/namespaces/default/clusters/db/snapshot?revision=${revision}`;
    const download = (resolve: (ended: Promise<void>) => void) =>
      get(url, { headers: hub.headers }, (response) =>
        resolve(
          response.statusCode === 200
            ? finished(response.resume())
            : Promise.reject(new Error(`${url}: ${response.statusCode}`)),
        ),
      );
    return {
      seconds: (await msFor(() => new Promise(download))) / 1000,
      idleMib,
      peakMib: residentMibOf(hub.pid, 'peak'),
    };
  };
  const [tenth, all] = [await rebuild(base + Math.round((last - base) / 10)), await rebuild(last)];
  const name = `Rebuild ${backupMib} MiB of ${keys} keys and ${last - base} changes`;
  yield {
    name,
    value: all.seconds,
    unit: 's',
    baseline: { name: "replaying them through etcd's API", value: replayS },
    target: replayS / 10,
  };
  yield {
    name: `${name}: beside a tenth of them`,
    value: all.seconds,
    unit: 's',
    baseline: { name: 'a tenth', value: tenth.seconds },
    target: 10 * tenth.seconds,
  };
  yield {
    name: `${name}: the hub's peak memory`,
    value: all.peakMib,
    unit: 'MiB',
    baseline: { name: 'idle', value: all.idleMib },
    target: 512,
  };
}

export const LOG_PARTS = { 'log-writes': underWrites, 'log-quiet': quiet, 'log-rebuild': rebuilding };
