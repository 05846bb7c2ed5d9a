import { once } from 'node:events';
import { connect, type ClientHttp2Session } from 'node:http2';
import { setTimeout as pause } from 'node:timers/promises';
import { createSecureContext } from 'node:tls';
import { methodOf, type EtcdCalls } from '../../../src/clients/etcd/protocol.js';
import type { LocalEtcd } from '../../sandbox/index.js';
import { numbersBelow } from './figures.js';
import type { StandIn } from './stand-in/stand-in.js';
import { cpuMsOfEndedChildren } from './usage.js';

/** The CPU time that etcdctl itself uses for one status check of a real cluster. */
export async function etcdctlCpuMs(etcd: LocalEtcd, runs: number): Promise<number> {
  const before = cpuMsOfEndedChildren(process.pid);
  for (let run = 0; run < runs; run += 1) await etcd.etcdctl(['endpoint', 'status', '--cluster']);
  return (cpuMsOfEndedChildren(process.pid) - before) / runs;
}

async function call(session: ClientHttp2Session, name: keyof EtcdCalls, request: object = {}): Promise<object> {
  const method = methodOf(name);
  const message = method.requestSerialize(request);
  const headers = { ':method': 'POST', ':path': method.path, 'content-type': 'application/grpc', te: 'trailers' };
  const stream = session.request(headers).end(Buffer.concat([Buffer.of(0, 0, 0, 0, message.length), message]));
  const [reply] = await once(stream, 'data');
  return method.responseDeserialize(reply.subarray(5));
}

async function poll(members: ClientHttp2Session[]): Promise<void> {
  await Promise.all(members.map((member) => call(member, 'Maintenance/Status')));
  await call(members[0]!, 'KV/Range', { key: Buffer.from('health'), count_only: true });
  await call(members[0]!, 'Cluster/MemberList');
}

/** The CPU of a poll's five calls and nothing else, on kept connections, in the hub's rhythm. */
export async function bareCpuMs(standIn: StandIn, clusters: number, pollMs: number): Promise<number> {
  const fleet: ClientHttp2Session[][] = [];
  const ticks = pollMs / 100;
  const pollAll = async (tickMs: number) => {
    for (const tick of numbersBelow(ticks))
      await Promise.all([pause(tickMs), ...fleet.filter((_, index) => index % ticks === tick).map(poll)]);
  };
  const secureContext = createSecureContext(await standIn.issue('bare'));
  try {
    for (const number of numbersBelow(clusters)) {
      const tls = { secureContext, servername: `db-${number}.stand-in.test` };
      fleet.push(standIn.clientUrls.map((url) => connect(url, tls)));
      await poll(fleet.at(-1)!);
    }
    await pollAll(0);
    const before = process.cpuUsage();
    await pollAll(100);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000 / clusters;
  } finally {
    for (const session of fleet.flat()) session.destroy();
  }
}
