import { spawn, type ChildProcess } from 'node:child_process';
import { basename } from 'node:path';

export interface RunOptions {
  input?: string;
  cwd?: string;
  /** Variables that are laid over this process's environment. */
  env?: NodeJS.ProcessEnv;
}

const running = new Set<ChildProcess>();

// A download or build must not outlive an owner that gave up.
process.once('exit', () => running.forEach((child) => child.kill()));

/** Runs a program to its end. Resolves with its stdout, rejects with its stderr. */
export function run(program: string, args: string[], { input, cwd, env }: RunOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
    running.add(child);
    let stdout = '';
    let stderr = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    // A program that exits without reading its input is judged by its exit code.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', reject).on('close', (code, signal) => {
      running.delete(child);
      if (code === 0) return resolve(stdout);
      const command = [basename(program), ...args].join(' ');
      reject(new Error(`${command} failed (${signal ?? code}): ${stderr.trim() || stdout.trim()}`));
    });
  });
}
