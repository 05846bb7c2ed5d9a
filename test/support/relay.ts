import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import type { KubeCluster } from '../sandbox/index.js';
import { accountKubeconfig } from './hub-account.js';

/** A TCP relay on loopback, for counting connections and injecting network faults. */
export class Relay {
  connectionsMade = 0;
  acceptDelayMs = 0;
  /** Sees each chunk before it is passed on, and may change it. `bytes` is the connection's total in that direction. */
  tamper?: (chunk: Buffer, flow: { to: 'server' | 'client'; bytes: number }) => 'cut' | 'stall' | void;
  private readonly pairs = new Set<[Socket, Socket]>();
  private refusing = false;
  private readonly server = createServer((near) => {
    if (this.acceptDelayMs === 0) return this.accept(near);
    setTimeout(() => this.accept(near), this.acceptDelayMs);
    near.on('error', () => undefined);
  });

  private constructor(private target: URL) {}

  static async to(url: string): Promise<Relay> {
    const relay = new Relay(new URL(url));
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    return relay;
  }

  /** Puts a relay in the way of a kubeconfig's cluster entry, which it changes. */
  static async before(entry: { server: string }): Promise<Relay> {
    const relay = await Relay.to(entry.server);
    Object.assign(entry, { server: `https://127.0.0.1:${relay.port}`, 'tls-server-name': 'kubernetes.default.svc' });
    return relay;
  }

  /** A relay to a cluster's API server, and a kubeconfig of the hub's ServiceAccount that goes through it. */
  static async toApiServer(cluster: KubeCluster): Promise<{ relay: Relay; kubeconfig: string }> {
    const config = JSON.parse(await accountKubeconfig(cluster));
    const relay = await Relay.before(config.clusters[0].cluster);
    return { relay, kubeconfig: JSON.stringify(config) };
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** The open connections stay open and carry nothing more. New ones work. */
  dropSilently(): void {
    for (const [near, far] of this.pairs) {
      near.unpipe(far).resume();
      far.unpipe(near).resume();
    }
  }

  /** Ends every connection, and each new one until `mend`. */
  cut(): void {
    this.refusing = true;
    for (const socket of [...this.pairs].flat()) socket.destroy();
  }

  mend(): void {
    this.refusing = false;
  }

  /** Ends every connection, and leads new ones to another server. */
  redirect(url: string): void {
    this.cut();
    this.target = new URL(url);
    this.mend();
  }

  close(): void {
    this.cut();
    this.server.close();
  }

  private watch(from: Socket, onward: Socket, to: 'server' | 'client'): void {
    let bytes = 0;
    from.on('data', (chunk: Buffer) => {
      const fault = this.tamper?.(chunk, { to, bytes: (bytes += chunk.length) });
      if (fault === 'cut') [from, onward].forEach((socket) => socket.destroy());
      if (fault === 'stall') from.unpipe(onward).resume();
    });
  }

  private accept(near: Socket): void {
    if (this.refusing) return void near.destroy();
    this.connectionsMade += 1;
    const far = connect(Number(this.target.port), this.target.hostname);
    const pair: [Socket, Socket] = [near, far];
    this.pairs.add(pair);
    this.watch(near, far, 'server');
    this.watch(far, near, 'client');
    near.pipe(far).pipe(near);
    for (const socket of pair) socket.setNoDelay().on('error', () => pair.forEach((one) => one.destroy()));
    near.on('close', () => {
      this.pairs.delete(pair);
      far.destroy();
    });
  }
}

/** A loopback address where nothing listens. */
export async function closedPort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export function kubeconfigFor(
  server: string,
  user: object = { token: 'a-kubeconfig-token' },
  cluster: object = {},
): string {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'one',
    contexts: [{ name: 'one', context: { cluster: 'one', user: 'one' } }],
    clusters: [{ name: 'one', cluster: { server, ...cluster } }],
    users: [{ name: 'one', user }],
  });
}
