import { join } from 'node:path';
import { ensureCondaBundle } from '../programs/conda.js';
import { silent } from '../progress.js';
import { run } from '../run.js';
import type { KubeCluster } from './handle.js';

const HELM = { name: 'helm', title: 'Helm', packages: ['kubernetes-helm=4.2.0'], programs: ['helm'] };

/** Resolves with Helm's stdout, rejects with its stderr. Helm sees neither the user's clusters nor their settings. */
export async function helm(cluster: KubeCluster, args: string[], values?: object): Promise<string> {
  const program = join(await ensureCondaBundle(HELM, silent), 'helm');
  const home = join(cluster.folder, 'helm');
  const inherited = Object.keys(process.env).filter((name) => name.startsWith('HELM_'));
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    ...Object.fromEntries(['CACHE', 'CONFIG', 'DATA'].map((kind) => [`HELM_${kind}_HOME`, home])),
    KUBECONFIG: cluster.kubeconfigPath,
    KUBECACHEDIR: join(cluster.folder, 'kubectl-cache'),
    NO_PROXY: '*',
  };
  return run(program, values ? [...args, '--values=-'] : args, { input: JSON.stringify(values), env });
}
