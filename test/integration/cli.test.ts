import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { createAuthority } from '../../src/providers/operator-kit/x509.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { makeToken } from '../support/access.js';
import { cleanEnvironment, PROGRAM, runCommand, startCommand } from '../support/hub-process.js';
import { newestEtcd } from '../support/kubernetes.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { clusterManifest, clusterPath, secretManifest, TestHub, TOKEN } from '../support/test-hub.js';

let hub: TestHub;
let etcd: LocalEtcd;
let folder: string;

async function file(name: string, content: string | Buffer): Promise<string> {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

const run = promisify(execFile);
const cli = (line: string) => hub.cli(line.split(' '));
const hubEnv = () => ({ ETCDHUB_SERVER: hub.process.url, ETCDHUB_TOKEN: TOKEN });

function importOf(id: string, labels: object = {}) {
  const spec = { provider: 'imported', connection: { endpoints: etcd.endpoints }, allowMaintenance: true };
  return clusterManifest(id, spec, { labels });
}

function watching(line: string) {
  const { child, result, ended } = startCommand(line.split(' '), { env: hubEnv() });
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  return result;
}

beforeAll(async () => {
  // On a port of its own, so that a watch finds it again after a restart.
  const env = { ETCDHUB_LISTEN: `127.0.0.1:${await closedPort()}` };
  [hub, etcd, folder] = await Promise.all([
    TestHub.start({ env }),
    startLocalEtcd({ build: newestEtcd, size: 1 }),
    mkdtemp(join(tmpdir(), 'etcdhub-cli-')),
  ]);
});
afterAll(() => Promise.all([hub.stop(), etcd.stop(), rm(folder, { recursive: true })]));

describe('a cluster', () => {
  it('goes through apply, wait, get, status and delete', async () => {
    await mkdir(join(folder, 'fleet'));
    const manifest = stringify(
      clusterManifest('shop/seen', { provider: 'imported', connection: { endpoints: etcd.endpoints } }),
    );
    await file(
      'fleet/cluster.yaml',
      Buffer.from(`\uFEFF# from PowerShell\n---\n${manifest}---\n`.replaceAll('\n', '\r\n'), 'utf16le'),
    );
    await file('fleet/secret.json', JSON.stringify(secretManifest('shop/extra', { password: 'x' })));
    await file('fleet/README.md', 'Not a manifest.');
    const fleet = join(folder, 'fleet');

    expect((await hub.cli(['apply', '-f', fleet])).stdout).toBe(
      'cluster shop/seen created\nsecret shop/extra created\n',
    );
    expect(await hub.cli(['wait', '-f', fleet])).toMatchObject({ code: 0, stdout: 'cluster shop/seen is ready\n' });
    expect((await hub.cli(['get'])).stdout).toMatch(
      /^NAMESPACE +NAME .*\nshop +seen +imported .* 1\/1 +Running +Healthy +- +\d+s ago\n$/,
    );
    expect(await hub.cli(['status', 'seen', '-n', 'shop'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^shop\/seen is Healthy and would not survive another failure[^]*Leader/),
    });

    expect((await hub.cli(['status', 'seen'])).stderr).toContain('Did you mean shop/seen?');
    expect((await hub.cli(['delete', '-f', fleet, '-n', 'other'])).stderr).toContain('--namespace says other');

    const printed = await hub.cli(['get', 'cluster', 'shop/seen', '-o', 'yaml']);
    expect((await hub.cli(['apply', '-f', '-'], printed.stdout)).stdout).toBe('cluster shop/seen unchanged\n');

    expect((await hub.cli(['delete', '-f', fleet])).stdout).toBe(
      'cluster shop/seen deleted; it keeps running\nsecret shop/extra deleted\n',
    );
    expect(await hub.cli(['get', 'shop/seen'])).toMatchObject({
      code: 1,
      stderr: 'There is no EtcdCluster shop/seen.\n',
    });
  });

  it('that is not healthy makes status and wait exit 3, with the cause', async () => {
    await hub.apply(
      clusterManifest('default/down', {
        provider: 'imported',
        connection: { endpoints: [`http://127.0.0.1:${await closedPort()}`] },
      }),
    );
    expect(await hub.cli(['wait', 'down', '--timeout', '2s'])).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/Timed out.*TCP failed/),
    });
    expect((await hub.cli(['status', 'down'])).code).toBe(3);
  });

  it('with a bad field is reported by file and line', async () => {
    const path = await file(
      'bad.yaml',
      stringify(clusterManifest('default/bad', { provider: 'imported', pasued: true })),
    );
    const stderr = `${path}:8: spec.pasued: Unknown field. Did you mean "paused"?\nNothing was applied.\n`;
    expect(await hub.cli(['apply', '-f', path])).toEqual({ code: 1, stdout: '', stderr });
  });
});

