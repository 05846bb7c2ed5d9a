import { contextSecretFor } from '../../kube/context-secret.js';
import { formatKubeconfig } from '../../kube/kubeconfig.js';
import { contextRequestSchema, type Context, type ContextRemoval } from '../../resources/context.js';
import { dnsLabel } from '../../resources/metadata.js';
import { findProblems } from '../../resources/validation.js';
import { describeProblem } from '../../support/errors.js';
import { Api, isNotFound, type ServerOptions } from '../api.js';
import { CommandError, usageError } from '../exit.js';
import { readOwnContext, type KubeconfigOptions } from '../kubeconfig-choice.js';
import { formatTable, print, printData, remark } from '../output.js';
import type { AccountOptions } from './context-account.js';

export interface AddContextOptions extends ServerOptions, KubeconfigOptions, AccountOptions {
  label?: string[];
  allowNamespace?: string[];
  serviceAccount?: boolean;
  printManifests?: boolean;
  printSecret?: boolean;
}

function pathOf(name: string): string {
  return `/contexts/${encodeURIComponent(name)}`;
}

/** Applies `key=value` and `key-` to some labels. */
function editLabels(labels: Record<string, string>, edits: string[]): Record<string, string> {
  const edited = new Map(Object.entries(labels));
  for (const edit of edits) {
    const [, key, value] = /^([^=]+)=(.*)$/.exec(edit) ?? [];
    if (key && value !== undefined) edited.set(key, value);
    else if (edit.endsWith('-')) edited.delete(edit.slice(0, -1));
    else throw usageError(`Write a label as key=value, or key- to remove it, not ${JSON.stringify(edit)}.`);
  }
  return Object.fromEntries(edited);
}

/** The hub checks these too, but by then the account would have been made. */
function checkArguments(name: string, fields: object, { accountName }: AccountOptions): void {
  const problems = [
    ...findProblems(dnsLabel, name, ['name']),
    ...findProblems(dnsLabel.optional(), accountName, ['--account-name']),
    ...findProblems(contextRequestSchema, fields),
  ];
  if (problems.length > 0) throw usageError(problems.map(describeProblem).join('\n'));
}

/** Fails before anything is made in Kubernetes, if the hub is away or would not take the context. */
async function checkHubTakes(api: Api, name: string): Promise<void> {
  const known = await api.call<Context>('GET', pathOf(name)).catch((error: unknown) => {
    if (!isNotFound(error)) throw error;
  });
  if (known?.managedBy)
    throw new CommandError(`Context ${name} comes from the ${known.managedBy}. Use --print-secret, and apply that.`);
}

export async function addContext(name: string, options: AddContextOptions): Promise<void> {
  const { allowNamespace: allowedNamespaces } = options;
  const labels = options.label && editLabels({}, options.label);
  checkArguments(name, { labels, allowedNamespaces }, options);
  // Loading the Kubernetes client takes a while, and a plain `add` does not need it.
  const accounts = options.serviceAccount ? await import('./context-account.js') : undefined;
  if (options.printManifests) return accounts?.printAccount(options);

  const own = await readOwnContext(name, options);
  const api = options.printSecret ? undefined : new Api(options);
  if (api && accounts) await checkHubTakes(api, name);
  const kubeconfig = accounts ? await accounts.makeAccount(own, options) : own;
  if (!api) {
    const declared = { name, kubeconfig, labels: labels ?? {}, allowedNamespaces: allowedNamespaces ?? null };
    return printData('yaml', contextSecretFor(declared));
  }
  const body = { kubeconfig: formatKubeconfig(kubeconfig), labels, allowedNamespaces };
  const { server, status } = await api.call<Context>('PUT', pathOf(name), { body });
  print(`context ${name} registered: ${server}${status.reachable ? `, Kubernetes ${status.kubernetesVersion}` : ''}`);
  if (!status.reachable) remark(`Warning: the hub cannot reach it now: ${status.message}`);
}

export async function labelContext(name: string, edits: string[], options: ServerOptions): Promise<void> {
  const api = new Api(options);
  const { labels } = await api.call<Context>('GET', pathOf(name));
  await api.call('PUT', pathOf(name), { body: { labels: editLabels(labels, edits) } });
  print(`context ${name} labelled`);
}

export async function removeContext(name: string, options: ServerOptions & { force?: boolean }): Promise<void> {
  const { leftBehind } = await new Api(options).call<ContextRemoval>('DELETE', pathOf(name), {
    query: { force: options.force },
  });
  print(`context ${name} removed`);
  if (leftBehind.length === 0) return;
  const rows = leftBehind.map((one) => [
    `${one.namespace}/${one.name}`,
    one.provider,
    one.targetNamespace,
    one.selector,
  ]);
  print(
    `\nThese clusters are forgotten, and left as they are:\n${formatTable([['CLUSTER', 'PROVIDER', 'TARGET NAMESPACE', 'SELECTOR'], ...rows])}`,
  );
}
