import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { answersOk } from '../http.js';
import { availableEtcdLines, ensureEtcd, startLocalEtcd, type EtcdBuild, type LocalEtcdOptions } from '../index.js';
import { acceptsConnections } from './ports.js';

describe('etcd on loopback', { timeout: 60_000 }, () => {
  let build: EtcdBuild;

  beforeAll(async () => {
    build = await ensureEtcd((await availableEtcdLines()).at(-1)!);
  }, 600_000);

  async function start(options: Omit<LocalEtcdOptions, 'build'>) {
    const etcd = await startLocalEtcd({ build, ...options });
    onTestFinished(() => etcd.stop());
    return etcd;
  }

  it('keeps its data when all members stop and start one by one', async () => {
    const etcd = await start({ size: 3 });
    await etcd.etcdctl(['put', 'colour', 'green']);
    for (const member of etcd.members) await member.stop();
    expect(etcd.members.map((member) => member.pid())).toEqual([undefined, undefined, undefined]);
    for (const member of etcd.members) await member.start();
    expect(await etcd.etcdctl(['get', 'colour', '--print-value-only'])).toBe('green\n');
  });

  it('asks for a client certificate and serves the given names', async () => {
    const { endpoints, tls } = await start({ size: 1, tls: 'mutual', serverNames: ['db.test'] });
    const url = `${endpoints[0]}/version`;
    expect(await answersOk(url, { ...tls, servername: 'db.test' })).toBe(true);
    await expect(answersOk(url, tls)).rejects.toThrow('does not match');
    await expect(answersOk(url, { ca: tls!.ca, servername: 'db.test' })).rejects.toThrow(/certificate|ECONNRESET/);
  });

  it('reports why etcd did not start', async () => {
    await expect(start({ size: 1, args: ['--no-such-flag'] })).rejects.toThrow('no-such-flag');
  });

  it('ends when its owner is killed', async () => {
    const script = `
      const { startLocalEtcd } = await import(${JSON.stringify(new URL('../index.ts', import.meta.url))});
      console.log((await startLocalEtcd(${JSON.stringify({ build, size: 1 })})).endpoints[0]);
      process.stdin.resume();`;
    const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', script]);
    onTestFinished(() => void owner.kill());
    const port = Number(new URL(String(await once(owner.stdout, 'data'))).port);
    expect(await acceptsConnections(port)).toBe(true);
    owner.kill('SIGKILL');
    await expect.poll(() => acceptsConnections(port), { timeout: 10_000 }).toBe(false);
  });
});
