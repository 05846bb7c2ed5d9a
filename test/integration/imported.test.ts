import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createAuthority, issueCertificate } from '../../src/providers/operator-kit/x509.js';
import { startLocalEtcd, type LocalEtcd, type LocalEtcdOptions } from '../sandbox/index.js';
import { newestEtcd } from '../support/kubernetes.js';
import { closedPort, Relay } from '../support/relay.js';
import { ownerFirst, untilShared } from '../support/replicas.js';
import { clusterManifest, conditionOf, secretManifest, TestHub, unique } from '../support/test-hub.js';

let hub: TestHub;
beforeAll(async () => {
  hub = await TestHub.start();
});
afterAll(() => hub.stop());

function useEtcd(options: Omit<LocalEtcdOptions, 'build'>): () => LocalEtcd {
  let etcd: LocalEtcd;
  beforeAll(async () => {
    etcd = await startLocalEtcd({ build: newestEtcd, ...options });
  });
  afterAll(async () => {
    for (const { metadata } of (await hub.ok('get', '/clusters')).items) await hub.delete(`default/${metadata.name}`);
    await etcd.stop();
  });
  return () => etcd;
}

async function importCluster(connection: object, secret?: Record<string, string | undefined>): Promise<string> {
  const id = `default/${unique('etcd')}`;
  const secretRef = secret && { name: id.split('/')[1] };
  await hub.apply(
    ...(secret ? [secretManifest(id, secret)] : []),
    clusterManifest(id, { provider: 'imported', connection: { secretRef, ...connection } }),
  );
  return id;
}

/** The verdict of the first poll. */
async function verdictOf(id: string): Promise<string> {
  const cluster = await hub.afterPolls(id, 1);
  return `${cluster.status.health} ${conditionOf(cluster, 'EtcdAvailable')?.reason} ${conditionOf(cluster, 'EtcdAvailable')?.message}`;
}