describe('a context', () => {
  it('is added from a file with relative paths and many contexts, labelled, and removed', async () => {
    const config = JSON.parse(
      kubeconfigFor(
        `https://127.0.0.1:${await closedPort()}`,
        { tokenFile: 'token' },
        { 'certificate-authority': 'ca.crt' },
      ),
    );
    config.contexts.push({ name: 'two', context: { cluster: 'broken' } });
    await file('token', 'a-token\n');
    await file('ca.crt', (await createAuthority('test')).cert);
    const path = await file('kubeconfig', stringify(config));

    expect(await hub.cli(['context', 'add', 'lab', '--kubeconfig', path])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('one, two'),
    });
    const added = await hub.cli(['context', 'add', 'lab', '--kubeconfig', path, '--context', 'one', '--label', 'a=1']);
    expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining('cannot reach it') });
    await hub.cli(['context', 'label', 'lab', 'b=2', 'a-']);
    expect((await hub.cli(['context', 'list'])).stdout).toMatch(/\nlab .* b=2 +not reachable/);
    await Promise.all(['c', 'd', 'e', 'f'].map((key) => hub.cli(['context', 'label', 'lab', `${key}=3`])));
    await Promise.all(['g', 'h'].map((key) => hub.ok('put', '/contexts/lab', { labelPatch: { [key]: '4', b: null } })));
    expect((await hub.ok('get', '/contexts/lab')).labels).toEqual({ c: '3', d: '3', e: '3', f: '3', g: '4', h: '4' });
    expect((await hub.cli(['context', 'label', 'lab', 'a=not valid'])).stderr).toMatch(/^labels\.a: A label value/);

    await hub.apply(
      clusterManifest('default/doomed', {
        provider: 'native',
        context: 'lab',
        version: '3.6.17',
        deletionPolicy: 'Delete',
      }),
    );
    expect(await hub.cli(['delete', 'doomed'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
    await hub.ok('patch', clusterPath('default/doomed'), { spec: { deletionPolicy: 'RetainData' } });
    expect(await cli('delete doomed')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/stops its etcd.*--yes/),
    });
    expect((await hub.cluster('default/doomed')).metadata.deletionTimestamp).toBeUndefined();
    expect((await hub.cli(['context', 'remove', 'lab'])).code).toBe(1);
    expect((await cli('context remove lab --force')).stderr).toMatch(/1 cluster \(default\/doomed\).*Add --yes/);
    expect((await hub.cli(['context', 'remove', 'lab', '--force', '--yes'])).stdout).toMatch(
      /left as they are[^]*default\/doomed/,
    );
  });
});

