import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import pg from 'pg';
import { TOOLBOX_IMAGE, type KubeCluster, type LocalEtcd } from '../../sandbox/index.js';
import type { ClientTls } from '../../sandbox/local/tls.js';
import { waitFor } from '../../sandbox/wait.js';
import { spawnHub, type HubProcess } from '../../support/hub-process.js';
import type { Rig } from './rig.js';

export function clusterOf(name: string, spec: object, namespace = 'default'): object {
  return { apiVersion: 'etcdhub.dev/v1', kind: 'EtcdCluster', metadata: { name, namespace }, spec };
}

export function secretOf(name: string, { ca, cert, key }: ClientTls): object {
  const stringData = { 'ca.crt': ca, 'tls.crt': cert, 'tls.key': key };
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData };
}

/** The built hub as a process, with its API and its database. It stops when the part of the benchmark ends. */
export class BenchHub {
  process!: HubProcess;
  readonly database: pg.Pool;

  private constructor(
    private readonly rig: Rig,
    readonly env: Record<string, string>,
  ) {
    this.database = new pg.Pool({ connectionString: env.ETCDHUB_DATABASE_URL }).on('error', () => undefined);
  }

  /** Starts a hub on a new database, unless `env` is that of another hub. */
  static async start(rig: Rig, env: Record<string, string> = {}): Promise<BenchHub> {
    const hub = new BenchHub(rig, {
      ETCDHUB_DATABASE_URL: env.ETCDHUB_DATABASE_URL ?? (await rig.createDatabase()),
      ETCDHUB_ADMIN_TOKEN: randomBytes(16).toString('hex'),
      ETCDHUB_ENCRYPTION_KEY: randomBytes(16).toString('hex'),
      ETCDHUB_HELPER_IMAGE: TOOLBOX_IMAGE,
      ETCDHUB_BACKUP_DIR: join(rig.folder, 'backups'),
      ETCDHUB_POLL_INTERVAL: `${rig.scale.pollMs}ms`,
      ...env,
    });
    rig.defer(() => hub.database.end());
    rig.defer(async () => hub.process?.stop());
    await hub.launch();
    return hub;
  }

  get pid(): number {
    return this.process.child.pid!;
  }

  get headers(): Record<string, string> {
    return { authorization: `Bearer ${this.env.ETCDHUB_ADMIN_TOKEN}` };
  }

  /** Resolves when the hub says that it is ready. */
  async launch(): Promise<void> {
    this.process = await spawnHub({ env: this.env });
    await waitFor('the hub', async () => (await fetch(`${this.process.url}/readyz`)).ok, { intervalMs: 20 });
  }

  async call(method: string, path: string, body?: object): Promise<any> {
    const request = { method, headers: this.headers, body: JSON.stringify(body) };
    const response = await fetch(`${this.process.url}/api/v1${path}`, request);
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.json();
  }

  apply(manifests: object[]): Promise<unknown> {
    return this.call('POST', '/apply', manifests);
  }

  async importEtcd(name: string, { endpoints, tls }: LocalEtcd): Promise<void> {
    const connection = { endpoints, secretRef: { name } };
    await this.apply([secretOf(name, tls!), clusterOf(name, { provider: 'imported', connection })]);
  }

  async addContext(name: string, { kubeconfigPath }: KubeCluster): Promise<void> {
    await this.call('PUT', `/contexts/${name}`, { kubeconfig: await readFile(kubeconfigPath, 'utf8') });
  }

  /** The first column of each row. */
  async column<Value = number>(sql: string, values: unknown[] = []): Promise<Value[]> {
    return (await this.database.query<[Value]>({ text: sql, values, rowMode: 'array' })).rows.map(([value]) => value);
  }

  async count(from: string, values?: unknown[]): Promise<number> {
    return (await this.column(`SELECT count(*)::int FROM ${from}`, values))[0]!;
  }

  /** Counts the events that said a cluster was not healthy. */
  countAlarms(since = new Date(0), leftOut: string[] = []): Promise<number> {
    const alarms = `events JOIN clusters ON uid = subject_uid
      WHERE reason IN ('Degraded', 'Unavailable', 'HealthUnknown') AND time > $1 AND name <> ALL ($2)`;
    return this.count(alarms, [since, leftOut]);
  }

  /** The most clusters that were Unknown at one time because of a stale reading. Staleness makes no event. */
  async mostStaleDuring(work: Promise<unknown>): Promise<number> {
    let most = 0;
    do most = Math.max(most, await this.count('readings WHERE stale_at < now()'));
    while (await Promise.race([work.then(() => false), pause(1000, true)]));
    return most;
  }

  /** Scrapes the hub once. The returned function gives the value of a series. */
  async scrape(): Promise<(series: string) => number> {
    const text = await (await fetch(`${this.process.url}/metrics`, { headers: this.headers })).text();
    return (series) => parseFloat(text.slice(text.indexOf(`\n${series} `) + series.length + 2).slice(0, 40));
  }

  untilHealthy(clusters: number, since = new Date(0)): Promise<void> {
    const isDone = async () =>
      (await this.count("readings WHERE health = 'Healthy' AND observed_at > $1", [since])) >= clusters;
    return waitFor(`${clusters} healthy clusters`, isDone, {
      timeoutMs: 900_000,
      intervalMs: Math.max(100, clusters / 3),
    });
  }

  /** Reads the hub's CPU time from the system, since a scrape of a large fleet is work itself. */
  untilIdle(): Promise<void> {
    const isIdle = async () => {
      const before = this.cpuMs().hub;
      await pause(500);
      return this.cpuMs().hub - before < 150;
    };
    return waitFor('the hub to be idle', isIdle, { timeoutMs: 300_000 });
  }

  /** Waits until the cluster's status, as the API shows it, satisfies `holds`. */
  untilStatus(name: string, holds: (status: any) => boolean): Promise<void> {
    const isDone = async () => holds((await this.call('GET', `/namespaces/default/clusters/${name}`)).status);
    return waitFor(`${name} to have ${String(holds)}`, isDone, { intervalMs: 25 });
  }

  /** The CPU time that the hub and Postgres have used so far. */
  cpuMs(): { hub: number; postgres: number } {
    return this.rig.cpuMsOf(this.pid);
  }
}
