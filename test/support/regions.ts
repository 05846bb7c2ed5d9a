import type { TestContext } from 'vitest';
import type { EtcdCluster } from '../../src/api/cluster.js';
import {
  cutOffCluster,
  powerOffCluster,
  startSandbox,
  type EtcdBuild,
  type KubeCluster,
  type Sandbox,
  type Undo,
} from '../sandbox/index.js';
import { Namespace, newestEtcd } from './kubernetes.js';
import { followEndpoints } from './moves.js';
import { Relay } from './relay.js';
import { clusterManifest, unique, type TestHub } from './test-hub.js';

export const REGIONS = ['east', 'west', 'north'] as const;
export type Region = (typeof REGIONS)[number];

export function spreadOf(sizes: Partial<Record<Region, number>>) {
  const spread = Object.entries(sizes).map(([context, size]) => ({ context, size }));
  return { spread, size: spread.reduce((sum, { size }) => sum + size, 0) };
}

export const ONE_IN_EACH = spreadOf({ east: 1, west: 1, north: 1 });

export function contextsOf({ status }: EtcdCluster): string[] {
  return status.members.map(({ context = status.placement.context! }) => context).sort();
}

/** Three Kubernetes clusters of their own, each with its API server behind a relay. */
export class Regions {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly ways: Map<string, { relay: Relay; kubeconfig: string }>,
  ) {}

  /** Only a cluster with zones has nodes that can lose their power. */
  static async start(zones: Partial<Record<Region, string[]>> = {}, builds: EtcdBuild[] = [newestEtcd]) {
    const sandbox = await startSandbox({ clusters: [...REGIONS], zones, etcdLines: builds.map(({ line }) => line) });
    const ways = sandbox.clusters.map(async (cluster) => [cluster.name, await Relay.toApiServer(cluster)] as const);
    return new Regions(sandbox, new Map(await Promise.all(ways)));
  }

  cluster(region: Region): KubeCluster {
    return this.sandbox.clusters.find(({ name }) => name === region)!;
  }

  workers(region: Region) {
    return this.sandbox.nodes[region]!;
  }

  async register(hub: TestHub): Promise<void> {
    for (const [name, { kubeconfig }] of this.ways) await hub.ok('put', `/contexts/${name}`, { kubeconfig });
  }

  /** The hub loses sight of the region, whose members go on. */
  hide(region: Region): Undo {
    const { relay } = this.ways.get(region)!;
    relay.cut();
    return () => Promise.resolve(relay.mend());
  }

  cutOff(region: Region): Promise<Undo> {
    return cutOffCluster(this.sandbox, this.cluster(region));
  }

  powerOff(region: Region): Promise<Undo> {
    return powerOffCluster(this.sandbox, this.cluster(region));
  }

  /** Declares a cluster `db` in a namespace of its own, and starts a writer and a watcher once it is Ready. */
  async declare(
    hub: TestHub,
    { onTestFinished }: Pick<TestContext, 'onTestFinished'>,
    spec: object,
    name = unique('test'),
  ) {
    const [id, places] = [`${name}/db`, this.namespaces(name)];
    const manifest = clusterManifest(id, {
      provider: 'native',
      version: newestEtcd.version,
      expose: { type: 'NodePort' },
      ...spec,
    });
    onTestFinished(async () => {
      await hub.delete(id, 'Orphan').catch(() => undefined);
      await Promise.all(Object.values(places).map((place) => place.remove()));
    });
    await hub.apply(manifest);
    const ready = (timeout = 300_000) => hub.until(id, 'Ready', { status: 'True' }, timeout);
    const created = await ready();
    const files = await places[created.status.placement.context as Region].secretValues('db-client-tls');
    const waysOf = ({ status }: EtcdCluster) => status.endpoints.map((endpoint) => ({ endpoint, files }));
    const client = followEndpoints(hub, id, waysOf(created), waysOf, { onTestFinished } as TestContext);
    const pods = async () =>
      (await Promise.all(REGIONS.map((one) => places[one].podIdentities('etcdhub.dev/peer')))).flat();
    return { id, manifest, places, ready, created, files, client, pods };
  }

  namespaces(name: string): Record<Region, Namespace> {
    return Object.fromEntries(REGIONS.map((one) => [one, new Namespace(this.cluster(one), name)])) as never;
  }

  async stop(): Promise<void> {
    for (const { relay } of this.ways.values()) relay.close();
    await this.sandbox.stop();
  }
}
