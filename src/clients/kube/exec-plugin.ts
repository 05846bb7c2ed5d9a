import { spawn } from 'node:child_process';
import { once } from 'node:events';
import getStream from 'get-stream';
import pLimit from 'p-limit';
import { z } from 'zod';
import { codeOf } from '../../lib/errors.js';
import { parseJson } from '../../lib/json.js';
import { pause } from '../../lib/time.js';
import type { ExecPlugin, KubeconfigCluster } from './kubeconfig.js';

const PLUGIN_TIMEOUT_MS = 20_000;
/** A person may have to log in with a browser. */
const PERSONAL_TIMEOUT_MS = 600_000;
const MAX_OUTPUT_BYTES = 2 ** 20;
const STDERR_SHOWN = 300;

/** A plugin such as `aws` takes 50 MB. One that hangs gives up its slot, so that it holds up no other context. */
const starting = pLimit(4);
const SLOT_HELD_MS = 5000;

let isPersonal = false;

/** For the CLI: plugins then use its terminal, as they do under kubectl. */
export function runPluginsForPerson(): void {
  isPersonal = true;
}

const replySchema = z.object({
  status: z.object({
    token: z.string().optional(),
    clientCertificateData: z.string().optional(),
    clientKeyData: z.string().optional(),
    expirationTimestamp: z.string().nullish(),
  }),
});

export type PluginCredentials = z.output<typeof replySchema>['status'];

function environmentFor(plugin: ExecPlugin, cluster: KubeconfigCluster, interactive: boolean): NodeJS.ProcessEnv {
  const spec = { interactive, cluster: plugin.provideClusterInfo ? cluster : undefined };
  return {
    // The hub's own settings hold its keys, so the plugin does not get them.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('ETCDHUB_'))),
    ...Object.fromEntries((plugin.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion: plugin.apiVersion, kind: 'ExecCredential', spec }),
  };
}

/** Whoever sees a context's status sees this, so anything that may be a token or a key is left out. */
function lastWordsOf(stderr: string): string {
  const words = stderr
    .replace(/(?=[-\w+/=.]*\d)[-\w+/=.]{20,}/g, '…')
    .replace(/\s+/g, ' ')
    .trim();
  return words && `: ${words.length > STDERR_SHOWN ? '…' : ''}${words.slice(-STDERR_SHOWN)}`;
}

async function run(plugin: ExecPlugin, cluster: KubeconfigCluster): Promise<PluginCredentials> {
  const interactive = isPersonal && process.stdin.isTTY && plugin.interactiveMode !== 'Never';
  const timeoutMs = isPersonal ? PERSONAL_TIMEOUT_MS : PLUGIN_TIMEOUT_MS;
  const child = spawn(plugin.command, plugin.args ?? [], {
    env: environmentFor(plugin, cluster, Boolean(interactive)),
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', isPersonal ? 'inherit' : 'pipe'],
  });
  const fault = (cause: string): Error => new Error(`the credential plugin ${plugin.command} ${cause}`);
  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-10 * STDERR_SHOWN)));
  const output = child.stdout ? getStream(child.stdout, { maxBuffer: MAX_OUTPUT_BYTES }).catch(() => '') : '';
  try {
    await once(child, 'close', { signal: AbortSignal.timeout(timeoutMs) });
  } catch (error) {
    child.kill('SIGKILL');
    for (const stream of child.stdio) stream?.destroy();
    if (codeOf(error) === 'ABORT_ERR') throw fault(`ran for over ${timeoutMs / 1000}s${lastWordsOf(stderr)}`);
    throw fault(
      codeOf(error) === 'ENOENT'
        ? `is not installed${lastWordsOf(plugin.installHint ?? '')}`
        : `failed (${codeOf(error)})`,
    );
  }
  if (child.exitCode !== 0) throw fault(`failed (exit ${child.exitCode ?? child.signalCode})${lastWordsOf(stderr)}`);
  const reply = replySchema.safeParse(parseJson(await output)).data;
  if (!reply) throw fault('did not print an ExecCredential');
  return reply.status;
}

/** Runs a kubeconfig's credential plugin. Its standard output never enters an error, since it may hold a credential. */
export function runExecPlugin(plugin: ExecPlugin, cluster: KubeconfigCluster): Promise<PluginCredentials> {
  return new Promise((resolve, reject) => {
    void starting(() => {
      const ended = new AbortController();
      void run(plugin, cluster)
        .then(resolve, reject)
        .finally(() => ended.abort());
      return pause(SLOT_HELD_MS, ended.signal);
    });
  });
}
