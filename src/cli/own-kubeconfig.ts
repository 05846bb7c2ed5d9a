import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { anchorFiles, inlineFiles } from '../clients/kube/kubeconfig-files.js';
import { contextIn, readKubeconfigFile, type Kubeconfig, type KubeconfigFile } from '../clients/kube/kubeconfig.js';
import { listOf, quote, suggest } from '../lib/words.js';
import { CommandError, usageError } from './exit.js';
import { InputReader, nameOfInput, rethrowWithFileName } from './input-files.js';

export interface KubeconfigOptions {
  kubeconfig?: string;
  context?: string;
}

type OwnFile = KubeconfigFile & { path: string };

/** As for kubectl, $KUBECONFIG is a list, and its missing files are passed over. */
function defaultPaths(): string[] {
  const listed = (process.env.KUBECONFIG || join(homedir(), '.kube', 'config')).split(delimiter).filter(Boolean);
  const present = listed.filter((path) => existsSync(path));
  if (present.length > 0) return present;
  throw new CommandError(`There is no kubeconfig at ${listOf(listed)}. Name the file with --kubeconfig.`);
}

function choose(files: OwnFile[], name: string, asked: string | undefined): string | undefined {
  const names = [...new Set(files.flatMap(({ contexts }) => contexts.map((context) => context.name)))];
  const place = listOf(files.map(({ path }) => nameOfInput(path)));
  if (names.includes(asked ?? name)) return asked ?? name;
  if (asked && names.length > 0) throw usageError(`${place} has no context ${quote(asked)}. ${suggest(asked, names)}`);
  // kubectl's current context is no fallback: it may well be another cluster than the user means.
  if (names.length > 1) throw usageError(`${place} has the contexts ${listOf(names)}. Choose one with --context.`);
  return names[0];
}

async function embed(files: OwnFile[], contextName: string): Promise<Kubeconfig> {
  const { kubeconfig, origins } = contextIn(files, contextName);
  const folderOf = ({ path }: OwnFile): string => dirname(resolve(path));
  return inlineFiles(anchorFiles(kubeconfig, folderOf(origins.cluster), folderOf(origins.user)));
}

/** Reads the user's kubeconfig. The result gives the context that `asked` or else `name` picks, with its files embedded. */
export async function readOwnContexts({
  kubeconfig,
}: KubeconfigOptions): Promise<(name: string, asked?: string) => Promise<Kubeconfig>> {
  const reader = new InputReader();
  const files: OwnFile[] = [];
  for (const path of kubeconfig ? [kubeconfig] : defaultPaths())
    files.push({
      path,
      ...(await readKubeconfigFile(await reader.read(path)).catch(rethrowWithFileName(nameOfInput(path)))),
    });
  const place = listOf(files.map(({ path }) => nameOfInput(path)));
  return async (name, asked) => {
    const wanted = choose(files, name, asked);
    if (wanted === undefined) throw new CommandError(`${place} has no contexts. Name a kubeconfig with --kubeconfig.`);
    return embed(files, wanted).catch(rethrowWithFileName(place));
  };
}
