import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { fetch, Agent } from 'undici';
import {
  availableEtcdLines,
  ensureEtcd,
  startLocalEtcd,
  startSandbox,
  type EtcdBuild,
  type KubeCluster,
  type LocalEtcd,
  type LocalEtcdOptions,
} from '../../sandbox/index.js';
import { Teardown } from '../../sandbox/teardown.js';
import { startPostgres } from '../../support/global-setup.js';
import { numbersBelow } from './figures.js';
import type { Scale } from './scales.js';
import { StandIn } from './stand-in/stand-in.js';
import { cpuMsOf, cpuMsOfFamily } from './usage.js';

/** Starts what the parts of the benchmark need, and stops it when each ends, so that none burdens the next. */
export class Rig {
  private teardown = new Teardown();
  private realMetrics?: string;

  private constructor(
    readonly scale: Scale,
    readonly build: EtcdBuild,
    private readonly postgres: Awaited<ReturnType<typeof startPostgres>>,
    private readonly postgresPid: number,
  ) {}

  static async start(scale: Scale): Promise<Rig> {
    const build = await ensureEtcd((await availableEtcdLines()).at(-1)!);
    const postgres = await startPostgres();
    const pid = parseInt(await readFile(join(postgres.folder, 'postgres/data/postmaster.pid'), 'utf8'));
    return new Rig(scale, build, postgres, pid);
  }

  get folder(): string {
    return this.postgres.folder;
  }

  stop(): Promise<void> {
    return this.postgres.stop();
  }

  defer(step: () => Promise<unknown>): void {
    this.teardown.add(step);
  }

  /** Stops whatever `work` has started. */
  async scoped<T>(work: () => Promise<T>): Promise<T> {
    const outer = this.teardown;
    this.teardown = new Teardown();
    try {
      return await work();
    } finally {
      await this.teardown.run();
      this.teardown = outer;
    }
  }

  cpuMsOf(hubPid: number): { hub: number; postgres: number } {
    return { hub: cpuMsOf(hubPid), postgres: cpuMsOfFamily(this.postgresPid) };
  }

  async createDatabase(): Promise<string> {
    const name = `bench_${randomBytes(6).toString('hex')}`;
    await this.administer(`CREATE DATABASE ${name}`);
    this.defer(() => this.administer(`DROP DATABASE ${name} WITH (FORCE)`));
    return this.postgres.url.replace(/postgres$/, name);
  }

  /** Starts a real etcd on loopback, with mutual TLS. */
  async startEtcd(options: Partial<LocalEtcdOptions> = {}): Promise<LocalEtcd> {
    const etcd = await startLocalEtcd({ build: this.build, size: 3, tls: 'mutual', ...options });
    this.defer(() => etcd.stop());
    return etcd;
  }

  async startKubernetes(count: number): Promise<KubeCluster[]> {
    const clusters = numbersBelow(count).map((index) => `kube-${index}`);
    const sandbox = await startSandbox({ clusters, etcdLines: [this.build.line] });
    this.defer(() => sandbox.stop());
    return sandbox.clusters;
  }

  async startStandIn(contexts: number): Promise<StandIn> {
    this.realMetrics ??= await this.scoped(async () => metricsOf(await this.startEtcd()));
    const standIn = await StandIn.start({ version: this.build.version, metrics: this.realMetrics }, contexts);
    this.defer(() => standIn.stop());
    return standIn;
  }

  private async administer(sql: string): Promise<void> {
    const client = new pg.Client(this.postgres.url);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  }
}

async function metricsOf(etcd: LocalEtcd): Promise<string> {
  await etcd.etcdctl(['put', 'key', 'value']);
  const dispatcher = new Agent({ connect: etcd.tls });
  const text = await (await fetch(`${etcd.endpoints[0]}/metrics`, { dispatcher })).text();
  await dispatcher.close();
  return text;
}
