import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { anchorFiles, inlineFiles } from '../../kube/kubeconfig-files.js';
import { contextNamesOf, formatKubeconfig, parseKubeconfig } from '../../kube/kubeconfig.js';
import type { Context, ContextRemoval } from '../../resources/context.js';
import { codeOf } from '../../support/errors.js';
import { listOf } from '../../support/words.js';
import { Api, type ServerOptions } from '../api.js';
import { CommandError, usageError } from '../exit.js';
import { formatTable, print, remark } from '../output.js';

export interface AddContextOptions extends ServerOptions {
  kubeconfig?: string;
  context?: string;
  label?: string[];
  allowNamespace?: string[];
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

/** One context of the person's kubeconfig, with the files that it names embedded. */
async function readContext(name: string, options: AddContextOptions): Promise<string> {
  const file =
    options.kubeconfig ?? (process.env.KUBECONFIG?.split(delimiter)[0] || join(homedir(), '.kube', 'config'));
  const source = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((error: unknown) => {
    throw new CommandError(`Cannot read ${file} (${codeOf(error)}). Name the file with --kubeconfig.`);
  });
  const names = await contextNamesOf(source);
  const wanted = options.context ?? names.find((one) => one === name);
  // The current context may well be another cluster than the one that is meant.
  if (!wanted && names.length > 1)
    throw usageError(`${file} has the contexts ${listOf(names)}. Choose one with --context.`);
  return formatKubeconfig(
    await inlineFiles(anchorFiles(await parseKubeconfig(source, wanted), dirname(resolve(file)))),
  );
}

export async function addContext(name: string, options: AddContextOptions): Promise<void> {
  const labels = options.label && editLabels({}, options.label);
  const body = { kubeconfig: await readContext(name, options), labels, allowedNamespaces: options.allowNamespace };
  const { server, status } = await new Api(options).call<Context>('PUT', pathOf(name), { body });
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