describe('a fleet', () => {
  beforeAll(async () => {
    await hub.apply(importOf('north/a', { tier: 'gold' }), importOf('north/b'), importOf('south/c', { tier: 'gold' }));
    await Promise.all(['north/a', 'north/b', 'south/c'].map((id) => hub.until(id, 'Ready')));
  });

  it('is listed by namespace and label, wide or by name', async () => {
    const [names, wide, secrets, waited] = await Promise.all([
      cli('get -n north -A -l tier=gold -o name'),
      cli('get cluster/north/a -o wide --no-headers'),
      cli('get secrets -A'),
      cli('wait -n north --all'),
    ]);
    expect(names.stdout).toBe('cluster/north/a\ncluster/south/c\n');
    expect(wide.stdout).toMatch(/^north +a +imported .* Healthy .* http:\S+ .* tier=gold\n$/);
    expect(secrets).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('-n NAMESPACE') });
    expect(waited.stdout).toBe('cluster north/a is ready\ncluster north/b is ready\n');
  });

  it('is changed by no dry run, and loses no history without --yes', async () => {
    const [deleted, backedUp, compacted, reclaimed] = await Promise.all([
      cli('delete -A -l tier=gold --dry-run=server'),
      cli('backup create north/a --name dry --dry-run'),
      cli('compact north/a'),
      cli('reclaim-space north/b'),
    ]);
    expect(deleted.stdout).toMatch(/^cluster north\/a deleted.* \(dry run\)\ncluster south\/c .*\(dry run\)\n$/);
    expect(backedUp.stdout).toBe('backup north/dry created (dry run)\n');
    for (const refused of [compacted, reclaimed])
      expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(/would:.*Add --yes/s) });
    for (const list of ['/backups', '/operations']) expect((await hub.ok('get', list)).items).toEqual([]);
    expect((await hub.cluster('north/a')).metadata.deletionTimestamp).toBeUndefined();

    expect((await cli('compact north/a --yes')).stdout).toContain('Compact of north/a completed');
    const [gold, others] = await Promise.all([cli('operation list -l tier=gold'), cli('operation list -l !tier')]);
    expect([gold.stdout, others.stdout]).toEqual([expect.stringMatching(/north\/a +Compact/), '']);
  });

  it('has events, by object, label and type', async () => {
    const [gold, one, last, warnings, absent] = await Promise.all([
      cli('events -l tier=gold -o json'),
      cli('get events north/b'),
      cli('events -n north --limit 1 --no-headers'),
      cli('events -n south --types warning'),
      cli('events backup north/a'),
    ]);
    const { items } = JSON.parse(gold.stdout) as { items: Record<string, string>[] };
    expect(new Set(items.map(({ kind, namespace, name }) => `${kind} ${namespace}/${name}`))).toEqual(
      new Set(['EtcdCluster north/a', 'EtcdCluster south/c']),
    );
    expect(one.stdout).toMatch(new RegExp(`^WHEN .*\\n.* ${(await hub.reasons('north/b'))[0]} `));
    expect([last.stdout, last.stderr]).toEqual([
      expect.stringMatching(/^.* cluster north\/[ab] .*\n$/),
      expect.stringContaining('raise --limit'),
    ]);
    expect(warnings.stdout).not.toContain('Normal');
    expect(absent).toMatchObject({ code: 1, stderr: 'There is no EtcdBackup north/a.\n' });
  });

  it('is watched through its filters, and across a restart of the hub', async () => {
    const clusters = watching('get -l tier=gold -w');
    const secrets = watching('get secrets -n west -w -o json --output-watch-events');
    const events = watching('events -n west -w');
    await expect.poll(() => clusters.stdout).toMatch(/^NAMESPACE .*\nnorth +a .*\nsouth +c /);
    await expect.poll(() => secrets.stderr + events.stderr).toMatch(/Watching.*Watching/s);
    await hub.apply(importOf('west/unlabelled'), importOf('south/c'), secretManifest('west/key', { a: 'b' }));
    await expect.poll(() => clusters.stdout).toMatch(/south +c .*\(no longer matches\)\n/);
    await expect.poll(() => events.stdout).toContain('cluster west/unlabelled');
    await expect.poll(() => secrets.stdout).toMatch(/^\{"type":"ADDED","object":.*"name":"key".*\}\n$/);

    await hub.stop();
    await expect.poll(() => clusters.stderr).toContain('Trying again');
    await hub.launch();
    await hub.apply(importOf('west/late', { tier: 'gold' }));
    await expect.poll(() => clusters.stdout).toMatch(/west +late /);
    await hub.request('delete', clusterPath('west/late')).expect(202);
    await expect.poll(() => clusters.stdout).toMatch(/west +late .*\(deleted\)\n/);
    expect(clusters.stdout.match(/NAMESPACE|unlabelled/g)).toEqual(['NAMESPACE']);
  });

  it('has its names completed in bash', async () => {
    const script = `etcdhub() { "${process.execPath}" "${PROGRAM}" "$@"; }
      eval "$(etcdhub completion bash)"
      offer() { COMP_LINE=$1 COMP_POINT=\${#1}; _etcdhub etcdhub "$2"; echo "\${COMPREPLY[*]}"; }
      offer 'etcdhub status nor' nor
      offer 'etcdhub compact -n north ' ''
      offer 'etcdhub get --namespace=so' so`;
    const { stdout } = await run('bash', ['-c', script], { env: { ...cleanEnvironment(), ...hubEnv() } });
    expect(stdout).toBe('north/a north/b\na b\nsouth\n');
  });

  it.for(['--server', '--token', '--namespace'])(
    'is not touched when %s is empty, as from an unset variable',
    async (flag) => {
      const refused = await hub.cli(['delete', '--all', '--yes', flag, '']);
      expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(`${flag} is empty`) });
    },
  );

  it('is not found well by a doctor whose filter matches nothing', async () => {
    expect(await cli('doctor --quiet -l teir=gold')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('No cluster matches'),
    });
  });

  it('is deleted in bulk only with --yes, and only in the namespace that is meant', async () => {
    const [unasked, elsewhere] = await Promise.all([cli('delete -n north --all'), cli('delete -l tier=gold --yes')]);
    expect(unasked).toMatchObject({ code: 1, stderr: expect.stringMatching(/north\/a.*north\/b.*2 objects.*--yes/s) });
    expect(elsewhere).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining('namespace default') });
    expect((await cli('delete -A -l tier=gold --yes')).stdout).toBe('cluster north/a deleted; it keeps running\n');
    expect((await hub.cluster('north/b')).metadata.deletionTimestamp).toBeUndefined();
  });
});

