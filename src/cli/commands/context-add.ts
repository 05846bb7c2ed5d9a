import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { contextRequestSchema, type Context } from '../../api/context.js';
import { dnsLabel, dnsSubdomain, type Labels } from '../../api/metadata.js';
import { findProblems } from '../../api/validation.js';
import { contextSecretFor } from '../../clients/kube/context-secret.js';
import { anchorFiles, inlineFiles } from '../../clients/kube/kubeconfig-files.js';
import { contextNamesOf, formatKubeconfig, parseKubeconfig, type Kubeconfig } from '../../clients/kube/kubeconfig.js';
import { describeProblem } from '../../lib/errors.js';
import { mergePatch } from '../../lib/json.js';
import { listOf, quote, suggest } from '../../lib/words.js';
import { Api, ignoreNotFound, type ServerOptions } from '../api.js';
import { CommandError, usageError } from '../exit.js';
import { InputReader, nameOfInput, rethrowWithFileName } from '../input-files.js';
import { contextPath } from '../object-ref.js';
import { print, printData, printStderr } from '../output.js';
import type { AccountOptions } from './context-account.js';
import { labelPatchOf } from './context.js';

interface KubeconfigOptions {
  kubeconfig?: string;
  context?: string;
}

interface KubeconfigFile {
  path: string;
  source: Buffer;
  names: string[];
}

/** As for kubectl, $KUBECONFIG is a list, and its missing files are passed over. */
function defaultPaths(): string[] {
  const listed = (process.env.KUBECONFIG || join(homedir(), '.kube', 'config')).split(delimiter).filter(Boolean);
  const present = listed.filter((path) => existsSync(path));
  if (present.length > 0) return present;
  throw new CommandError(`There is no kubeconfig at ${listOf(listed)}. Name the file with --kubeconfig.`);
}

function choose(files: KubeconfigFile[], name: string, asked: string | undefined): string | undefined {
  const names = [...new Set(files.flatMap((file) => file.names))];
  const place = listOf(files.map(({ path }) => nameOfInput(path)));
  if (names.includes(asked ?? name)) return asked ?? name;
  if (asked && names.length > 0) throw usageError(`${place} has no context ${quote(asked)}. ${suggest(asked, names)}`);
  // kubectl's current context is no fallback: it may well be another cluster than the user means.
  if (names.length > 1) throw usageError(`${place} has the contexts ${listOf(names)}. Choose one with --context.`);
  return names[0];
}

/** Reads the context that `name` or `--context` picks from the user's kubeconfig, with its files embedded. */
async function readOwnContext(name: string, options: KubeconfigOptions): Promise<Kubeconfig> {
  const reader = new InputReader();
  const files: KubeconfigFile[] = [];
  for (const path of options.kubeconfig ? [options.kubeconfig] : defaultPaths()) {
    const source = await reader.read(path);
    files.push({ path, source, names: await contextNamesOf(source).catch(rethrowWithFileName(nameOfInput(path))) });
  }
  const wanted = choose(files, name, options.context);
  const chosen = files.find(({ names }) => wanted !== undefined && names.includes(wanted));
  if (!chosen) {
    const place = listOf(files.map(({ path }) => nameOfInput(path)));
    throw new CommandError(`${place} has no contexts. Name a kubeconfig with --kubeconfig.`);
  }
  return parseKubeconfig(chosen.source, wanted)
    .then((kubeconfig) => inlineFiles(anchorFiles(kubeconfig, dirname(resolve(chosen.path)))))
    .catch(rethrowWithFileName(nameOfInput(chosen.path)));
}

export interface AddContextOptions extends ServerOptions, KubeconfigOptions, AccountOptions {
  label?: string[];
  allowNamespace?: string[];
  serviceAccount?: boolean;
  printManifests?: boolean;
  printSecret?: boolean;
}

const crdName = dnsSubdomain.regex(
  /^[^.]+\.(?!(.*\.)?k8s\.io$)[^.]+\./,
  'Must be the name of a CRD, such as etcds.example.com',
);

/** The CRDs that the hub's providers use. Kubernetes' own resources are left out, even if the hub names them. */
async function operatorResources(api: Api): Promise<string[]> {
  const providers = await api.listAll<{ operator?: string }>('/providers');
  return providers.flatMap(({ operator }) => crdName.safeParse(operator).data ?? []);
}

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

  const own = await readOwnContext(name, options);
  const api = options.printSecret ? undefined : new Api(options);
  if (api && accounts) await checkHubAccepts(api, name);
  const allowResource = [...(options.allowResource ?? []), ...(api && accounts ? await operatorResources(api) : [])];
  const kubeconfig = accounts ? await accounts.makeAccount(own, { ...options, allowResource }) : own;
  if (!api) {
    const declared = { name, kubeconfig, labels: labels ?? {}, allowedNamespaces: allowedNamespaces ?? null };
    return printData('yaml', contextSecretFor(declared));
  }
  const body = { kubeconfig: formatKubeconfig(kubeconfig), labels, allowedNamespaces };
  const { server, status } = await api.call<Context>('PUT', contextPath(name), { body });
  print(`context ${name} registered: ${server}${status.reachable ? `, Kubernetes ${status.kubernetesVersion}` : ''}`);
  if (!status.reachable) printStderr(`warning: the hub cannot reach it now: ${status.message}`);
}
