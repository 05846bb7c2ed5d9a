import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

export interface RunningProcess {
  command: string;
  /** The start time, which tells apart two processes that were given the same ID. */
  birth: string;
}

function fromProc(pid: number): RunningProcess | undefined {
  const [, command = '', rest = ''] = /\((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
  const fields = rest.split(' ');
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  return fields[0] === 'Z' ? undefined : { command, birth: `${boot} ${fields[19]}` };
}

function fromPs(pid: number): RunningProcess | undefined {
  const field = (name: string): string =>
    execFileSync('ps', ['-p', String(pid), '-o', `${name}=`])
      .toString()
      .trim();
  return field('state').startsWith('Z') ? undefined : { command: basename(field('comm')), birth: field('lstart') };
}

/** Returns `undefined` for a process that has ended, even a zombie. */
export function findProcess(pid: number): RunningProcess | undefined {
  if (!Number.isInteger(pid) || pid <= 0) return undefined;
  try {
    return process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
  } catch {
    return undefined;
  }
}
