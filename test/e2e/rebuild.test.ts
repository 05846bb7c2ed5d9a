// The one place where the hub writes etcd's own storage format. So etcd, and bbolt's own check, judge what it writes.
import { createHash, randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import type { Etcd3, IRequestOp } from 'etcd3';
import fc from 'fast-check';
import { describe, expect, inject, it, type TestContext } from 'vitest';
import { BboltReader } from '../../src/clients/snapshots/bbolt/reader.js';
import { BboltWriter } from '../../src/clients/snapshots/bbolt/writer.js';
import { fill, importOf, objectPath } from '../support/backups.js';
import { itFirstInCi, itInAll } from '../support/breadth.js';
import {
  continuousSchedule,
  downloadPoint,
  dumpOf,
  revisionOf,
  startLogged,
  startOwnEtcd,
  startOwnHub,
  statusOfSnapshot,
  untilLogged,
  untilWindows,
  windowsOf,
} from '../support/history.js';
import { newestEtcd } from '../support/kubernetes.js';
import { eventually, secretManifest, TestHub, unique } from '../support/test-hub.js';

const SEED = Number(process.env.TEST_SEED ?? 20261231);
const builds = inject('etcdBuilds').toReversed();

const key = fc.oneof(
  fc.nat(40).map((n) => Buffer.from(`/${n % 4}/${n}`)),
  fc.uint8Array({ minLength: 1, maxLength: 3 }).map((bytes) => Buffer.from(bytes)),
);
const size = fc.oneof(
  { weight: 12, arbitrary: fc.nat(300) },
  { weight: 3, arbitrary: fc.integer({ min: 1900, max: 9000 }) },
  { weight: 1, arbitrary: fc.constant(70_000) },
);
const put = fc.record({ key, size });
const step = fc.oneof(
  {
    weight: 10,
    arbitrary: fc.record({
      type: fc.constant('transaction'),
      puts: fc.uniqueArray(put, { minLength: 1, maxLength: 12, selector: (one) => one.key.toString('hex') }),
    }),
  },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('range delete'), folder: fc.nat(3) }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constant('put and delete'), key }) },
  { weight: 4, arbitrary: fc.record({ type: fc.constant('lease'), key, ttl: fc.constantFrom(1, 600, 3600) }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('revoke') }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('compact'), back: fc.nat(2) }) },
);
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

function untilVerified(hub: TestHub, id: string, revision: number) {
  return eventually(
    async () => expect((await windowsOf(hub, id))[0]?.verifiedRevision).toBeGreaterThanOrEqual(revision),
    90_000,
  );
}

