import { spawn, type ChildProcess } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { kubectl, startSandbox, TOOLBOX_IMAGE, whyNoSandbox, type KubeCluster } from './index.js';
import { SLOTS } from './machine/addresses.js';
import { debianEnvironment, debianPath } from './programs/debian.js';
import { run } from './run.js';

const UP = fileURLToPath(new URL('up.ts', import.meta.url));
const PATIENTLY = { timeout: 60_000, interval: 200 };

/** A sandbox with one running pod, owned by another process. */
async function startOwner(): Promise<{ owner: ChildProcess; cluster: KubeCluster }> {
  const owner = spawn(process.execPath, ['--import', 'tsx', UP, 'doomed', '--etcd', '3.4'], { detached: true });
  onTestFinished(() => void owner.kill());
  let stderr = '';
  owner.stderr.on('data', (text) => (stderr += text));
  for await (const line of createInterface(owner.stdout)) {
    const [cluster] = JSON.parse(line).clusters;
    await kubectl(cluster, ['run', 'sleeper', `--image=${TOOLBOX_IMAGE}`]);
    await kubectl(cluster, ['wait', '--for=condition=Ready', 'pod/sleeper', '--timeout=60s']);
    return { owner, cluster };
  }
  throw new Error(stderr);
}

function orNothing(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

/** Returns a function that lists what the cluster's sandbox still has on the machine. */
function watchTraces(cluster: KubeCluster): () => Promise<string[]> {
  const folder = dirname(cluster.folder);
  const slot = SLOTS.find(({ name }) => basename(folder).startsWith(`${name}.`))!;
  const record = `/run/${slot.name}.lock`;
  const namespace = readlinkSync(`/proc/${cluster.nodePid}/ns/pid_for_children`);
  const processes = readdirSync('/proc')
    .map((pid) => `/proc/${pid}`)
    .filter((path) => orNothing(() => readlinkSync(`${path}/ns/pid`)) === namespace);
  const cgroups = ['', ...readdirSync('/sys/fs/cgroup')].map((name) => join('/sys/fs/cgroup', name, slot.name));

  return async () => {
    const route = await run('ip', ['route', 'show', slot.range], { env: debianEnvironment(debianPath()) });
    const ofSlot = [record, `/sys/class/net/${slot.name}`, ...cgroups].filter(existsSync).concat(route.trim() || []);
    // Another sandbox may take the slot as soon as it is clean.
    const holder = orNothing(() => readFileSync(record, 'utf8')).trim();
    return [folder, ...processes].filter(existsSync).concat(holder && holder !== folder ? [] : ofSlot);
  };
}

function keeperOf(owner: ChildProcess): number {
  const keeper = readdirSync('/proc').find(
    (pid) =>
      orNothing(() => readFileSync(`/proc/${pid}/status`, 'utf8')).includes(`PPid:\t${owner.pid}\n`) &&
      orNothing(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8')).includes('keeper.sh'),
  );
  if (!keeper) throw new Error('The owner has no keeper.');
  return Number(keeper);
}

describe.skipIf(whyNoSandbox())("a sandbox's clean-up", { timeout: 600_000 }, () => {
  it.each(['SIGINT', 'SIGKILL'])("leaves nothing after %s to the owner's process group", async (signal) => {
    const { owner, cluster } = await startOwner();
    const traces = watchTraces(cluster);
    expect(await traces()).toContainEqual(expect.stringMatching(/^unreachable /));
    process.kill(-owner.pid!, signal);
    await expect.poll(traces, PATIENTLY).toEqual([]);
  });

  it('is left to the next start when the keeper is killed too', async () => {
    const { owner, cluster } = await startOwner();
    const traces = watchTraces(cluster);
    process.kill(-keeperOf(owner), 'SIGKILL');
    owner.kill('SIGKILL');
    await expect.poll(() => existsSync(`/proc/${cluster.nodePid}/ns/net`), PATIENTLY).toBe(false);

    const next = await startSandbox({ clusters: [], etcdLines: [] });
    await next.stop();
    await expect.poll(traces, PATIENTLY).toEqual([]);
  });
});
