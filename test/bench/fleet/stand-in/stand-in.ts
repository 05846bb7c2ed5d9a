import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createAuthority } from '../../../sandbox/certificates.js';
import type { ClientTls } from '../../../sandbox/local/tls.js';
import { clusterOf, secretOf, type BenchHub } from '../bench-hub.js';

export type Route = 'direct' | 'tunnelled';
export type Order = { hang: string[] } | { breakShare: number };

export interface Setting {
  tls: ClientTls;
  version: string;
  metrics: string;
}

/** Any number of stand-ins for three-member clusters and their contexts, in a process of their own. */
export class StandIn {
  private constructor(
    private readonly child: ChildProcess,
    readonly issue: (name: string) => Promise<ClientTls>,
    readonly clientUrls: string[],
    private readonly apiUrl: string,
    readonly contexts: string[],
  ) {}

  static async start(imitated: Omit<Setting, 'tls'>, contexts: number): Promise<StandIn> {
    const authority = await createAuthority('stand-in CA');
    const issue = async (name: string, hosts?: string[]) => ({
      ca: authority.cert,
      ...(await authority.issue(name, hosts)),
    });
    const child = fork(new URL('main.ts', import.meta.url));
    await once(child, 'message');
    child.send({ ...imitated, tls: await issue('stand-in', ['*.stand-in.test', '127.0.0.1']) });
    const [{ clientUrls, apiUrl }] = await once(child, 'message');
    const names = Array.from({ length: contexts }, (_, index) => `site-${index}`);
    return new StandIn(child, issue, clientUrls, apiUrl, names);
  }

  get pid(): number {
    return this.child.pid!;
  }

  contextOf(number: number): string {
    return this.contexts[number % this.contexts.length]!;
  }

  async addContextsTo(hub: BenchHub): Promise<void> {
    const authority = btoa((await this.issue('hub')).ca);
    for (const name of this.contexts) {
      const kubeconfig = JSON.stringify({
        clusters: [{ name, cluster: { server: `${this.apiUrl}/${name}`, 'certificate-authority-data': authority } }],
        users: [{ name, user: { token: 'stand-in' } }],
        contexts: [{ name, context: { cluster: name, user: name } }],
        'current-context': name,
      });
      await hub.call('PUT', `/contexts/${name}`, { kubeconfig });
    }
  }

  /** Imports the clusters `db-NUMBER`, each with its own client certificate. Resolves to the time of the request. */
  async importInto(hub: BenchHub, numbers: number[], routeOf: (number: number) => Route): Promise<number> {
    const secretFor = async (number: number) => secretOf(`db-${number}`, await this.issue(`db-${number}`));
    await hub.apply(await Promise.all(numbers.map(secretFor)));
    const askedAt = performance.now();
    await hub.apply(numbers.map((number) => this.manifestOf(number, routeOf(number))));
    return askedAt;
  }

  private manifestOf(number: number, route: Route): object {
    const name = `db-${number}`;
    const way = route === 'direct' ? { endpoints: this.clientUrls } : { pods: { selector: `cluster=${name}` } };
    const connection = { ...way, serverName: `${name}.stand-in.test`, secretRef: { name } };
    return clusterOf(name, { provider: 'imported', context: this.contextOf(number), connection });
  }

  /** These clusters and contexts keep their connections and accept new ones, and answer nothing. The others answer. */
  hang(names: string[]): void {
    this.child.send({ hang: names } satisfies Order);
  }

  breakConnections(share: number): void {
    this.child.send({ breakShare: share } satisfies Order);
  }

  async stop(): Promise<void> {
    this.child.kill();
    if (this.child.exitCode === null) await once(this.child, 'exit');
  }
}