describe('a rebuilt snapshot', () => {
  async function expectRandomPointsExact(
    build: (typeof builds)[number],
    test: TestContext,
    { size: members = 1, steps = 60, points = 2, hasFaults = false },
  ) {
    const hub = await startOwnHub(test);
    const [{ etcd, id }, scratch] = await Promise.all([
      startLogged(hub, test, { build, size: members }),
      startOwnEtcd(test, { build }),
    ]);
    const { client } = etcd;
    const leases = new Map<string, number>();
    const write = async (one: Step) => {
      if (one.type === 'transaction')
        await client.kv.txn({
          success: one.puts.map(({ key, size }) => ({ request_put: { key, value: randomBytes(size) } })),
        });
      if (one.type === 'range delete') await client.delete().prefix(`/${one.folder}/`);
      if (one.type === 'put and delete') {
        const nested = (request: IRequestOp) => ({ request_txn: { success: [request] } });
        await client.kv.txn({
          success: [nested({ request_put: { key: one.key } }), nested({ request_delete_range: { key: one.key } })],
        });
      }
      if (one.type === 'lease') {
        const { ID, TTL } = await client.leaseClient.leaseGrant({ TTL: one.ttl });
        await client.kv.put({ key: one.key, lease: ID });
        leases.set(ID, Number(TTL));
        // A lease that is revoked before the hub can ask about it has no known length.
        await pause(50);
      }
      if (one.type === 'revoke')
        await client.leaseClient.leaseRevoke({ ID: [...leases.keys()].at(-1) ?? 1 }).catch(() => undefined);
      if (one.type === 'compact') {
        const revision = await revisionOf(client);
        await untilLogged(hub, id, revision);
        await client.kv.compact({ revision: revision - one.back, physical: true }).catch(() => undefined);
      }
    };
    const faults: Record<number, () => Promise<unknown>> = {
      20: () => hub.stop('SIGKILL'),
      26: () => hub.launch(),
      40: () => moveLeader(client),
      // The watch is on a follower, so each member is restarted in turn.
      ...Object.fromEntries(
        etcd.members.map((member, index) => [55 + 5 * index, () => member.stop().then(() => member.start())]),
      ),
      85: () => hub.restart('SIGKILL'),
    };
    const moveLeader = async (through: Etcd3) => {
      const statuses = JSON.parse(
        (await etcd.etcdctl(['endpoint', 'status', '-w', 'json'])).replace(/(\d{16,})/g, '"$1"'),
      );
      const follower = statuses.find(({ Status }: any) => Status.header.member_id !== Status.leader);
      await etcd.etcdctl(['move-leader', BigInt(follower.Status.header.member_id).toString(16)]);
      await revisionOf(through);
    };
    const dumps = [];
    for (const [index, one] of fc.sample(step, { seed: SEED, numRuns: steps }).entries()) {
      if (hasFaults) await faults[index]?.();
      const isHubAway = hasFaults && index >= 20 && index < 26;
      if (!(isHubAway && ['compact', 'revoke'].includes(one.type))) await eventually(() => write(one));
      dumps.push(await eventually(() => dumpOf(client)));
    }
    await untilLogged(hub, id, dumps.at(-1)!.revision);
    expect(await windowsOf(hub, id)).toHaveLength(1);

    for (const dump of [...fc.sample(fc.constantFrom(...dumps), { seed: SEED, numRuns: points }), dumps.at(-1)!]) {
      const { file, status } = await downloadPoint(hub, id, `revision=${dump.revision}`, build);
      expect(status.revision).toBe(dump.revision);
      const restored = await scratch.load(file);
      expect(await dumpOf(restored, dump.revision)).toEqual(dump);
      for (const ID of new Set(dump.keys.map(({ lease }) => lease).filter((lease) => leases.get(lease)! >= 600))) {
        const { grantedTTL } = await restored.leaseClient.leaseTimeToLive({ ID });
        expect(Number(grantedTTL)).toBe(leases.get(ID));
      }
    }
    await untilVerified(hub, id, dumps.at(-1)!.revision);
    expect(await windowsOf(hub, id)).toHaveLength(1);
  }

  it('has every field of every key at random points, through leader changes, restarts and hub kills', (test) =>
    expectRandomPointsExact(newestEtcd, test, { size: 3, steps: 110, points: 5, hasFaults: true }));

  for (const build of builds.slice(1))
    it.concurrent(`has them on etcd ${build.version} too`, (test) => expectRandomPointsExact(build, test, {}));

  const pageSizes = [65_536, 4096].flatMap((pageSize) =>
    [newestEtcd, ...builds.filter((build) => build !== newestEtcd)].map((build) => ({ build, pageSize })),
  );

  // bbolt keeps the page size of the file that it is given, so etcd itself writes the base at that size.
  itFirstInCi(
    [...pageSizes, { build: newestEtcd, pageSize: 16_384 }],
    ({ build, pageSize }) =>
      `keeps large values, users and pages of ${pageSize} bytes, and etcd ${build.version} can work on it`,
    async ({ build, pageSize }, test) => {
      const [hub, etcd, scratch] = await Promise.all([
        startOwnHub(test),
        startOwnEtcd(test, { build }),
        startOwnEtcd(test, { build }),
      ]);
      const [id, seed] = [`${unique('team')}/db`, `${inject('scratchFolder')}/${unique('seed')}.db`];
      await etcd.etcdctl(['snapshot', 'save', seed]);
      const bytes = await readFile(seed);
      const buckets = new BboltReader({
        size: bytes.length,
        read: (at, length) => bytes.subarray(at, at + length),
      }).buckets();
      const contents = new Map(
        [...buckets].map(
          ([name, elements]) =>
            [
              name,
              (
                (all) => () =>
                  all
              )([...elements]),
            ] as const,
        ),
      );
      const resized = Buffer.concat([...new BboltWriter(contents, pageSize).chunks()]);
      await writeFile(seed, Buffer.concat([resized, createHash('sha256').update(resized).digest()]));
      const client = await etcd.load(seed);
      const fill = async (from: number, to: number, through = client) => {
        for (let batch = from; batch < to; batch += 100) {
          const keys = Array.from({ length: 100 }, (_, index) => Buffer.from(`many/${batch + index}`));
          await through.kv.txn({ success: keys.map((key) => ({ request_put: { key, value: randomBytes(150) } })) });
        }
      };
      await fill(0, 3000);
      await client.put('large/base').value(randomBytes(1_400_000));
      for (let user = 0; user < 40; user += 1) await client.role(`role-${user}-${'x'.repeat(500)}`).create();
      await etcd.etcdctl(['user', 'add', 'root:secret']);
      await etcd.etcdctl(['user', 'grant-role', 'root', 'root']);
      await hub.apply(
        importOf(id, etcd),
        secretManifest(`${id.split('/')[0]}/key`, { key: 'a-passphrase-of-some-length' }),
        continuousSchedule(
          id,
          {},
          {
            objectURLTemplate: 'file:///{{ .Name }}.db',
            compression: 'gzip',
            encryption: { secretRef: { name: 'key' } },
          },
        ),
      );
      await untilWindows(hub, id);
      await fill(2000, 6000);
      for (const name of ['one', 'two', 'three']) await client.put(`large/${name}`).value(randomBytes(1_400_000));
      await client.delete().prefix('many/1');
      const revision = await revisionOf(client);

      const point = await downloadPoint(hub, id, `revision=${revision}`, build);
      expect(point.bytes.readUInt32LE(24)).toBe(pageSize);
      const restored = await scratch.load(point.file);
      for (const prefix of ['many/', 'large/base', 'large/one', 'large/three']) {
        const [theirs, ours] = await Promise.all([client, restored].map((one) => one.getAll().prefix(prefix).exec()));
        expect(
          JSON.stringify(ours!.kvs.map(({ value, ...rest }) => [rest, value.toString('base64')])) ===
            JSON.stringify(theirs!.kvs.map(({ value, ...rest }) => [rest, value.toString('base64')])),
        ).toBe(true);
      }
      expect(await restored.getAll().count()).toBe(await client.getAll().count());
      expect(await scratch.etcdctl(['role', 'list'])).toBe(await etcd.etcdctl(['role', 'list']));
      // Deleting and compacting make bbolt merge and free the pages that the hub wrote.
      await restored.delete().prefix('many/');
      await fill(0, 200, restored);
      await restored.kv.compact({ revision: await revisionOf(restored), physical: true });
      await scratch.etcdctl(['snapshot', 'save', seed]);
      expect((await statusOfSnapshot(seed, build)).revision).toBe(revision + 3);
      await scratch.etcdctl(['defrag']);
      await scratch.etcdctl(['auth', 'enable']);
      expect(await scratch.etcdctl(['--user=root:secret', 'get', 'many/7', '--keys-only'])).toContain('many/7');
    },
  );
});

itInAll(
  'takes a snapshot, and spares etcd the backlog, once the log is 250,000 revisions behind',
  { timeout: 400_000 },
  async (test) => {
    const hub = await startOwnHub(test);
    const { etcd, id, namespace } = await startLogged(hub, test, { args: ['--unsafe-no-fsync'] });
    const setPaused = (paused: boolean) =>
      hub.ok('patch', objectPath('backupschedules', `${namespace}/log`), { spec: { paused } });
    await setPaused(true);
    await fill(etcd, 255_000, 1);
    await setPaused(false);
    expect((await untilWindows(hub, id, 2))[1]!.endCause).toMatch(/had fallen 25\d{4} revisions behind/);
  },
);
