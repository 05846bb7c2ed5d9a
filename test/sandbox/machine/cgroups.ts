import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const ROOT = '/sys/fs/cgroup';
const KUBELET_CONTROLLERS = ['cpu', 'cpuset', 'hugetlb', 'memory', 'pids'];

/** Makes the cgroup that a kubelet puts its pods under, such as `/etcdhub0/east`. */
export async function createCgroup(path: string): Promise<void> {
  const names = path.split('/').filter(Boolean);
  if (existsSync(join(ROOT, 'cgroup.controllers'))) return descend(ROOT, names, delegateControllers);
  for (const hierarchy of await readdir(ROOT)) {
    if (existsSync(join(ROOT, hierarchy, 'cgroup.procs'))) await descend(join(ROOT, hierarchy), names, inheritCpuset);
  }
}

/**
 * Version 2: a cgroup that holds processes cannot hand down controllers. The machine's root, which alone has no
 * `cgroup.type`, is exempt, but the root that a container sees is not.
 */
export function isCgroupRootOccupied(): boolean {
  return existsSync(join(ROOT, 'cgroup.type')) && readFileSync(join(ROOT, 'cgroup.procs'), 'utf8') !== '';
}

async function descend(
  root: string,
  names: string[],
  prepare: (parent: string, child: string) => Promise<void>,
): Promise<void> {
  let parent = root;
  for (const name of names) {
    const child = join(parent, name);
    await mkdir(child, { recursive: true });
    await prepare(parent, child);
    parent = child;
  }
}

/** Version 2: a cgroup has only the controllers that its parent hands down. */
async function delegateControllers(parent: string): Promise<void> {
  const present = (await readFile(join(parent, 'cgroup.controllers'), 'utf8')).split(/\s+/);
  const wanted = KUBELET_CONTROLLERS.filter((name) => present.includes(name));
  await writeFile(join(parent, 'cgroup.subtree_control'), wanted.map((name) => `+${name}`).join(' '));
}

/** Version 1: a new cpuset has no processors and no memory, and so accepts no process. */
async function inheritCpuset(parent: string, child: string): Promise<void> {
  for (const file of ['cpuset.cpus', 'cpuset.mems']) {
    if (existsSync(join(child, file))) await writeFile(join(child, file), await readFile(join(parent, file)));
  }
}
