import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';

/** One process that can be killed, frozen and started again on the same data. */
export class ServerProcess {
  private child?: ChildProcess;
  private frozen = false;

  constructor(
    private readonly program: string,
    private readonly args: string[],
    private readonly logPath: string,
    private readonly onPidChange: () => void,
  ) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  get canVote(): boolean {
    return this.child !== undefined && !this.frozen;
  }

  launch(): void {
    if (this.child) return;
    const log = openSync(this.logPath, 'w');
    // The child is detached, so that Ctrl-C reaches only the owner. An empty environment keeps ETCD_* settings out.
    const child = spawn(this.program, this.args, { detached: true, env: {}, stdio: ['ignore', log, log] });
    closeSync(log);
    const forget = () => {
      this.child = undefined;
      this.onPidChange();
    };
    child.on('exit', forget).on('error', forget).unref();
    this.child = child;
    this.frozen = false;
    this.onPidChange();
  }

  async kill(): Promise<void> {
    if (!this.child) return;
    this.child.ref();
    this.child.kill('SIGKILL');
    await once(this.child, 'exit');
  }

  setFrozen(frozen: boolean): void {
    this.frozen = frozen;
    this.child?.kill(frozen ? 'SIGSTOP' : 'SIGCONT');
  }

  assertRunning(): void {
    if (this.child) return;
    const lines = readFileSync(this.logPath, 'utf8').trim().split('\n');
    // A bad flag is reported on the first line, any other failure on the last ones.
    throw new Error(`${this.program} exited:\n${[...new Set([lines[0], ...lines.slice(-4)])].join('\n')}`);
  }
}
