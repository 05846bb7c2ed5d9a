import { contextRequestSchema, type Context } from '../../api/context.js';
import { dnsLabel, dnsSubdomain, type Labels } from '../../api/metadata.js';
import type { ProviderInfo } from '../../api/provider.js';
import { findProblems } from '../../api/validation.js';
import { contextSecretFor } from '../../clients/kube/context-secret.js';
import { formatKubeconfig } from '../../clients/kube/kubeconfig.js';
import { describeProblem } from '../../lib/errors.js';
import { mergePatch } from '../../lib/json.js';
import { Api, ignoreNotFound, type ServerOptions } from '../api.js';
import { CommandError, usageError } from '../exit.js';
import { contextPath } from '../object-ref.js';
import { print, printData, printStderr } from '../output.js';
import { readOwnContexts, type KubeconfigOptions } from '../own-kubeconfig.js';
import type { AccountOptions } from './context-account.js';
import { labelPatchOf } from './context.js';

export interface AddContextOptions extends ServerOptions, KubeconfigOptions, AccountOptions {
  label?: string[];
  allowNamespace?: string[];
  serviceAccount?: boolean;
  serverOf?: string;
  printManifests?: boolean;
  printSecret?: boolean;
}

const crdName = dnsSubdomain.regex(
  /^[^.]+\.(?!(.*\.)?k8s\.io$)[^.]+\./,
  'Must be the name of a CRD, such as etcds.example.com',
);

/** The hub checks these too, but by then the account would have been made. */
function checkArguments(name: string, fields: object, { accountName, allowResource }: AccountOptions): void {
  const problems = [
    ...findProblems(dnsLabel, name, ['name']),
    ...findProblems(dnsLabel.optional(), accountName, ['--account-name']),
    ...findProblems(crdName.array().optional(), allowResource, ['--allow-resource']),
    ...findProblems(contextRequestSchema, fields),
  ];
  if (problems.length > 0) throw usageError(problems.map(describeProblem).join('\n'));
}

/** Fails before anything is made in Kubernetes, if the hub is unreachable or would refuse the context. */
async function checkHubAccepts(api: Api, name: string): Promise<void> {
  const known = await api.call<Context>('GET', contextPath(name)).catch(ignoreNotFound);
  if (known?.managedBy)
    throw new CommandError(`Context ${name} comes from the ${known.managedBy}. Use --print-secret, and apply that.`);
}

export async function addContext(name: string, options: AddContextOptions): Promise<void> {
  const { allowNamespace: allowedNamespaces } = options;
  const labels = options.label && (mergePatch({}, labelPatchOf(options.label)) as Labels);
  checkArguments(name, { labels, allowedNamespaces }, options);
  // Loading the Kubernetes client takes a while, and a plain `add` does not need it.
  const accounts = options.serviceAccount ? await import('./context-account.js') : undefined;
  if (options.printManifests) return accounts?.printAccount(options);

  const pick = await readOwnContexts(options);
  const own = await pick(name, options.context);
  const { cluster: server } = options.serverOf ? await pick(name, options.serverOf) : own;
  const api = options.printSecret ? undefined : new Api(options);
  if (api && accounts) await checkHubAccepts(api, name);
  const ofHub = api && accounts ? await api.listAll<ProviderInfo>('/providers') : [];
  const kubeconfig = accounts ? await accounts.makeAccount(own, server, options, ofHub) : own;
  if (!api) {
    const declared = { name, kubeconfig, labels: labels ?? {}, allowedNamespaces: allowedNamespaces ?? null };
    return printData('yaml', contextSecretFor(declared));
  }
  const body = { kubeconfig: formatKubeconfig(kubeconfig), labels, allowedNamespaces };
  const { server: address, status } = await api.call<Context>('PUT', contextPath(name), { body });
  print(`context ${name} registered: ${address}${status.reachable ? `, Kubernetes ${status.kubernetesVersion}` : ''}`);
  if (!status.reachable) printStderr(`warning: the hub cannot reach it now: ${status.message}`);
}
