import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

/** A process that ends when its input closes, and so when this process ends, however that happens. */
export interface Tether {
  pid: number;
  /** The line that the process printed to say that it is ready. */
  greeting: string;
  send(line: string): void;
  /** Closes the input and waits for the end. Rejects if the process failed. */
  cut(): Promise<void>;
}

export class TetherError extends Error {
  constructor(
    message: string,
    readonly exitCode: number | null,
  ) {
    super(message);
  }
}

export function tether(what: string, program: string, args: string[], env: NodeJS.ProcessEnv): Promise<Tether> {
  // The child is detached, so that Ctrl-C cannot interrupt its clean-up.
  const child = spawn(program, args, { detached: true, cwd: '/', env });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  child.stdin.on('error', () => {});
  const ended = new Promise<void>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      if (code === 0) resolve();
      else reject(new TetherError(`${what} failed (${signal ?? code}): ${stderr.trim()}`, code));
    });
  });
  return new Promise((resolve, reject) => {
    ended.then(() => reject(new Error(`${what} ended before it was ready.`)), reject);
    createInterface(child.stdout).once('line', (greeting) =>
      resolve({
        pid: child.pid as number,
        greeting,
        send: (line) => void child.stdin.write(`${line}\n`),
        cut() {
          child.stdin.end();
          return ended;
        },
      }),
    );
  });
}
