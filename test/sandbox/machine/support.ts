import { readFileSync } from 'node:fs';
import { isCgroupRootOccupied } from './cgroups.js';

const CAP_NET_ADMIN = 1n << 12n;
const CAP_SYS_ADMIN = 1n << 21n;

/** One line on why Kubernetes clusters cannot start here, or undefined if they can. */
export function whyNoSandbox(): string | undefined {
  if (process.platform !== 'linux') return 'The sandbox needs Linux.';
  if (process.geteuid?.() !== 0) return 'The sandbox needs root, to make namespaces and cgroups.';
  const effective = /^CapEff:\s*(\w+)/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  const needed = CAP_NET_ADMIN | CAP_SYS_ADMIN;
  if ((BigInt(`0x${effective}`) & needed) !== needed) {
    return 'The sandbox needs CAP_SYS_ADMIN and CAP_NET_ADMIN: in a container, make it privileged.';
  }
  if (isCgroupRootOccupied()) {
    return "The sandbox cannot use a container's root cgroup while it holds processes: use --cgroupns=host.";
  }
  return undefined;
}
