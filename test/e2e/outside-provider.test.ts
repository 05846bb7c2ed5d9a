import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { kubectl } from '../sandbox/index.js';
import { run } from '../sandbox/run.js';
import { CHECKOUT } from '../support/chart.js';
import { NO_LOGINS, spawnHub } from '../support/hub-process.js';
import { east, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { npm } from '../support/npm.js';
import { clusterManifest, TestHub, TOKEN } from '../support/test-hub.js';

const PACKAGE = 'etcdhub-provider-pocket';

describe.skipIf(noKubernetes)('a provider as a package of its own, beside a packed hub outside the checkout', () => {
  let project: string;
  let hub: TestHub;
  const program = () => join(project, 'node_modules/etcdhub/bin/etcdhub.js');
  const pack = async (folder: string) =>
    join(project, (await npm(folder, 'pack', '--pack-destination', project)).trim().split('\n').at(-1)!);
  const etcdhub = (args: string[], providers?: string) =>
    run(process.execPath, [program(), ...args], {
      env: { ...NO_LOGINS, ETCDHUB_SERVER: hub.process.url, ETCDHUB_TOKEN: TOKEN, ETCDHUB_PROVIDERS: providers },
    });

  beforeAll(async () => {
    project = await mkdtemp(join(tmpdir(), 'etcdhub-outside-'));
    await cp(join(CHECKOUT, 'provider-example'), join(project, 'pocket'), { recursive: true });
    await writeFile(join(project, 'package.json'), '{}');
    await npm(project, 'install', await pack(CHECKOUT));
    // This checks the example against the types that the package ships.
    await run(process.execPath, [join(CHECKOUT, 'node_modules/typescript/bin/tsc'), '-p', join(project, 'pocket')]);
    await npm(project, 'install', await pack(join(project, 'pocket')));
    hub = await TestHub.start({ args: [program(), 'serve'], env: { ETCDHUB_PROVIDERS: PACKAGE } });
  }, 400_000);
  afterAll(() => hub.stop().then(() => rm(project, { recursive: true })));

  it('passes the contract suite that the package exports, run as its author would', async () => {
    const env = {
      KUBECONFIG: east.kubeconfigPath,
      ETCD_VERSION: newestEtcd.version,
      PATH: [dirname(east.kubectl), process.env.PATH].join(delimiter),
    };
    const output = await run(process.execPath, ['--test', '--test-reporter=tap', 'test/contract.js'], {
      cwd: join(project, 'pocket'),
      env,
    });
    expect(output).toMatch(/# pass 7\n# fail 0\n/);
  });

  it('is listed with its options, and has them checked', async () => {
    expect(await etcdhub(['get', 'providers', '--output=wide'])).toMatch(
      /pocket +pockets\.pocket\.example\.com .*Upgrade.* lining/,
    );
    const spec = { provider: 'pocket', version: newestEtcd.version, providerOptions: { lining: 'wool' } };
    const { body } = await hub.request('post', '/apply', clusterManifest('default/db', spec)).expect(422);
    expect(body.errors).toMatchObject([{ path: 'spec.providerOptions.lining' }]);
  });

  it('appears in the CRDs and in convert', async () => {
    const [clusters] = parseAllDocuments(await etcdhub(['crds'], PACKAGE)).map((document) => document.toJS());
    const { provider, providerOptions } = clusters.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties;
    expect([provider.description, providerOptions.properties.lining.description]).toEqual([
      expect.stringContaining('pocket'),
      "pocket: The pocket's lining. Default: cotton.",
    ]);
    const file = join(project, 'pocket.json');
    const spec = { members: 3, release: '3.6.18', lining: 'silk' };
    await writeFile(
      file,
      JSON.stringify({ apiVersion: 'pocket.example.com/v1', kind: 'Pocket', metadata: { name: 'db' }, spec }),
    );
    expect(parse(await etcdhub(['convert', '-f', file], PACKAGE)).spec).toMatchObject({
      provider: 'pocket',
      size: 3,
      providerOptions: { lining: 'silk' },
    });
    await expect(etcdhub(['convert', '-f', file])).rejects.toThrow('ETCDHUB_PROVIDERS');
  });

  it("gets its custom resource granted on the hub's word, and Kubernetes' own only on that of its module", async () => {
    const granted = async (providers?: string) => {
      await etcdhub(
        ['context', 'add', 'east', '--kubeconfig', east.kubeconfigPath, '--account-name=outside'],
        providers,
      );
      const { rules } = JSON.parse(await kubectl(east, ['get', 'clusterrole', 'etcdhub-access:outside', '-o', 'json']));
      return ['pockets', 'limitranges'].filter((name) => rules.some(({ resources }: any) => resources.includes(name)));
    };
    expect([await granted(), await granted(PACKAGE)]).toEqual([['pockets'], ['pockets', 'limitranges']]);
  });

  it('keeps a hub from starting if it is missing, is no provider, comes twice, or has another copy of the hub', async () => {
    const start = (providers: string, hubProgram = program()) =>
      spawnHub({
        args: [hubProgram, 'serve'],
        env: { ETCDHUB_DATA_DIR: join(project, 'data'), ETCDHUB_PROVIDERS: providers },
      });
    const copy = join(project, 'pocket/dist/index.js');
    await expect(start('etcdhub-provider-purse')).rejects.toThrow(/purse: Cannot be loaded.*beside etcdhub/);
    await expect(start('yaml')).rejects.toThrow('yaml: Its default export must be');
    await expect(start(`${PACKAGE},${copy}`)).rejects.toThrow('There is a provider named pocket already');
    await expect(start(copy, join(CHECKOUT, 'bin/etcdhub.js'))).rejects.toThrow('another copy of etcdhub');
  });
});
