import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { run } from '../sandbox/run.js';
import { describeInAll } from '../support/breadth.js';
import { CHECKOUT } from '../support/chart.js';
import { NO_LOGINS, runCommand, spawnHub } from '../support/hub-process.js';
import { east, noKubernetes } from '../support/kubernetes.js';
import { npm } from '../support/npm.js';

let scratch: string;

async function tarball(): Promise<string> {
  return join(scratch, (await npm(CHECKOUT, 'pack', '--pack-destination', scratch)).trim().split('\n').at(-1)!);
}

/** A repository of the files as they are now, committed or not. */
async function gitUrl(): Promise<string> {
  const repository = join(scratch, 'repository');
  const listed = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: CHECKOUT });
  const files = listed.split('\0').filter((file) => file && existsSync(join(CHECKOUT, file)));
  await Promise.all(files.map((file) => cp(join(CHECKOUT, file), join(repository, file))));
  const settings = ['user.name=Test', 'user.email=test@example.invalid', 'commit.gpgSign=false'];
  for (const command of ['init', 'add --all', 'commit --message=All'])
    await run('git', [...settings.flatMap((one) => ['-c', one]), ...command.split(' ')], { cwd: repository });
  return `git+file://${repository}`;
}

describeInAll()('the package', () => {
  beforeAll(async () => {
    scratch = await mkdtemp(join(tmpdir(), 'etcdhub-package-'));
  });
  afterAll(() => rm(scratch, { recursive: true }));

  it.concurrent.for([
    { name: 'tarball', source: tarball },
    { name: 'git URL', source: gitUrl },
  ])('gives a working etcdhub from a $name', async ({ source }, { onTestFinished }) => {
    const project = join(scratch, `project-${source.name}`);
    await mkdir(project);
    await writeFile(join(project, 'package.json'), '{}');
    await npm(project, 'install', await source());

    const program = join(project, 'node_modules/.bin/etcdhub');
    const env = { ETCDHUB_DATA_DIR: join(project, 'data'), ETCDHUB_POSTGRES_BIN: 'packaged' };
    const hub = await spawnHub({ args: [program, 'serve'], env });
    onTestFinished(() => hub.stop().then(() => undefined));
    const etcdhub = (...args: string[]) =>
      run(program, args, {
        cwd: project,
        env: { ...env, ...NO_LOGINS, ETCDHUB_SERVER: hub.url, ETCDHUB_TOKEN: undefined },
      });

    expect(await readdir(join(project, 'node_modules/etcdhub'))).not.toContain('src');
    expect(await etcdhub('crds')).toBe((await runCommand(['crds'])).stdout);
    expect(JSON.parse(await etcdhub('get', 'clusters', '--output=json'))).toMatchObject({ items: [] });
    expect((await fetch(`${hub.url}/api/docs/swagger-ui-bundle.js`)).status).toBe(200);
    expect(await (await fetch(hub.url)).text()).toContain('./assets/');
    // The Kubernetes client crashes on Node 20 with the undici that it asks for.
    const loadClient = ['--input-type=module', '--eval', "await import('@kubernetes/client-node')"];
    await run(process.execPath, loadClient, { cwd: join(project, 'node_modules/etcdhub') });
    if (noKubernetes) return;
    await etcdhub('context', 'add', 'east', '--kubeconfig', east.kubeconfigPath);
    const { items } = JSON.parse(await etcdhub('context', 'list', '--output=json'));
    expect(items).toMatchObject([{ status: { reachable: true } }]);
  });
});
