import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';

export interface Watchdog {
  /** Replaces the list of processes to kill. */
  watch(pids: number[]): void;
  /** Cleans up now. */
  release(): Promise<void>;
}

// The pipe closes however its owner ends, kill -9 included.
const SCRIPT = `
while read -r line; do pids=$line; done
if [ -n "$pids" ]; then kill -9 $pids; sleep 1; fi
rm -rf -- "$1"
`;

/** Kills the watched processes and removes the folder when this process ends. */
export function startWatchdog(folder: string): Watchdog {
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'etcdhub-watchdog', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const exited = once(shell, 'exit');
  shell.unref();
  (shell.stdin as Socket).on('error', () => {}).unref();
  return {
    watch: (pids) => void shell.stdin.write(`${pids.join(' ')}\n`),
    async release() {
      shell.ref();
      shell.stdin.end();
      await exited;
    },
  };
}