describe('three plain members', () => {
  const etcd = useEtcd({ size: 3 });

  it('discovers every member from one endpoint, with the IDs that etcdctl prints', async () => {
    const { status } = await hub.until(await importCluster({ endpoints: [etcd().endpoints[1]] }), 'Ready');
    const listed = (await etcd().etcdctl(['member', 'list']))
      .trim()
      .split('\n')
      .map((line) => line.split(', ')[0]!);
    expect(status.members.map(({ id }) => id).sort()).toEqual(listed.sort());
    expect(status.members.map(({ role }) => role).sort()).toEqual(['Follower', 'Follower', 'Leader']);
    expect(status).toMatchObject({
      phase: 'Running',
      health: 'Healthy',
      faultTolerance: 1,
      clusterId: expect.stringMatching(/^[0-9a-f]+$/),
    });
    for (const member of status.members) {
      expect(member).toMatchObject({ healthy: true, version: newestEtcd.version, alarms: [] });
      expect(Math.min(member.dbSizeBytes!, member.raftIndex!, member.raftTerm!, member.latencyMs!)).toBeGreaterThan(0);
    }
  });

  it('polls over kept connections, and writes nothing to the raft log', async () => {
    // A new cluster writes its own version to the log, up to a few seconds after it starts.
    for (const url of etcd().endpoints) {
      await expect
        .poll(async () => (await fetch(`${url}/version`)).json())
        .toMatchObject({ etcdcluster: `${newestEtcd.line}.0` });
    }
    const relay = await Relay.to(etcd().endpoints[0]!);
    const addressMap = { [new URL(etcd().endpoints[0]!).host]: `127.0.0.1:${relay.port}` };
    // These inspections make connections of their own.
    const inspections = Object.fromEntries(
      ['consistency', 'space', 'disk', 'network', 'leader'].map((type) => [type, { enabled: false }]),
    );
    const id = `default/${unique('etcd')}`;
    await hub.apply(
      clusterManifest(id, {
        provider: 'imported',
        connection: { endpoints: [etcd().endpoints[0]], addressMap },
        inspections,
      }),
    );
    const before = await hub.until(id, 'Ready');
    const after = await hub.afterPolls(id, 3);
    expect(relay.connectionsMade).toBe(1);
    expect(after.status.members[0]!.raftIndex).toBe(before.status.members[0]!.raftIndex);

    relay.dropSilently();
    await expect.poll(() => relay.connectionsMade).toBe(2);
    await hub.untilHealth(id, 'Healthy');
    relay.close();
  });

  it('gives a connection that replaces a lost one as long as a first one', async () => {
    const relay = await Relay.to(etcd().endpoints[0]!);
    const addressMap = { [new URL(etcd().endpoints[0]!).host]: `127.0.0.1:${relay.port}` };
    const id = await importCluster({ endpoints: [etcd().endpoints[0]], addressMap });
    const before = await hub.until(id, 'Ready');
    // The delay is longer than any step of a poll may take.
    relay.acceptDelayMs = 3000;
    const made = relay.connectionsMade;
    relay.cut();
    relay.mend();
    await expect.poll(() => relay.connectionsMade).toBeGreaterThan(made);
    expect(conditionOf(await hub.afterPolls(id, 2), 'Ready')).toEqual(conditionOf(before, 'Ready'));
    relay.close();
  });

  it('raises no alarm when a connection breaks during a poll, unless it does so again and again', async () => {
    const relay = await Relay.to(etcd().endpoints[0]!);
    const addressMap = { [new URL(etcd().endpoints[0]!).host]: `127.0.0.1:${relay.port}` };
    const id = await importCluster({ endpoints: [etcd().endpoints[0]], addressMap });
    const before = await hub.until(id, 'Ready');
    // A status request is a gRPC message of no bytes, in an HTTP/2 data frame of five.
    const asksForStatus = (chunk: Buffer) => /^(..)*000005000[01].{8}0{10}/.test(chunk.toString('hex'));
    let cuts = 0;
    relay.tamper = (chunk, { to }) =>
      to === 'server' && asksForStatus(chunk) && (cuts += 1) === 1 ? 'cut' : undefined;
    await expect.poll(() => cuts).toBeGreaterThan(1);
    const after = await hub.afterPolls(id, 2);
    expect(conditionOf(after, 'Ready')).toEqual(conditionOf(before, 'Ready'));

    // The first status request on each connection is the greeting.
    const greeted = new Set<number>();
    relay.tamper = (chunk, { to }) => {
      if (to !== 'server' || !asksForStatus(chunk)) return undefined;
      if (greeted.has(relay.connectionsMade)) return 'cut';
      return void greeted.add(relay.connectionsMade);
    };
    const { status } = await hub.untilHealth(id, 'Degraded');
    expect(status.members.find(({ healthy }) => !healthy)?.error).toMatch(/the connection was lost/);
    relay.close();
  });

  it.each(['killed', 'frozen'])(
    'is Degraded with one member %s and Unavailable with two, each within two polls',
    async (how) => {
      const id = await importCluster({ endpoints: [etcd().endpoints[0]] });
      const leader = (await hub.until(id, 'Ready')).status.members.find(({ role }) => role === 'Leader')!;
      const [first, second] = etcd().members.toSorted(
        (a, b) => Number(b.name === leader.name) - Number(a.name === leader.name),
      );

      await (how === 'killed' ? first!.stop() : first!.freeze());
      const degraded = (await hub.afterPolls(id, 2)).status;
      expect(degraded).toMatchObject({ health: 'Degraded', faultTolerance: 0, memberSummary: '2/3' });
      expect(degraded.members.find(({ name }) => name === leader.name)).toMatchObject({
        healthy: false,
        error: expect.stringContaining('TCP failed'),
      });

      await (how === 'killed' ? second!.stop() : second!.freeze());
      expect((await hub.afterPolls(id, 2)).status.health).toBe('Unavailable');

      for (const member of [first!, second!]) await (how === 'killed' ? member.start() : member.thaw());
      await hub.untilHealth(id, 'Healthy');
      expect(await hub.reasons(id)).toEqual(expect.arrayContaining(['Degraded', 'Unavailable', 'Healthy']));
    },
  );

  it('notices a killed member from the dropped connection, without waiting for the next poll', async () => {
    const idle = await TestHub.start({ env: { ETCDHUB_POLL_INTERVAL: '1h' } });
    const victim = etcd().members[2]!;
    try {
      await idle.apply(
        clusterManifest('default/rarely', { provider: 'imported', connection: { endpoints: etcd().endpoints } }),
      );
      await idle.until('default/rarely', 'Ready');
      // The import's own changes bring early polls.
      let last: string | undefined;
      const isStill = async () => last === (last = (await idle.cluster('default/rarely')).status.observedAt);
      await expect.poll(isStill, { interval: 1500 }).toBe(true);
      await victim.stop();
      await idle.untilHealth('default/rarely', 'Degraded');
    } finally {
      await Promise.all([victim.start(), idle.stop()]);
    }
  });

  it('is Unknown when nobody answers, and keeps the members in view', async () => {
    const id = await importCluster({ endpoints: etcd().endpoints });
    await hub.until(id, 'Ready');
    for (const member of etcd().members) member.freeze();
    const { status } = await hub.untilHealth(id, 'Unknown');
    for (const member of etcd().members) member.thaw();
    expect(status.members.map(({ healthy }) => healthy)).toEqual([false, false, false]);
    await hub.untilHealth(id, 'Healthy');
  });

  it('serves a reading as Unknown once the hub that polls has stalled', async () => {
    const id = await importCluster({ endpoints: etcd().endpoints });
    await hub.until(id, 'Ready');
    const standby = await TestHub.start({ env: { ETCDHUB_DATABASE_URL: hub.databaseUrl } });
    await untilShared([hub, standby]);
    const [owner, other] = (await ownerFirst([hub, standby], (await hub.until(id, 'Ready')).metadata.uid!)) as [
      TestHub,
      TestHub,
    ];
    owner.process.child.kill('SIGSTOP');
    try {
      const stale = await other.until(id, 'Ready', { status: 'False', reason: 'ReadingStale' });
      expect(stale.status).toMatchObject({ health: 'Unknown', memberSummary: '?/3' });
      expect((await other.ok('get', '/clusters?health=Healthy&search=' + id)).items).toEqual([]);
    } finally {
      owner.process.child.kill('SIGCONT');
      await standby.stop();
    }
  });

  it('names the step that fails', async () => {
    const refused = await importCluster({ endpoints: [`http://127.0.0.1:${await closedPort()}`] });
    expect(await verdictOf(refused)).toMatch(/^Unknown TCPFailed .*TCP failed: .*ECONNREFUSED/);
    // A name with an empty label fails before any resolver is asked.
    expect(await verdictOf(await importCluster({ endpoints: ['http://no..name:2379'] }))).toMatch(
      /^Unknown AddressFailed/,
    );
    const notTls = await importCluster({ endpoints: [etcd().endpoints[0]!.replace('http', 'https')] });
    expect(await verdictOf(notTls)).toMatch(/^Unknown TLSFailed .*use http/);
    const noSecret = await importCluster({ endpoints: etcd().endpoints, secretRef: { name: 'missing' } });
    expect(await verdictOf(noSecret)).toMatch(/^Unknown LoginFailed .*Secret default\/missing does not exist/);
  });

  it('follows an edit to another cluster, and refuses to mix two', async () => {
    const other = await startLocalEtcd({ build: newestEtcd, size: 1 });
    const id = await importCluster({ endpoints: etcd().endpoints });
    await hub.until(id, 'Ready');
    await hub.patchSpec(id, { connection: { endpoints: other.endpoints } });
    expect((await hub.until(id, 'Ready')).status).toMatchObject({ memberSummary: '1/1', endpoints: other.endpoints });
    expect(await hub.reasons(id)).toContain('ClusterIdChanged');
    await hub.patchSpec(id, { connection: { endpoints: [...other.endpoints, ...etcd().endpoints] } });
    await hub.until(id, 'EtcdAvailable', { status: 'Unknown', message: expect.stringContaining('different clusters') });
    await other.stop();
  });
});

