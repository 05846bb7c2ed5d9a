import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { run } from '../sandbox/run.js';
import { runCommand } from '../support/hub-process.js';
import { east, noKubernetes } from '../support/kubernetes.js';
import { closedPort, kubeconfigFor, Relay } from '../support/relay.js';
import { clusterPath, TestHub, TOKEN, unique } from '../support/test-hub.js';

let hub: TestHub;
let dark: string;
const folder = join(inject('scratchFolder'), unique('input'));

async function file(name: string, content: string | Buffer): Promise<string> {
  const path = join(folder, name);
  await mkdir(join(path, '..'), { recursive: true });
  await writeFile(path, content);
  return path;
}

const manifest = (name: string) => `apiVersion: etcdhub.dev/v1
kind: EtcdCluster
metadata:
  name: ${name}
spec:
  provider: native
  context: dark
  size: 3
  version: 3.6.17
`;
const asPowerShellSaves = (text: string) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');

beforeAll(async () => {
  dark = `https://127.0.0.1:${await closedPort()}`;
  hub = await TestHub.start();
  await hub.ok('put', '/contexts/dark', { kubeconfig: kubeconfigFor(dark) });
});
afterAll(() => hub.stop());

describe('manifests', () => {
  it('are read from a folder and standard input, as people have them', async () => {
    await hub.ok('post', '/apply', manifest('listed'));
    const served = await hub.ok('get', clusterPath('default/listed'));
    served.metadata.managedFields = [{ manager: 'kubectl', fieldsV1: { 'f:spec': { '.': {} } } }];
    await file('set/a.yaml', asPowerShellSaves(`# first\n---\n---\n${manifest('windows')}`));
    await file('set/b.yml', stringify({ apiVersion: 'v1', kind: 'List', metadata: {}, items: [served] }));
    await file('set/empty.yaml', '# nothing yet\n');
    await file('set/README.md', '{{');
    const { stdout } = await hub.cli(['apply', '-f', join(folder, 'set'), '-f', '-'], manifest('piped'));
    expect(stdout).toMatch(/windows created\n.*listed unchanged\n.*piped created\n$/);
  });

  it.each([
    ['size: 3', 'size: "3"', 18, 'Must be a number. Write it unquoted.'],
    ['size: 3', 'szie: 3', 18, 'Did you mean "size"?'],
    ['size: 3', 'size: 3\n  size: 5', 19, 'The key "size" appears twice'],
    ['size: 3', 'size: .inf', 18, 'Is not a finite number'],
    ['version: 3.6.17', 'version: 3.5', 19, 'with its patch level'],
  ])('with %j as %j are refused by document, line and cause', async (good, bad, line, cause) => {
    const text = `${manifest('sound')}---\n${manifest('faulty').replace(good, bad)}`;
    const { body } = await hub.request('post', '/apply', text);
    expect(body.errors).toMatchObject([{ document: 2, line, message: expect.stringContaining(cause) }]);
    const { code, stderr } = await hub.cli(['apply', '-f', '-'], text);
    expect([code, stderr.split(': ')[0]]).toEqual([1, `stdin:${line}`]);
    expect(stderr).toContain(cause);
  });

  it('of over 8 MiB are refused before they are read to their end', async () => {
    const { code, stderr } = await hub.cli(['apply', '-f', '/dev/zero']);
    expect([code, stderr]).toEqual([1, expect.stringContaining('/dev/zero: The input is over 8 MiB')]);
    const half = await file('half.yaml', `${'#'.repeat(5 * 2 ** 20)}\n`);
    expect((await hub.cli(['apply', '-f', half, '-f', '-'], Buffer.alloc(4 * 2 ** 20))).stderr).toContain(
      'stdin: The input is over 8 MiB',
    );
  });
});

describe('a kubeconfig', () => {
  const named = (name: string, ...more: Parameters<typeof kubeconfigFor>) =>
    stringify(JSON.parse(kubeconfigFor(...more).replaceAll('"one"', `"${name}"`)));

  it("is found among the files of $KUBECONFIG, and its paths start at that file's folder", async () => {
    await file('second/token', 'a-token\r\n');
    const paths = [
      join(folder, 'missing'),
      await file('first', named('other', dark)),
      await file('second/config', asPowerShellSaves(named('lab', `${dark}/lab`, { tokenFile: 'token' }))),
    ];
    const env = { KUBECONFIG: paths.join(delimiter), ETCDHUB_SERVER: hub.process.url, ETCDHUB_TOKEN: TOKEN };
    expect((await runCommand(['context', 'add', 'lab'], { env })).stdout).toContain(`registered: ${dark}/lab`);
    expect((await runCommand(['context', 'add', 'a', '--context', 'lap'], { env })).stderr).toContain('mean "lab"?');
  });

  it.skipIf(noKubernetes)('is merged as kubectl merges it, however its files are split and written', async () => {
    const entry = (noun: string, name: string, settings: string) =>
      `${noun}s:\n- name: ${name}\n  ${noun}: ${settings}\n`;
    await file('merged/users/token', 'of-the-second');
    const KUBECONFIG = [
      await file('merged/empty', ''),
      await file(
        'merged/context',
        `${entry('context', 'lab', '{cluster: c, user: u}')}users: null\n---\nkind: Config\n`,
      ),
      await file(
        'merged/users/config',
        entry('user', 'u', '{tokenFile: token}') + entry('context', 'lab', '{cluster: other}'),
      ),
      await file(
        'merged/twice',
        entry('cluster', 'c', '{server: lost}') +
          entry('cluster', 'c', `{server: ${dark}/kept, insecure-skip-tls-verify: yes}`),
      ),
      await file('merged/late', entry('cluster', 'c', '{server: late}') + entry('user', 'u', '{token: late}')),
    ].join(delimiter);
    const theirs = JSON.parse(
      await run(east.kubectl, ['config', 'view', '--minify', '--raw', '--context=lab', '-o', 'json'], {
        env: { KUBECONFIG },
      }),
    );
    const { stdout, stderr } = await runCommand(['context', 'add', 'lab', '--print-secret'], { env: { KUBECONFIG } });
    expect(stderr).toBe('');
    const ours = parse(atob(parse(stdout).data.kubeconfig));
    expect(ours.clusters[0].cluster).toEqual(theirs.clusters[0].cluster);
    expect([theirs.clusters[0].cluster.server, theirs.users[0].user, ours.users[0].user]).toEqual([
      `${dark}/kept`,
      { tokenFile: 'token' },
      { token: 'of-the-second' },
    ]);
  });

  it('with a proxy is used through it', async () => {
    const proxy = await Relay.to(dark);
    const text = named('a', dark, {}, { 'proxy-url': `http://127.0.0.1:${proxy.port}` });
    expect((await hub.cli(['context', 'add', 'proxied', '--kubeconfig', '-'], text)).code).toBe(0);
    expect(proxy.connectionsMade).toBeGreaterThan(0);
    await hub.ok('delete', '/contexts/proxied');
    proxy.close();
  });

  it('with a bad field is reported by file and line', async () => {
    const text = named('a', dark, { token: 1234 });
    const path = await file('bad', text);
    const line = text.split('\n').findIndex((one) => one.includes('token')) + 1;
    expect((await hub.cli(['context', 'add', 'a', '--kubeconfig', path])).stderr).toBe(
      `${path}:${line}: kubeconfig.user.token: Must be text. Put it in quotes.\n`,
    );
  });
});
