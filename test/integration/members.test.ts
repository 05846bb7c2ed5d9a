import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ClusterClient } from '../../src/clients/etcd/cluster-client.js';
import { DirectRoute } from '../../src/clients/etcd/route.js';
import { WriteWatch } from '../../src/clients/etcd/write-watch.js';
import { AddressPolicy } from '../../src/lib/address-policy.js';
import { writeEach } from '../../src/platform/runtime/batch.js';
import { availableEtcdLines, ensureEtcd, startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { backUp, clientOf } from '../support/backups.js';
import { corruptFollower } from '../support/divergence.js';
import { importLocal, untilFinding } from '../support/findings.js';
import { newestEtcd } from '../support/kubernetes.js';
import { startLyingEtcd, type Lies } from '../support/lying-etcd.js';
import { Relay } from '../support/relay.js';
import { clusterManifest, clusterPath, conditionOf, eventually, query, TestHub, unique } from '../support/test-hub.js';

const MIB = 2 ** 20;

let hub: TestHub;
beforeAll(async () => {
  hub = await TestHub.start({ env: { ETCDHUB_POLL_INTERVAL: '500ms' } });
});
afterAll(() => hub.stop());

async function importAt(connection: object, spec: object = {}): Promise<string> {
  const id = `shop/${unique('db')}`;
  await hub.apply(clusterManifest(id, { provider: 'imported', connection, ...spec }));
  onTestFinished(() => hub.delete(id));
  return id;
}

async function connectTo(url: string, addressMap?: Record<string, string>) {
  const cluster = new ClusterClient(new DirectRoute({ endpoints: [url], addressMap }, new AddressPolicy()), {});
  onTestFinished(() => cluster.close());
  const observation = await cluster.observe(5000);
  return { observation, member: cluster.memberClient(observation.members[0]?.id ?? '')! };
}

it("takes etcd's own alarm CORRUPT, which names no member, for the cluster's, and backs up sound data", async (test) => {
  const build = await ensureEtcd((await availableEtcdLines())[0]!);
  const unwatched = { inspections: { consistency: { enabled: false } } };
  const args = ['--experimental-corrupt-check-time=4s'];
  const { id, etcd } = await importLocal(hub, test, { build, size: 3, args }, unwatched);
  const odd = await corruptFollower(etcd);
  const { status } = await hub.until(id, 'EtcdAvailable', { reason: 'Alarm' });
  expect(status).toMatchObject({ health: 'Degraded', memberSummary: '3/3', clusterAlarms: ['CORRUPT'] });
  expect(status.members.flatMap(({ alarms }) => alarms)).toEqual([]);
  const message = expect.stringContaining('CORRUPT, which names no present member');
  await untilFinding(hub, id, 'alarm', { severity: 'critical', message });

  // No finding names the corrupt member yet.
  const saved = await readFile(hub.fileOf((await backUp(hub, id)).status.objectURL!), 'latin1');
  expect([saved.includes('the-true-value'), saved.includes('the-fake-value')]).toEqual([true, false]);

  await hub.patchSpec(id, { inspections: null });
  await untilFinding(hub, id, 'consistency', { message: expect.stringMatching(`^${odd.name} holds other data`) });
});

describe("another etcd at a member's address", () => {
  let ours: LocalEtcd;
  let theirs: LocalEtcd;
  beforeAll(async () => {
    [ours, theirs] = await Promise.all([
      startLocalEtcd({ build: newestEtcd, size: 3 }),
      startLocalEtcd({ build: newestEtcd, size: 1 }),
    ]);
    await ours.etcdctl(['put', 'whose', 'our-value']);
    for (const value of ['a', 'b', 'their-value']) await theirs.etcdctl(['put', 'whose', value]);
  });
  afterAll(() => Promise.all([ours.stop(), theirs.stop()]));

  /** An import whose first endpoint is its only one, with a relay before each member. */
  async function importThroughRelays() {
    const relays = await Promise.all(ours.endpoints.map((url) => Relay.to(url)));
    onTestFinished(() => relays.forEach((relay) => relay.close()));
    const addressMap = Object.fromEntries(
      ours.endpoints.map((url, index) => [new URL(url).host, `127.0.0.1:${relays[index]!.port}`]),
    );
    const monitored = { inspections: { monitor: { enabled: true } } };
    const id = await importAt({ endpoints: ours.endpoints.slice(0, 1), addressMap }, monitored);
    const { clusterId } = (await hub.untilHealth(id, 'Healthy')).status;
    return { id, clusterId, relays };
  }

  it('is one bad member, also after a restart, and is never read', async () => {
    const { id, clusterId, relays } = await importThroughRelays();
    relays[0]!.redirect(theirs.endpoints[0]!);
    const expected = { health: 'Degraded', memberSummary: '2/3', clusterId };
    const error = expect.stringContaining('another etcd answers there');
    await eventually(async () => expect((await hub.cluster(id)).status.members[0]).toMatchObject({ error }));
    await hub.restart();
    expect((await hub.afterPolls(id, 2)).status).toMatchObject(expected);
    expect((await hub.ok('get', `${clusterPath(id)}/keys?key=whose`)).items[0].value.text).toBe('our-value');
    expect((await backUp(hub, id)).status).toMatchObject({ phase: 'Completed', clusterId });
    await hub.request('get', `${clusterPath(id)}/members/member-0/metrics`).expect(502);

    // The other etcd does not take the cluster's place when the cluster's own members fall silent.
    for (const relay of relays.slice(1)) relay.cut();
    await hub.untilHealth(id, 'Unknown');
    expect((await hub.afterPolls(id, 2)).status).toMatchObject({ health: 'Unknown', clusterId });
    await hub.request('get', `${clusterPath(id)}/keys?key=whose`).expect(502);
    expect(await hub.reasons(id)).not.toContain('ClusterIdChanged');

    for (const relay of relays.slice(1)) relay.redirect(theirs.endpoints[0]!);
    await eventually(async () => expect(await hub.reasons(id)).toContain('ClusterIdChanged'));
    expect((await hub.untilHealth(id, 'Healthy')).status.memberSummary).toBe('1/1');
  });

  it('is not read on a connection that is made between two polls', async () => {
    const relay = await Relay.to(theirs.endpoints[0]!);
    onTestFinished(() => relay.close());
    const [url] = theirs.endpoints as [string];
    const { member } = await connectTo(url, { [new URL(url).host]: `127.0.0.1:${relay.port}` });
    relay.redirect(ours.endpoints[0]!);
    const [reading, streaming, scraping] = [
      member.dedicatedConnection(),
      member.dedicatedConnection(),
      member.dedicatedConnection(),
    ];
    onTestFinished(() => [reading, streaming, scraping].forEach((twin) => twin.close()));
    const refusal = 'another etcd answers there';
    await expect(reading.call('KV/Range', { key: Buffer.from('whose') }, 5000)).rejects.toThrow(refusal);
    await expect(streaming.snapshot(new AbortController().signal).next()).rejects.toThrow(refusal);
    await expect(scraping.metrics(5000)).rejects.toThrow(refusal);
  });

  it('counts each write once when a watch breaks between the fragments of a revision', async () => {
    const [relay, writer, ended] = [await Relay.to(theirs.endpoints[0]!), clientOf(theirs), new AbortController()];
    onTestFinished(() => (ended.abort(), writer.close(), relay.close()));
    const keys = Array.from({ length: 50 }, (_, index) => `/long/${index}/`.padEnd(MIB / 8, 'x'));
    for (const key of keys) await writer.put(key).value('');
    const [url] = theirs.endpoints as [string];
    const { member } = await connectTo(url, { [new URL(url).host]: `127.0.0.1:${relay.port}` });
    const seen: string[] = [];
    const watch = new WriteWatch(Buffer.from('/long/'), (key) => seen.push(key.toString('utf8', 0, 10)), ended.signal);
    await watch.ensure(member);
    let wasCut = false;
    relay.tamper = (_chunk, { to, bytes }) => {
      if (wasCut || to !== 'client' || bytes < 5 * MIB) return undefined;
      wasCut = true;
      return 'cut';
    };
    await writer.delete().prefix('/long/');
    await eventually(() => expect([wasCut, seen.length > 0]).toEqual([true, true]));
    await writer.put('/long/last').value('');
    await eventually(async () => {
      await watch.ensure(member);
      expect(seen.at(-1)).toBe('/long/last');
    });
    expect([seen.length, new Set(seen).size]).toEqual([51, 51]);
  });
});

describe('a stand-in that says what no etcd would', () => {
  let liar: Awaited<ReturnType<typeof startLyingEtcd>>;
  beforeAll(async () => {
    liar = await startLyingEtcd();
  });
  afterAll(() => liar.close());

  const listing = (members: object[]): Lies => ({ 'Cluster/MemberList': { members } });
  const many = (length: number) => Array.from({ length }, (_, index) => ({ ID: index + 1, name: `m-${index}` }));
  const status = (fields: object): Lies => ({ 'Maintenance/Status': fields });

  it.each<[string, Lies]>([
    ['larger than 64 KiB', listing(many(20_000))],
    ['over 32 members', listing(many(33))],
    ['a member twice', listing([{ ID: 1 }, { ID: 1 }])],
    ['name has over', listing([{ ID: 1, name: 'n'.repeat(300) }])],
    ['over 32 URLs', listing([{ ID: 1, peerURLs: Array<string>(33).fill('http://a') }])],
    ['its dbSize is 9223372036854775807', status({ dbSize: '9223372036854775807' })],
    ['its dbSizeInUse is -1', status({ dbSizeInUse: -1 })],
    ['its raftIndex is', status({ raftIndex: '18446744073709551615' })],
    ['its revision is', status({ header: { revision: '9223372036854775807' } })],
    ['no header', status({ header: null })],
    ['version has over', status({ version: '3'.repeat(100) })],
    ['over 128 alarms', status({ errors: Array<string>(129).fill('alarm:NOSPACE') })],
  ])('is not believed: %s', async (cause, lies) => {
    liar.lies = lies;
    const { observation } = await connectTo(liar.url);
    expect(observation).toMatchObject({ health: 'Unknown', members: [], message: expect.stringContaining(cause) });
  });

  it('is refused a reply that is too large, or has more keys than were asked for', async () => {
    liar.lies = {};
    const { member } = await connectTo(liar.url);
    const read = () => member.call('KV/Range', { key: Buffer.from('a'), limit: 10 }, 20_000);
    liar.lies = { 'KV/Range': Buffer.alloc(17 * MIB) };
    await expect(read()).rejects.toThrow('larger than 16 MiB');
    // Millions of empty keys.
    liar.lies = { 'KV/Range': Buffer.alloc(15 * MIB, Buffer.of(0x12, 0)) };
    await expect(read()).rejects.toThrow('too many entries');
  });

  it("stops nobody's history", async (test) => {
    liar.lies = status({ dbSize: '9223372036854775807' });
    const lying = await importAt({ endpoints: [liar.url] });
    expect(conditionOf(await hub.afterPolls(lying, 1), 'EtcdAvailable')?.message).toContain('its dbSize is');
    const { id } = await importLocal(hub, test);
    await eventually(async () => expect((await hub.ok('get', `${clusterPath(id)}/history`)).items).not.toEqual([]));
  });
});

it('writes the rest of a batch when Postgres refuses one of its rows', async () => {
  const [items, stored] = [['1', '2', '9'.repeat(30), '4', '5'], [] as string[]];
  const write = async (some: string[]) => {
    await query(hub.databaseUrl, `SELECT '{${some.join()}}'::bigint[]`);
    stored.push(...some);
  };
  await expect(writeEach(items, write)).rejects.toThrow('out of range');
  expect([items, stored]).toEqual([[], ['1', '2', '4', '5']]);
});
