import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { anchorFiles, inlineFiles } from '../clients/kube/kubeconfig-files.js';
import { contextNamesOf, parseKubeconfig, type Kubeconfig } from '../clients/kube/kubeconfig.js';
import { listOf, quote, suggest } from '../lib/words.js';
import { CommandError, usageError } from './exit.js';
import { InputReader, nameOfInput, rethrowWithFileName } from './input-files.js';

export interface KubeconfigOptions {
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
export async function readOwnContext(name: string, options: KubeconfigOptions): Promise<Kubeconfig> {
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
