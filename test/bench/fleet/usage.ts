// What processes cost, as Linux counts it.
import { readdirSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

/** The fields of /proc/PID/stat, from the state on. Empty for a process that has ended. */
function statOf(pid: number | string): number[] {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ').map(Number);
  } catch {
    return [];
  }
}

function msOf([user = 0, system = 0]: number[]): number {
  return (user + system) * MS_PER_TICK;
}

/** The user and system time of all the process's threads. */
export function cpuMsOf(pid: number): number {
  return msOf(statOf(pid).slice(11));
}

export function cpuMsOfEndedChildren(pid: number): number {
  return msOf(statOf(pid).slice(13));
}

/** The CPU time of a process and its children, running or ended. */
export function cpuMsOfFamily(pid: number): number {
  const children = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && statOf(name)[1] === pid);
  return children.reduce((sum, child) => sum + cpuMsOf(Number(child)), cpuMsOf(pid) + cpuMsOfEndedChildren(pid));
}

export function residentMibOf(pid: number, which: 'now' | 'peak' = 'now'): number {
  const field = which === 'now' ? /VmRSS:\s*(\d+)/ : /VmHWM:\s*(\d+)/;
  return Number(field.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}

/** Nearly all of a hub's open files are sockets. */
export function openFilesOf(pid: number): number {
  return readdirSync(`/proc/${pid}/fd`).length;
}