describe('mutual TLS, with members that advertise a name which does not resolve', () => {
  const etcd = useEtcd({ size: 3, tls: 'mutual', serverNames: ['etcd.internal'], advertiseHost: 'etcd.internal' });
  const files = () => ({ 'ca.crt': etcd().tls!.ca, 'tls.crt': etcd().tls!.cert, 'tls.key': etcd().tls!.key });
  const connection = () => ({
    endpoints: [etcd().endpoints[0]],
    addressMap: Object.fromEntries(
      etcd().endpoints.map((url) => [`etcd.internal:${new URL(url).port}`, new URL(url).host]),
    ),
  });

  it("verifies each member by its advertised name, under Kubernetes' keys or kstone's", async () => {
    const { ca, cert, key } = etcd().tls!;
    for (const secret of [files(), { 'ca.pem': ca, 'client.pem': cert, 'client-key.pem': key }]) {
      expect((await hub.until(await importCluster(connection(), secret), 'Ready')).status.memberSummary).toBe('3/3');
    }
  });

  it('names TLS, and the remedy, for each way that it can fail', async () => {
    const authority = await createAuthority('another');
    const stranger = await issueCertificate(authority, { commonName: 'stranger', hosts: [] });
    const cases: [object, Record<string, string | undefined> | undefined, RegExp][] = [
      [{}, { ...files(), 'ca.crt': authority.cert }, /not trusted/],
      [{}, undefined, /not trusted/],
      [{ serverName: 'other.internal' }, files(), /is for DNS:etcd\.internal, not for other\.internal/],
      [{ addressMap: {} }, files(), /not for 127\.0\.0\.1\. Set connection\.serverName/],
      [{}, { 'ca.crt': etcd().tls!.ca }, /client certificate/],
      [{}, { ...files(), 'tls.crt': stranger.cert, 'tls.key': stranger.key }, /client certificate/],
      [{}, { ...files(), 'tls.key': stranger.key }, /is not the key of tls\.crt/],
      [{}, { ...files(), 'ca.crt': 'not PEM' }, /ca\.crt in Secret .* is not valid/],
      [{ endpoints: [etcd().endpoints[0]!.replace('https', 'http')] }, undefined, /use https/],
    ];
    for (const [change, secret, remedy] of cases) {
      const verdict = await verdictOf(await importCluster({ ...connection(), ...change }, secret));
      expect(verdict).toMatch(/^Unknown TLSFailed /);
      expect(verdict).toMatch(remedy);
    }
  });
});

