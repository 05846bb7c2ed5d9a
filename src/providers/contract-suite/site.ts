import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** A hub, and a Kubernetes cluster that is one of its contexts. */
export interface ContractSite {
  readonly url: string;
  readonly token: string;
  readonly context: string;
  /** Runs kubectl as an administrator, and resolves to its output. */
  kubectl(args: string[], input?: string): Promise<string>;
  restartHub(): Promise<void>;
}

interface SiteOptions {
  /** As for `ETCDHUB_PROVIDERS`. */
  providers: string[];
  /** The path of an administrator's kubeconfig, for a Kubernetes cluster that is for tests. */
  kubeconfig: string;
}

const PROGRAM = fileURLToPath(new URL('../../../../bin/etcdhub.js', import.meta.url));
const CONTEXT = 'contract';

async function outputOf(program: string, args: string[], env: NodeJS.ProcessEnv, input = ''): Promise<string> {
  const running = promisify(execFile)(program, args, { env, maxBuffer: 2 ** 26 });
  running.child.stdin?.on('error', () => undefined).end(input);
  return (await running).stdout;
}

async function serve(env: NodeJS.ProcessEnv): Promise<{ url: string; stop(): Promise<void> }> {
  const child = spawn(process.execPath, [PROGRAM, 'serve'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'close');
  const stop = async (): Promise<void> => {
    child.kill();
    await ended;
  };
  for await (const line of createInterface({ input: child.stdout })) {
    const url = /Listening on (http:[^"]+)/.exec(line)?.[1];
    if (!url) continue;
    child.stdout.resume();
    return { url, stop };
  }
  throw new Error('The hub ended before it listened. Its error is printed above.');
}

/**
 * Starts this package's hub on a database of its own. Its context has a ServiceAccount with no more than the providers'
 * rules, so the cases show that those suffice. kubectl must be on the PATH.
 */
export async function startContractSite({
  providers,
  kubeconfig,
}: SiteOptions): Promise<ContractSite & { stop(): Promise<void> }> {
  const [folder, token] = [await mkdtemp(join(tmpdir(), 'etcdhub-contract-')), randomUUID()];
  const env = {
    // A setting of the caller's could lead to a real hub, or to its database.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(ETCDHUB|KUBERNETES)_/.test(name))),
    ETCDHUB_PROVIDERS: providers.join(),
    ETCDHUB_DATA_DIR: folder,
    ETCDHUB_CONFIG_DIR: folder,
    ETCDHUB_LISTEN: '127.0.0.1:0',
    ETCDHUB_ADMIN_TOKEN: token,
    ETCDHUB_POLL_INTERVAL: '1s',
    ETCDHUB_RESYNC_INTERVAL: '1s',
  };
  const kubectl = (args: string[], input?: string): Promise<string> =>
    outputOf('kubectl', ['--kubeconfig', kubeconfig, ...args], env, input);
  let hub: Awaited<ReturnType<typeof serve>> | undefined;
  const stop = async (): Promise<void> => {
    await hub?.stop();
    await rm(folder, { recursive: true });
  };
  try {
    hub = await serve(env);
    const current = (await kubectl(['config', 'current-context'])).trim();
    const flags = ['--kubeconfig', kubeconfig, '--context', current, '--account-name', 'etcdhub-contract'];
    const login = { ETCDHUB_SERVER: hub.url, ETCDHUB_TOKEN: token };
    await outputOf(process.execPath, [PROGRAM, 'context', 'add', CONTEXT, ...flags], { ...env, ...login });
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    get url() {
      return hub?.url ?? '';
    },
    token,
    context: CONTEXT,
    kubectl,
    async restartHub() {
      await hub?.stop();
      hub = await serve(env);
    },
    stop,
  };
}
