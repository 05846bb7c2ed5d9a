import { randomBytes } from 'node:crypto';
import { connect } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { IRequestOp } from 'etcd3';
import { Channel } from '../../../src/clients/etcd/channel.js';
import { Deadline } from '../../../src/lib/time.js';
import type { LocalEtcd } from '../../sandbox/index.js';
import { numbersBelow } from './figures.js';

const NOISE = randomBytes(2 ** 20);

export function putOf(key: number, bytes: number): IRequestOp {
  const start = Math.floor(Math.random() * (NOISE.length - bytes));
  return { request_put: { key: Buffer.from(`/bench/objects/${key}`), value: NOISE.subarray(start, start + bytes) } };
}

/** Writes over bare HTTP/2, so that the client takes little of the cores that it shares with etcd. */
export class Writer {
  private readonly channel: Channel;

  constructor({ endpoints, tls }: LocalEtcd) {
    const { port, protocol } = new URL(endpoints[0]!);
    const address = { host: '127.0.0.1', port: Number(port) };
    const socket = tls ? connectTls({ ...address, ...tls, ALPNProtocols: ['h2'] }) : connect(address);
    this.channel = new Channel(socket.setNoDelay(), `${protocol}//etcd`);
  }

  /** Resolves to the revision. */
  async write(...success: IRequestOp[]): Promise<number> {
    return Number((await this.channel.call('KV/Txn', { success }, { deadline: new Deadline(60_000) })).header.revision);
  }

  /** Keeps this many writes in flight for as long as `next` gives one. Resolves to the last revision. */
  async flood(inFlight: number, next: () => IRequestOp[] | undefined): Promise<number> {
    const lane = async () => {
      let revision = 0;
      for (let requests = next(); requests; requests = next()) revision = await this.write(...requests);
      return revision;
    };
    return Math.max(...(await Promise.all(numbersBelow(inFlight).map(lane))));
  }

  async databaseBytes(): Promise<number> {
    return Number((await this.channel.call('Maintenance/Status', {}, { deadline: new Deadline(60_000) })).dbSize);
  }

  close(): void {
    this.channel.close();
  }
}
