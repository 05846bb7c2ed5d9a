import { readFile } from 'node:fs/promises';
import { inject } from 'vitest';
import { parse } from 'yaml';
import { kubectl, type KubeCluster } from '../sandbox/index.js';
import { eventually, unique } from './test-hub.js';

export const noKubernetes = inject('kubeClusters').length === 0;
export const [east, west] = (inject('kubeClusters')[Number(process.env.TEST_SLOT ?? 0)] ?? []) as [
  KubeCluster,
  KubeCluster,
];
export const newestEtcd = inject('etcdBuilds').at(-1)!;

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

  /** `object` is `kind/name`. Resolves to `undefined` if the object does not exist. */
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

  /** A pod's identity changes when the pod is replaced, or its container is restarted. */
  async podIdentities(selector: string): Promise<string[]> {
    return (await this.list('pods', '--selector', selector)).map(
      ({ metadata, status }) => `${metadata.name} ${metadata.uid} ${status.containerStatuses?.[0]?.containerID}`,
    );
  }

  async secretValues(name: string): Promise<Record<string, string>> {
    const entries = Object.entries<string>((await this.get(`secret/${name}`)).data);
    return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]));
  }

  /** A kubeconfig that may do only what `rules` allow, and only in this namespace. */
  async kubeconfigWith(rules: object[]): Promise<string> {
    await this.kubectl('create', 'serviceaccount', 'hub');
    await this.apply({ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role', metadata: { name: 'hub' }, rules });
    await this.kubectl('create', 'rolebinding', 'hub', '--role=hub', `--serviceaccount=${this.name}:hub`);
    const config = parse(await readFile(this.cluster.kubeconfigPath, 'utf8'));
    config.users[0].user = { token: (await this.kubectl('create', 'token', 'hub')).trim() };
    return JSON.stringify(config);
  }

  async remove(): Promise<void> {
    await this.kubectl('delete', 'namespace', this.name, '--ignore-not-found', '--wait=false');
  }
}