describe('a password login over TLS', () => {
  const etcd = useEtcd({ size: 1, tls: 'server', args: ['--bcrypt-cost=4'] });
  const login = (username?: string, password?: string) => ({ 'ca.crt': etcd().tls!.ca, username, password });

  beforeAll(async () => {
    for (const command of [
      'user add root:sesame',
      'user grant-role root root',
      'user add nobody:little',
      'auth enable',
    ]) {
      await etcd().etcdctl(command.split(' '));
    }
  });

  it('names the login when it is missing or wrong, and recovers when the Secret is corrected', async () => {
    const { endpoints } = etcd();
    expect(await verdictOf(await importCluster({ endpoints }, login()))).toMatch(
      /^Unknown LoginFailed .*requires a login/,
    );
    const id = await importCluster({ endpoints }, login('root', 'guess'));
    expect(await verdictOf(id)).toMatch(/^Unknown LoginFailed .*refused the username or password/);
    await hub.apply(secretManifest(id, login('root', 'sesame')));
    await hub.until(id, 'Ready');
    expect(JSON.stringify([await hub.cluster(id), await hub.events(id)]) + hub.process.output()).not.toMatch(
      /sesame|guess/,
    );
  });

  it('proves quorum with a user who may read no key', async () => {
    expect(await verdictOf(await importCluster({ endpoints: etcd().endpoints }, login('nobody', 'little')))).toMatch(
      /^Healthy/,
    );
  });

  it('logs in again when its token is revoked', async () => {
    const id = await importCluster({ endpoints: etcd().endpoints }, login('root', 'sesame'));
    await hub.until(id, 'Ready');
    for (const command of ['--user root:sesame auth disable', 'auth enable']) await etcd().etcdctl(command.split(' '));
    expect((await hub.afterPolls(id, 2)).status.health).toBe('Healthy');
  });
});

describe('a full database', () => {
  const etcd = useEtcd({ size: 1, args: ['--quota-backend-bytes=65536', '--backend-batch-limit=1'] });

  it('is Degraded, with the alarm on the member', async () => {
    await expect
      .poll(() =>
        etcd()
          .etcdctl(['put', unique('key'), 'x'.repeat(30_000)])
          .catch(String),
      )
      .toContain('space exceeded');
    const cluster = await hub.untilHealth(await importCluster({ endpoints: etcd().endpoints }), 'Degraded');
    expect(cluster.status.members[0]!.alarms).toEqual(['NOSPACE']);
    expect(conditionOf(cluster, 'Ready')).toMatchObject({ status: 'False', reason: 'Alarm' });
  });
});
