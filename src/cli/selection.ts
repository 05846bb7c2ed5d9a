import { usageError } from './exit.js';
import { isNamespaced, parseName, splitKind, type Target } from './targets.js';

export interface Selection {
  filename?: string[];
  namespace?: string;
}

/** The objects that a command is to act on: those named, and those in the files. */
export async function selectTargets(words: string[], { filename, namespace }: Selection): Promise<Target[]> {
  const { plural, names } = splitKind(words);
  if (!isNamespaced(plural)) throw usageError(`This command does not act on ${plural}.`);
  const named = names.map((name) => ({ plural, ...parseName(name, namespace) }));
  const inFiles = filename ? await (await import('./manifest-files.js')).readTargets(filename, namespace) : [];
  if (named.length + inFiles.length === 0) throw usageError('Name a cluster, or give a manifest with -f.');
  return [...named, ...inFiles];
}
