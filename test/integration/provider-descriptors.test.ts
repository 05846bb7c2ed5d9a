import type { V1PolicyRule } from '@kubernetes/client-node';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { runCommand, withProviderModule } from '../support/hub-process.js';
import { closedPort } from '../support/relay.js';
import { clusterManifest, clusterPath, eventually, secretManifest, TestHub } from '../support/test-hub.js';

async function printedRules(...flags: string[]): Promise<V1PolicyRule[]> {
  const { stdout } = await runCommand(['context', 'add', 'a', '--print-manifests', ...flags]);
  return parseAllDocuments(stdout).flatMap((document) => document.toJS().rules ?? []);
}

describe("the providers' rules", () => {
  it('let a watching account write nothing, and read no Secret', async () => {
    const rules = (await printedRules('--watch-only')).filter(({ resources }) => resources![0] !== 'pods/portforward');
    expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(['get', 'list']));
    expect(rules.flatMap(({ resources }) => resources)).not.toContain('secrets');
    expect(rules).toContainEqual({ apiGroups: ['operator.etcd.io'], resources: ['etcdclusters'], verbs: ['list'] });
  });

  it('reach roles only for an account that installs the operator', async () => {
    const reachRoles = (rules: V1PolicyRule[]) => rules.some(({ resources }) => resources!.includes('roles'));
    expect(reachRoles(await printedRules())).toBe(false);
    expect(reachRoles(await printedRules('--allow-install-operator'))).toBe(true);
  });

  it("do not grow by a built-in operator's resource", async () => {
    expect(await printedRules('--allow-resource', 'etcdclusters.etcd.tkestack.io')).toEqual(await printedRules());
  });
});

describe('the formats that providers give', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start({ args: withProviderModule('scripted-provider.ts') });
  });
  afterAll(() => hub.stop());

  it('point a foreign resource to convert, on every route that writes', async () => {
    const endpoints = [`http://127.0.0.1:${await closedPort()}`];
    await hub.apply(clusterManifest('default/db', { provider: 'imported', connection: { endpoints } }));
    const metadata = { name: 'db' };
    const official = { apiVersion: 'operator.etcd.io/v1alpha1', kind: 'EtcdCluster', metadata };
    for (const [method, path, manifest] of [
      ['post', '/apply', { apiVersion: 'scripted.example.com/v1', kind: 'Script', metadata }],
      ['put', clusterPath('default/db'), official],
      ['patch', clusterPath('default/db'), official],
    ] as const) {
      const { body } = await hub.request(method, path, manifest).expect(422);
      expect(body.detail).toContain('etcdhub convert');
    }
  });

  it.each(['scripted-ca.crt', 'ca.pem', 'etcd-client-ca.crt'])(
    "include the key %s of an import's Secret",
    async (key) => {
      const name = key.replace('.', '-');
      const connection = { endpoints: [`https://127.0.0.1:${await closedPort()}`], secretRef: { name } };
      await hub.apply(
        secretManifest(`default/${name}`, { [key]: 'not a certificate' }),
        clusterManifest(`default/${name}`, { provider: 'imported', connection }),
      );
      await eventually(async () => {
        const { conditions } = (await hub.cluster(`default/${name}`)).status;
        expect(JSON.stringify(conditions)).toContain('is not valid, unencrypted PEM');
      });
    },
  );
});
