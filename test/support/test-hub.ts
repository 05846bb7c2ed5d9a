import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import pg from 'pg';
import supertest from 'supertest';
import { expect, inject, vi } from 'vitest';
import type { ClusterEvent } from '../../src/api/cluster-status.js';
import type { EtcdCluster } from '../../src/api/cluster.js';
import type { Condition } from '../../src/api/conditions.js';
import type { AccessLevel } from '../../src/core/contract/descriptor.js';
import { TOOLBOX_IMAGE, type KubeCluster } from '../sandbox/index.js';
import { accountKubeconfig } from './hub-account.js';
import { runCommand, spawnHub, type HubProcess, type HubProcessOptions } from './hub-process.js';

export const TOKEN = 'a-token-for-the-tests';
export const POLL_INTERVAL_MS = 1000;

export function unique(prefix: string): string {
  return `${prefix}-${randomBytes(3).toString('hex')}`;
}

/** `id` is `namespace/name`. */
export function clusterManifest(id: string, spec: object, metadata: object = {}) {
  const [namespace, name] = id.split('/');
  return { apiVersion: 'etcdhub.dev/v1', kind: 'EtcdCluster', metadata: { name, namespace, ...metadata }, spec };
}

export function setManifest(id: string, spec: object) {
  return { ...clusterManifest(id, spec), kind: 'EtcdClusterSet' };
}

export function secretManifest(id: string, stringData: Record<string, string | undefined>) {
  const [namespace, name] = id.split('/');
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, stringData };
}

export function clusterPath(id: string): string {
  return `/namespaces/${id.replace('/', '/clusters/')}`;
}

export function conditionOf(cluster: { status: { conditions: Condition[] } }, type: string): Condition | undefined {
  return cluster.status.conditions.find((condition) => condition.type === type);
}

/** Repeats `check` until it stops throwing. A costly check waits longer, so as not to starve what it is waiting for. */
export async function eventually<T>(check: () => Promise<T> | T, timeout = 30_000): Promise<T> {
  const endsAt = Date.now() + timeout;
  for (;;) {
    const startedAt = Date.now();
    try {
      return await check();
    } catch (error) {
      if (Date.now() >= endsAt) throw error;
      await pause(Math.min(Math.max(100, 2 * (Date.now() - startedAt)), 1000));
    }
  }
}

