import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { z } from 'zod';
import { codeOf } from '../../lib/errors.js';
import type { ExecPlugin, KubeconfigCluster } from './kubeconfig.js';

const PLUGIN_TIMEOUT_MS = 20_000;

const replySchema = z.object({
  status: z.object({
    token: z.string().optional(),
    clientCertificateData: z.string().optional(),
    clientKeyData: z.string().optional(),
    expirationTimestamp: z.string().nullish(),
  }),
});

export type PluginCredentials = z.output<typeof replySchema>['status'];

function environmentFor(plugin: ExecPlugin, cluster: KubeconfigCluster): NodeJS.ProcessEnv {
  const spec = { interactive: false, cluster: plugin.provideClusterInfo ? cluster : undefined };
  return {
    // The hub's own settings hold its keys, so the plugin does not get them.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('ETCDHUB_'))),
    ...Object.fromEntries((plugin.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion: plugin.apiVersion, kind: 'ExecCredential', spec }),
  };
}

/** Runs a kubeconfig's credential plugin. Its output never enters an error, since it may hold a credential. */
export async function runExecPlugin(plugin: ExecPlugin, cluster: KubeconfigCluster): Promise<PluginCredentials> {
  const running = promisify(execFile)(plugin.command, plugin.args ?? [], {
    env: environmentFor(plugin, cluster),
    timeout: PLUGIN_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  running.child.stdin?.end();
  const { stdout } = await running.catch((error: unknown) => {
    const { killed, exitCode } = running.child;
    const cause = killed
      ? `ran for over ${PLUGIN_TIMEOUT_MS / 1000}s`
      : `failed (${codeOf(error) ?? `exit ${exitCode}`})`;
    throw new Error(`the credential plugin ${plugin.command} ${cause}`);
  });
  try {
    return replySchema.parse(JSON.parse(stdout)).status;
  } catch {
    throw new Error(`the credential plugin ${plugin.command} did not print an ExecCredential`);
  }
}
