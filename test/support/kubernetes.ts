import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { inject } from 'vitest';
import { kubectl, type KubeCluster } from '../sandbox/index.js';
import { eventually, unique } from './test-hub.js';

export const noKubernetes = inject('kubeClusters').length === 0;
export const [east, west] = inject('kubeClusters') as [KubeCluster, KubeCluster];
export const newestEtcd = inject('etcdBuilds').at(-1)!;

const UPSTREAM_KSTONE_CRD = fileURLToPath(
  new URL('../../../shared/upstream/kstone-etcd-operator/etcd.tkestack.io_etcdclusters.yaml', import.meta.url),
);
export const KSTONE_RESOURCE = 'etcdclusters.etcd.tkestack.io';

/** One namespace of a sandbox cluster, through kubectl. */
export class Namespace {
  constructor(
    readonly cluster: KubeCluster,
    readonly name = unique('test'),
  ) {}

  async create(labels: Record<string, string> = {}): Promise<this> {
    await this.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: this.name, labels } });
    await eventually(() => this.kubectl('get', 'serviceaccount', 'default'));
    return this;
  }

  kubectl(...args: string[]): Promise<string> {
    return kubectl(this.cluster, ['--namespace', this.name, ...args]);
  }

  apply(...items: object[]): Promise<string> {
    const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    return kubectl(this.cluster, ['--namespace', this.name, 'apply', '-f', '-'], { input });
  }

  patch(object: string, patch: object, ...flags: string[]): Promise<string> {
    return this.kubectl('patch', object, '--type=merge', '-p', JSON.stringify(patch), ...flags);
  }

  /** `object` is `kind/name`. Nothing if it does not exist. */
  async get(object: string): Promise<any> {
    const text = await this.kubectl('get', object, '--ignore-not-found', '-o', 'json');
    return text.trim() ? JSON.parse(text) : undefined;
  }

  async list(kinds: string, ...flags: string[]): Promise<any[]> {
    return JSON.parse(await this.kubectl('get', kinds, '-o', 'json', ...flags)).items;
  }

  async names(kinds: string, ...flags: string[]): Promise<string[]> {
    return (await this.list(kinds, ...flags)).map(({ metadata }) => metadata.name).sort((a, b) => a.localeCompare(b));
  }

  async secretValues(name: string): Promise<Record<string, string>> {
    const entries = Object.entries<string>((await this.get(`secret/${name}`)).data);
    return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]));
  }

  async remove(): Promise<void> {
    await this.kubectl('delete', 'namespace', this.name, '--ignore-not-found', '--wait=false');
  }
}

export async function installCrd(cluster: KubeCluster, manifest: string, name: string): Promise<void> {
  await kubectl(cluster, ['apply', '--server-side', '-f', '-'], { input: manifest });
  await eventually(() => kubectl(cluster, ['get', name]));
}

/** Installs the operator's real CRD where it is at hand, and otherwise a small schema of our own. */
export async function installKstoneCrd(cluster: KubeCluster): Promise<void> {
  const real = existsSync(UPSTREAM_KSTONE_CRD);
  if (!real) console.warn("!!! kstone's own CRD was not found. Testing against a stand-in schema. !!!");
  const file = real ? UPSTREAM_KSTONE_CRD : new URL('kstone-stand-in-crd.yaml', import.meta.url);
  await installCrd(cluster, await readFile(file, 'utf8'), KSTONE_RESOURCE);
}
