import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import type { ClusterEvent } from '../../api/cluster-status.js';
import type { EtcdCluster } from '../../api/cluster.js';
import { findCondition } from '../../api/conditions.js';
import { API_VERSION } from '../../api/metadata.js';
import type { KubeObject } from '../../clients/kube/objects.js';
import { parseJson, type JsonObject } from '../../lib/json.js';
import { pause } from '../../lib/time.js';
import type { ContractSite } from './site.js';

/** What the contract must know about a provider. Every cluster here is named "db". */
export interface ContractSubject {
  /** Of a cluster with one member, without its context. */
  spec: JsonObject & { provider: string };
  /** A field that the provider must refuse: its path, and a spec that has it. */
  unsupported: [path: string, spec: JsonObject];
  /** Does what something other than the hub must do for etcd to run. A real operator needs none. */
  bringUp?(namespace: string): Promise<unknown>;
  /** Only a provider that creates clusters has this. */
  downstream?: {
    /** One object that the provider makes, as kubectl names it, such as `pockets.pocket.example.com/db`. */
    object: string;
    /** A hand-made object of that name, which differs from `spec` in its size or its version. */
    rival: JsonObject;
    /** A merge patch that changes a field which the provider sets, and that does no harm. */
    drift: JsonObject;
  };
  /** How long any one step may take. Default: 90 seconds. */
  timeoutMs?: number;
}

export type ListedObject = KubeObject & { spec?: JsonObject; data?: JsonObject; status?: JsonObject };

interface Discovered {
  provider?: string;
  source: string;
  knownAs?: string;
  manifest?: JsonObject;
}

const KINDS = ['services', 'secrets', 'configmaps', 'statefulsets', 'persistentvolumeclaims', 'pods'];

/** One cluster of a subject, in a namespace of its own. */
export class Trial {
  readonly namespace = `contract-${randomBytes(3).toString('hex')}`;
  readonly path = `/namespaces/${this.namespace}/clusters/db`;

  constructor(
    readonly site: ContractSite,
    readonly subject: ContractSubject,
  ) {}

  async open(): Promise<void> {
    await this.site.kubectl(['create', 'namespace', this.namespace]);
    await this.eventually(() => this.kubectl('get', 'serviceaccount', 'default'));
  }

  async close(): Promise<void> {
    if ((await this.request('GET', this.path)).ok) await this.delete('Orphan');
    await this.site.kubectl(['delete', 'namespace', this.namespace, '--wait=false']);
  }

  /** Repeats `check` until it stops throwing. */
  async eventually<T>(check: () => Promise<T>): Promise<T> {
    const endsAt = Date.now() + (this.subject.timeoutMs ?? 90_000);
    for (;;) {
      try {
        return await check();
      } catch (error) {
        if (Date.now() > endsAt) throw error;
        await pause(200);
      }
    }
  }

  kubectl(...args: string[]): Promise<string> {
    return this.site.kubectl(['--namespace', this.namespace, ...args]);
  }

  async get(object: string): Promise<ListedObject> {
    return JSON.parse(await this.kubectl('get', object, '--output=json')) as ListedObject;
  }

  async objects(): Promise<ListedObject[]> {
    const kinds = new Set([...KINDS, ...(this.subject.downstream?.object.split('/').slice(0, 1) ?? [])]);
    const listed = await this.kubectl('get', [...kinds].join(), '--output=json', '--show-managed-fields');
    const { items } = JSON.parse(listed) as { items: ListedObject[] };
    return items.filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt');
  }

  /** One line for each object, which changes if the object is made anew or is being deleted. */
  async inventory(kinds?: string[]): Promise<string[]> {
    const objects = (await this.objects()).filter(({ kind }) => kinds?.includes(kind) ?? true);
    return objects.map(
      ({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.uid} ${metadata.deletionTimestamp}`,
    );
  }

  request(method: string, path: string, body?: unknown): Promise<Response> {
    const headers = {
      authorization: `Bearer ${this.site.token}`,
      ...(body !== undefined && { 'content-type': 'application/json' }),
    };
    return fetch(`${this.site.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
  }

  async call<T>(method: string, path: string, body?: unknown): Promise<T> {
    const response = await this.request(method, path, body);
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${response.status} ${text}`);
    return parseJson(text) as T;
  }

  manifest(more: JsonObject = {}): JsonObject {
    const spec = { ...this.subject.spec, context: this.site.context, ...more };
    return { apiVersion: API_VERSION, kind: 'EtcdCluster', metadata: { name: 'db', namespace: this.namespace }, spec };
  }

  async apply(manifest = this.manifest()): Promise<void> {
    await this.call('POST', '/apply', manifest);
  }

  async events(): Promise<ClusterEvent[]> {
    return (await this.call<{ items: ClusterEvent[] }>('GET', `${this.path}/events?limit=1000`)).items;
  }

  async discover(): Promise<Discovered[]> {
    const path = `/contexts/${this.site.context}/discovery?targetNamespace=${this.namespace}`;
    return (await this.call<{ items: Discovered[] }>('GET', path)).items;
  }

  /** Waits for the condition to have one of these reasons. */
  until(type: 'Ready' | 'Synced', ...reasons: string[]): Promise<EtcdCluster> {
    return this.eventually(async () => {
      const cluster = await this.call<EtcdCluster>('GET', this.path);
      const { reason = '', message } = findCondition(cluster.status.conditions, type) ?? {};
      assert.ok(reasons.includes(reason), `${type} is ${reason}, and not ${reasons.join(' or ')}: ${message}`);
      return cluster;
    });
  }

  async afterPolls(polls: number): Promise<void> {
    const [since, seen] = [new Date().toISOString(), new Set<string>()];
    await this.eventually(async () => {
      const { observedAt = '' } = (await this.call<EtcdCluster>('GET', this.path)).status;
      if (observedAt > since) seen.add(observedAt);
      assert.ok(seen.size >= polls, 'The hub does not poll the cluster');
    });
  }

  async run(): Promise<EtcdCluster> {
    await this.apply();
    await this.subject.bringUp?.(this.namespace);
    return this.until('Ready', 'Ready');
  }

  async delete(deletionPolicy?: string): Promise<void> {
    if (deletionPolicy) await this.call('PATCH', this.path, { spec: { deletionPolicy } });
    await this.call('DELETE', this.path);
    await this.eventually(async () => {
      const response = await this.request('GET', this.path);
      assert.equal(response.status, 404, `The cluster has not gone: ${await response.text()}`);
    });
  }
}