describe('a login', () => {
  it('is checked, kept private, used until it is revoked, and forgotten', async () => {
    const env = { ETCDHUB_CONFIG_DIR: join(folder, 'config'), ETCDHUB_DATA_DIR: folder };
    const { name, token } = await makeToken(hub, { role: 'viewer' });
    const login = (input: string) => runCommand(['login', hub.process.url], { env, input });
    expect(await login('wrong')).toMatchObject({ code: 1, stderr: 'The token is not valid.\n' });
    await expect(stat(env.ETCDHUB_CONFIG_DIR)).rejects.toThrow('ENOENT');
    expect((await login(`${token}\n`)).stdout).toContain(`as token:${name}`);
    expect((await stat(join(env.ETCDHUB_CONFIG_DIR, 'logins.json'))).mode & 0o777).toBe(0o600);

    const [saved, overridden, unasked] = await Promise.all([
      runCommand(['whoami'], { env }),
      runCommand(['whoami'], { env: { ...env, ETCDHUB_TOKEN: TOKEN } }),
      cli(`token revoke ${name}`),
    ]);
    expect([saved.stdout, overridden.stdout, unasked.stderr]).toEqual(
      [name, 'admin-token', 'Add --yes'].map((part) => expect.stringContaining(part)),
    );
    await hub.ok('delete', `/tokens/${name}`);
    expect((await runCommand(['get'], { env })).stderr).toContain('Run etcdhub login');
    expect((await runCommand(['logout'], { env })).code).toBe(0);
    expect(await readdir(env.ETCDHUB_CONFIG_DIR)).toEqual([]);
  });
});

describe('the program', () => {
  const packagesIn = (trace: string) => [...new Set(trace.match(/(?<=node_modules\/)(@[-\w]+\/)?[-\w]+/g))].sort();

  it('loads only a few small packages to get a list', async () => {
    const { code, stderr } = await runCommand(['get'], { env: { ...hubEnv(), NODE_DEBUG: 'esm' } });
    expect([code, packagesIn(stderr)]).toEqual([0, ['commander', 'env-paths', 'fastest-levenshtein']]);
  });

  it("is built with the descriptor of Kubernetes' protobuf", async () => {
    expect(await readdir(new URL('../../dist/src/features/keys/kubernetes/', import.meta.url))).toContain(
      'kubernetes.proto',
    );
  });

  it('loads no part of the server for any client command', async () => {
    const built = new URL('../../dist/src/cli/', import.meta.url);
    const files = (await readdir(built, { recursive: true })).filter((name) => /(?<!serve)\.js$/.test(name));
    const script = files.map((name) => `import '${new URL(name, built).href}';`).join('');
    const { stderr } = await run(process.execPath, ['--input-type=module', '--eval', script], {
      env: { NODE_DEBUG: 'esm' },
      maxBuffer: 2 ** 28,
    });
    expect(packagesIn(stderr)).toContain('diff');
    expect(packagesIn(stderr).filter((name) => /nestjs|typeorm|fastify|^pg/.test(name))).toEqual([]);
  });

  it("bootstraps no cluster from a backup of the same name in place of another namespace's", async () => {
    expect(await runCommand(['bootstrap', 'shop/orders', '--from', 'other/nightly'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("in the cluster's own namespace, shop"),
    });
  });

  it('prints the CRDs', async () => {
    const names = parseAllDocuments((await runCommand(['crds'])).stdout).map(
      (document) => document.toJS().metadata.name,
    );
    expect(names).toEqual(
      ['clusters', 'clustersets', 'backups', 'backupschedules', 'backuppolicies', 'restores', 'users'].map(
        (kind) => `etcd${kind}.etcdhub.dev`,
      ),
    );
  });

  it('names each setting that is wrong', async () => {
    const { code, stderr } = await runCommand(['serve', '--poll-interval', '10'], {
      env: { ETCDHUB_DATABASE_URL: 'postgres://127.0.0.1/x' },
    });
    expect([code, stderr.match(/^ETCDHUB_\w+/gm)]).toEqual([
      1,
      ['ETCDHUB_POLL_INTERVAL', 'ETCDHUB_ADMIN_TOKEN', 'ETCDHUB_ENCRYPTION_KEY'],
    ]);
  });

  it('says so when the hub is away or the token is wrong', async () => {
    const away = await runCommand(['get'], {
      env: { ETCDHUB_SERVER: `127.0.0.1:${await closedPort()}`, ETCDHUB_TOKEN: 'x' },
    });
    const refused = await runCommand(['get'], { env: { ETCDHUB_SERVER: hub.process.url, ETCDHUB_TOKEN: 'x' } });
    expect([away.stderr, refused.stderr]).toEqual([
      expect.stringMatching(/^Cannot reach the hub.*ECONNREFUSED/),
      'The token is not valid.\n',
    ]);
  });
});