export async function query<Row extends object>(url: string, sql: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  return client
    .query<Row>(sql)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

export async function createDatabase(): Promise<string> {
  const name = `test_${randomBytes(6).toString('hex')}`;
  await query(inject('postgresUrl'), `CREATE DATABASE ${name}`);
  return inject('postgresUrl').replace(/postgres$/, name);
}

/** The built hub as a process, on a database of its own, with a client for its API. */
export class TestHub {
  process!: HubProcess;

  private constructor(private readonly options: HubProcessOptions) {}

  static async start(options: Partial<HubProcessOptions> = {}): Promise<TestHub> {
    const env = {
      ETCDHUB_DATABASE_URL: options.env?.ETCDHUB_DATABASE_URL ?? (await createDatabase()),
      ETCDHUB_ADMIN_TOKEN: TOKEN,
      ETCDHUB_ENCRYPTION_KEY: 'an-encryption-key-for-the-tests',
      ETCDHUB_POLL_INTERVAL: `${POLL_INTERVAL_MS}ms`,
      ETCDHUB_HELPER_IMAGE: TOOLBOX_IMAGE,
      ETCDHUB_BACKUP_DIR: join(inject('scratchFolder'), unique('backups')),
      ...options.env,
    };
    const hub = new TestHub({ ...options, env });
    await hub.launch();
    return hub;
  }

  get databaseUrl(): string {
    return this.options.env.ETCDHUB_DATABASE_URL!;
  }

  /** The path of a `file://` object. */
  fileOf(url: string): string {
    return join(this.options.env.ETCDHUB_BACKUP_DIR!, url.replace('file://', ''));
  }

  async launch(): Promise<void> {
    this.process = await spawnHub(this.options);
  }

  /** Stops a hub that runs a release, and starts today's in its place. */
  async upgrade(): Promise<void> {
    expect(await this.stop()).toBe(0);
    this.options.args = undefined;
    await this.launch();
  }

  stop(signal?: NodeJS.Signals): Promise<number | null> {
    return this.process.stop(signal);
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal);
    await this.launch();
  }

  request(method: 'get' | 'post' | 'put' | 'patch' | 'delete', path: string, body?: object | string) {
    return supertest(this.process.url)[method](`/api/v1${path}`).auth(TOKEN, { type: 'bearer' }).send(body);
  }

  cli(args: string[], input?: string | Buffer) {
    return runCommand(args, { input, env: { ETCDHUB_SERVER: this.process.url, ETCDHUB_TOKEN: TOKEN } });
  }

  /** The body of a response that must succeed. */
  async ok(...request: Parameters<TestHub['request']>) {
    const response = await this.request(...request);
    if (!response.ok) throw new Error(`${request[0]} ${request[1]}: ${response.status} ${response.text}`);
    return response.body;
  }

  apply(...manifests: object[]) {
    return this.ok('post', '/apply', manifests);
  }

  /** Adds contexts with the role of `context add --service-account`, so that every test shows that it suffices. */
  addContexts(...clusters: KubeCluster[]): Promise<void> {
    return this.addContextsAs('manage', ...clusters);
  }

  async addContextsAs(level: AccessLevel, ...clusters: KubeCluster[]): Promise<void> {
    for (const cluster of clusters) {
      await this.ok('put', `/contexts/${cluster.name}`, { kubeconfig: await accountKubeconfig(cluster, level) });
    }
  }

  cluster(id: string): Promise<EtcdCluster> {
    return this.ok('get', clusterPath(id));
  }

  patchSpec(id: string, spec: object): Promise<EtcdCluster> {
    return this.ok('patch', clusterPath(id), { spec });
  }

  async events(id: string): Promise<ClusterEvent[]> {
    return (await this.ok('get', `${clusterPath(id)}/events?limit=1000`)).items;
  }

  async reasons(id: string): Promise<string[]> {
    return (await this.events(id)).map(({ reason }) => reason);
  }

  /** Waits for a condition to have the given fields, and returns the cluster as it then is. */
  until(
    id: string,
    type: string,
    wanted: Partial<Condition> = { status: 'True' },
    timeout = 90_000,
  ): Promise<EtcdCluster> {
    return eventually(async () => {
      const cluster = await this.cluster(id);
      const condition = conditionOf(cluster, type);
      expect(condition, JSON.stringify(condition)).toMatchObject(wanted);
      return cluster;
    }, timeout);
  }

  untilHealth(id: string, health: string): Promise<EtcdCluster> {
    return eventually(async () => {
      const cluster = await this.cluster(id);
      expect(cluster.status.health, conditionOf(cluster, 'EtcdAvailable')?.message).toBe(health);
      return cluster;
    });
  }

  /** The cluster after this many more polls have ended. Counting polls keeps a test's result free of timing. */
  async afterPolls(id: string, polls: number): Promise<EtcdCluster> {
    const since = new Date().toISOString();
    const seen = new Set<string>();
    return vi.waitFor(
      async () => {
        const cluster = await this.cluster(id);
        const { observedAt = '' } = cluster.status;
        if (observedAt > since) seen.add(observedAt);
        expect(seen.size).toBeGreaterThanOrEqual(polls);
        return cluster;
      },
      { timeout: 60_000, interval: 40 },
    );
  }

  async untilGone(id: string, timeout = 90_000): Promise<void> {
    await eventually(async () => {
      const { status, body } = await this.request('get', clusterPath(id));
      expect(status, JSON.stringify(body.status?.conditions)).toBe(404);
    }, timeout);
  }

  async delete(id: string, deletionPolicy?: string): Promise<void> {
    if (deletionPolicy) await this.patchSpec(id, { deletionPolicy });
    await this.request('delete', clusterPath(id)).expect(202);
    await this.untilGone(id);
  }
}
