import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { createAuthority } from '../../src/providers/common/x509.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { runCommand } from '../support/hub-process.js';
import { newestEtcd } from '../support/kubernetes.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { clusterManifest, secretManifest, TestHub } from '../support/test-hub.js';

let hub: TestHub;
let etcd: LocalEtcd;
let folder: string;

async function file(name: string, content: string | Buffer): Promise<string> {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

beforeAll(async () => {
  [hub, etcd, folder] = await Promise.all([
    TestHub.start(),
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

    await hub.apply(
      clusterManifest('default/doomed', {
        provider: 'native',
        context: 'lab',
        version: '3.6.17',
        deletionPolicy: 'Delete',
      }),
    );
    expect(await hub.cli(['delete', 'doomed'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
    expect((await hub.cluster('default/doomed')).metadata.deletionTimestamp).toBeUndefined();
    expect((await hub.cli(['context', 'remove', 'lab'])).code).toBe(1);
    expect((await hub.cli(['context', 'remove', 'lab', '--force'])).stdout).toMatch(
      /left as they are[^]*default\/doomed/,
    );
  });
});

describe('the program', () => {
  it('prints the CRDs', async () => {
    const names = parseAllDocuments((await runCommand(['crds'])).stdout).map(
      (document) => document.toJS().metadata.name,
    );
    expect(names).toEqual(
      ['clusters', 'clustersets', 'backups', 'backupschedules', 'restores'].map((kind) => `etcd${kind}.etcdhub.dev`),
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
