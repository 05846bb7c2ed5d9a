import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const PROGRAM = fileURLToPath(new URL('../../bin/etcdhub.js', import.meta.url));

/** The flags with which `npm start` and the image run a hub. */
export const V8_FLAGS = ['--heap-growing-percent=60', '--no-allocation-site-pretenuring'];

export interface HubProcess {
  url: string;
  child: ChildProcess;
  /** Everything that the hub has printed. */
  output(): string;
  /** Resolves to the hub's exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

export interface HubProcessOptions {
  env: Record<string, string | undefined>;
  /** Node's arguments. By default, the built program's `serve`. */
  args?: string[];
  onMessage?: (message: unknown, child: ChildProcess) => void;
  /** The folder is removed if the caller dies without stopping the hub. */
  scratchFolder?: string;
  user?: { uid: number; gid: number };
}

/** Node's arguments for the built hub with one more provider, from a file in this folder. */
export function withProviderModule(file: string): string[] {
  return ['--import', 'tsx', PROGRAM, 'serve', `--providers=${fileURLToPath(new URL(file, import.meta.url))}`];
}

/** A config folder that does not exist, so that a login which is saved on the machine plays no part. */
export const NO_LOGINS = { ETCDHUB_CONFIG_DIR: join(tmpdir(), `etcdhub-no-logins-${randomUUID()}`) };

/** The caller's environment without its own hub settings, its cloud credentials, and the marks of running in a pod. */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !/^(ETCDHUB|KUBERNETES|AWS)_/.test(name));
  return { ...Object.fromEntries(kept), ...NO_LOGINS };
}

/** Keeps the AWS SDK from looking for credentials in the home folder or on the network. */
const NO_CLOUD_IDENTITY = {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
  AWS_CONFIG_FILE: '/dev/null',
};

/** The watchdog's input closes when the caller dies, however it dies. */
const WATCHDOG =
  'read _; kill "$1"; while kill -0 "$1" && [ $((tries += 1)) -lt 50 ]; do sleep 0.2; done; [ -z "$2" ] || rm -rf "$2"';

/** Runs a hub on a free loopback port. Rejects with its output if it ends before it listens. */
export async function spawnHub({ env, args, onMessage, scratchFolder, user }: HubProcessOptions): Promise<HubProcess> {
  const child = spawn(process.execPath, [...V8_FLAGS, ...(args ?? [PROGRAM, 'serve'])], {
    env: { ...cleanEnvironment(), ...NO_CLOUD_IDENTITY, ETCDHUB_LISTEN: '127.0.0.1:0', ...env },
    stdio: ['ignore', 'pipe', 'pipe', ...(onMessage ? (['ipc'] as const) : [])],
    // The hub is out of reach of Ctrl-C, so that the caller can still use it while cleaning up.
    detached: true,
    ...user,
  });
  const watchdog = spawn('sh', ['-c', WATCHDOG, 'watchdog', String(child.pid), scratchFolder ?? ''], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const ended = once(child, 'close').finally(() => watchdog.kill());
  // An uncaught error fails the whole run, even if the hub has swallowed the error.
  child.once('close', () => {
    const unfenced = /UnfencedWrite.*(\n.*){0,12}/.exec(output);
    if (unfenced) throw new Error(unfenced[0]);
  });
  if (onMessage) child.on('message', (message) => onMessage(message, child));

  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const input of [child.stdout!, child.stderr!]) {
      createInterface({ input }).on('line', (line) => {
        output += `${line}\n`;
        const listening = /Listening on (https?:[^"]+)/.exec(line)?.[1];
        if (listening) resolve(listening);
      });
    }
    ended.then(() => reject(new Error(`The hub ended with code ${child.exitCode}:\n${output}`)), reject);
  });
  return {
    url,
    child,
    output: () => output,
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await ended;
      return child.exitCode;
    },
  };
}

/** Linux only. Resolves to a function that says how far the hub's resident memory has peaked above its present size. */
export async function watchMemory({ child }: HubProcess): Promise<() => Promise<number>> {
  const peakMib = async () =>
    Number(/VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${child.pid}/status`, 'utf8'))![1]) / 1024;
  await writeFile(`/proc/${child.pid}/clear_refs`, '5');
  const before = await peakMib();
  return async () => (await peakMib()) - before;
}

export interface CommandResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface CommandOptions {
  env?: Record<string, string>;
  input?: string | Buffer;
  /** The command's output also goes to the terminal. */
  show?: boolean;
}

/** Starts the built CLI. `result` grows as it prints. */
export function startCommand(args: string[], { env, input, show }: CommandOptions = {}) {
  const child = spawn(process.execPath, [PROGRAM, ...args], { env: { ...cleanEnvironment(), ...env } });
  const result = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      result[name] += text;
      if (show) process[name].write(text);
    });
  }
  child.stdin.on('error', () => undefined).end(input);
  const ended = once(child, 'close').then((): CommandResult => ({ code: child.exitCode, ...result }));
  return { child, result, ended };
}

export function runCommand(args: string[], options?: CommandOptions): Promise<CommandResult> {
  return startCommand(args, options).ended;
}
