import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { secureContextFor } from '../../../src/lib/trust.js';
import { answersOk } from '../http.js';
import type { EtcdBuild } from '../programs/etcd.js';
import { run } from '../run.js';
import { waitFor } from '../wait.js';
import { ServerProcess } from './server-process.js';
import { acceptsConnections, freePort } from './ports.js';
import { setUpTls, type ClientTls, type TlsOptions } from './tls.js';
import { startWatchdog } from './watchdog.js';

export interface LocalEtcdOptions extends TlsOptions {
  build: EtcdBuild;
  size: number;
  /** The prefix of each member's name. Default: member. */
  namePrefix?: string;
  /** The host in the advertised client URLs. The members still listen on 127.0.0.1. */
  advertiseHost?: string;
  /** The client URLs that a member advertises, given its own. */
  advertise?: (own: string) => string[];
  /** More flags for every member. */
  args?: string[];
}

export interface LocalEtcdMember {
  name: string;
  clientUrl: string;
  dataDir: string;
  /** Replaces the data of a stopped member. Do it to every member, or the cluster will not start. */
  restore(snapshotPath: string): Promise<void>;
  pid(): number | undefined;
  /** Kills the member as a crash would. Its data stays. */
  stop(): Promise<void>;
  /** Resolves when the member is healthy or, while too few run for a quorum, when it listens. */
  start(): Promise<void>;
  freeze(): void;
  thaw(): void;
}

export interface LocalEtcd {
  members: LocalEtcdMember[];
  endpoints: string[];
  /** The authority and a client certificate, as PEM text. */
  tls?: ClientTls;
  /** Addresses every member, unless `args` has its own `--endpoints`. */
  etcdctl(args: string[]): Promise<string>;
  stop(): Promise<void>;
}

/** Starts an etcd cluster as plain processes on loopback. The members end with this process at the latest. */
export async function startLocalEtcd(options: LocalEtcdOptions): Promise<LocalEtcd> {
  const { build, size, advertiseHost = '127.0.0.1', advertise = (own) => [own], args = [] } = options;
  if (!Number.isInteger(size) || size < 1) throw new Error(`An etcd cluster cannot have ${size} members.`);
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-etcd-'));
  const watchdog = startWatchdog(folder);
  const tls = options.tls && (await setUpTls(folder, options));
  const scheme = tls ? 'https' : 'http';
  const seats = await Promise.all(
    Array.from({ length: size }, async (_, index) => ({
      name: `${options.namePrefix ?? 'member'}-${index}`,
      port: await freePort(),
      peerUrl: `http://127.0.0.1:${await freePort()}`,
    })),
  );

  const processes: ServerProcess[] = [];
  const reportPids = () => watchdog.watch(processes.flatMap(({ pid }) => pid ?? []));
  const hasQuorum = () => processes.filter(({ canVote }) => canVote).length > size / 2;

  const members = seats.map(({ name, port, peerUrl }): LocalEtcdMember => {
    const clientUrl = `${scheme}://127.0.0.1:${port}`;
    const dataDir = join(folder, name);
    const identity = [
      `--name=${name}`,
      `--data-dir=${dataDir}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=${seats.map((seat) => `${seat.name}=${seat.peerUrl}`).join(',')}`,
      `--initial-cluster-token=${basename(folder)}`,
    ];
    const flags = [
      ...identity,
      `--listen-client-urls=${clientUrl}`,
      `--advertise-client-urls=${advertise(`${scheme}://${advertiseHost}:${port}`).join(',')}`,
      `--listen-peer-urls=${peerUrl}`,
      ...(tls?.etcdFlags ?? []),
      ...args,
    ];
    const member = new ServerProcess(build.etcd, flags, join(folder, `${name}.log`), reportPids);
    processes.push(member);
    // The certificate may name other hosts on purpose, so only its issuer is checked.
    const isHealthy = () =>
      answersOk(`${clientUrl}/health?exclude=NOSPACE`, {
        secureContext: tls && secureContextFor(tls.client),
        checkServerIdentity: () => undefined,
      });
    return {
      name,
      clientUrl,
      dataDir,
      async restore(snapshotPath) {
        await rm(dataDir, { recursive: true });
        await run(build.line === '3.4' ? build.etcdctl : join(dirname(build.etcd), 'etcdutl'), [
          'snapshot',
          'restore',
          snapshotPath,
          ...identity,
        ]);
      },
      pid: () => member.pid,
      stop: () => member.kill(),
      freeze: () => member.setFrozen(true),
      thaw: () => member.setFrozen(false),
      async start() {
        member.launch();
        await waitFor(`etcd at ${clientUrl}`, () => (hasQuorum() ? isHealthy() : acceptsConnections(port)), {
          timeoutMs: 60_000,
          intervalMs: 50,
          failEarly: () => member.assertRunning(),
        });
      },
    };
  });

  const endpoints = members.map(({ clientUrl }) => clientUrl);
  const etcdctl = (command: string[]) => {
    const target = command.some((arg) => arg.startsWith('--endpoints')) ? [] : [`--endpoints=${endpoints.join(',')}`];
    return run(build.etcdctl, [...target, ...(tls?.etcdctlFlags ?? []), ...command]);
  };
  const stop = async () => {
    await Promise.all(processes.map((member) => member.kill()));
    await watchdog.release();
  };

  try {
    processes.forEach((member) => member.launch());
    await Promise.all(members.map((member) => member.start()));
  } catch (error) {
    await stop();
    throw error;
  }
  return { members, endpoints, tls: tls?.client, etcdctl, stop };
}
