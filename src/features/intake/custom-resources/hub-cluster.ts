import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { anchorFiles, inlineFiles } from '../../../clients/kube/kubeconfig-files.js';
import { parseKubeconfig, type Kubeconfig } from '../../../clients/kube/kubeconfig.js';
import { formatEndpoint } from '../../../lib/address.js';
import { messageOf, StartupError } from '../../../lib/errors.js';

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

function ownPodKubeconfig(environment: NodeJS.ProcessEnv): Kubeconfig | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = environment;
  const tokenFile = join(SERVICE_ACCOUNT, 'token');
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  const server = formatEndpoint({ host, port: Number(port), tls: true });
  return {
    contextName: 'hub',
    cluster: { server, 'certificate-authority': join(SERVICE_ACCOUNT, 'ca.crt') },
    user: { tokenFile },
  };
}

/** Returns `undefined` unless the hub runs in a pod. */
export function ownPodNamespace(environment: NodeJS.ProcessEnv): string | undefined {
  const file = join(SERVICE_ACCOUNT, 'namespace');
  return environment.KUBERNETES_SERVICE_HOST && existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

/** How to reach the hub cluster, if there is one. The admin supplies the file, so it may name files and commands. */
export async function findHubCluster(
  file: string | undefined,
  environment: NodeJS.ProcessEnv,
): Promise<Kubeconfig | undefined> {
  if (!file) return ownPodKubeconfig(environment);
  try {
    const kubeconfig = anchorFiles(await parseKubeconfig(await readFile(file)), dirname(resolve(file)));
    await inlineFiles(kubeconfig);
    return kubeconfig;
  } catch (error) {
    throw new StartupError(`ETCDHUB_HUB_KUBECONFIG (--hub-kubeconfig): ${messageOf(error)}`);
  }
}
