import type { ObjectName } from '../api/metadata.js';
import { Api, type ServerOptions } from './api.js';
import { usageError } from './exit.js';
import { noneFound } from './listing.js';
import { collectionPath, isNamespaced, parseObjectRef, singularOf, splitKind, type ObjectRef } from './object-ref.js';
import { checkListable, checkNames, namespaceOf, type ScopeFlags } from './scope.js';

export interface SelectionOptions extends ScopeFlags, ServerOptions {
  filename?: string[];
  all?: boolean;
}

export interface Selected {
  targets: ObjectRef[];
  /** The message for when no object matches. Set only if `--selector` or `--all` chose the targets. */
  ifEmpty?: string;
}

async function selectMatching(plural: ObjectRef['plural'], options: SelectionOptions): Promise<Selected> {
  checkListable(plural, options);
  // Unlike a list, an action reaches beyond one namespace only when it is told to.
  const namespace = namespaceOf(options, 'default');
  const query = { labelSelector: options.selector };
  const found = await new Api(options).listAll<{ metadata: ObjectName }>(collectionPath(plural, namespace), query);
  const hint = namespace && !options.namespace ? ' For others, give -n or -A.' : '';
  return {
    targets: found.map(({ metadata }) => ({ plural, namespace: metadata.namespace, name: metadata.name })),
    ifEmpty: `${noneFound(plural, namespace)}${hint}`,
  };
}

/** The objects that a command acts on: by name and from files, or else by `--selector` or `--all`. */
export async function selectTargets(words: string[], options: SelectionOptions): Promise<Selected> {
  const { filename, namespace, selector, all } = options;
  const { plural, names } = splitKind(words);
  if (!isNamespaced(plural)) throw usageError(`This command does not act on ${plural}.`);
  // An empty selector, as from an unset shell variable, must not select everything.
  if (selector?.trim() === '') throw usageError('--selector is empty. To choose everything, give --all.');
  checkNames(names, options);
  if (selector || all) {
    if (names.length > 0 || filename || (selector && all))
      throw usageError('Choose in one way: with names and -f, with --selector, or with --all.');
    return selectMatching(plural, options);
  }
  const named = names.map((name) => parseObjectRef(plural, name, namespace));
  const inFiles = filename ? await (await import('./manifest-files.js')).readObjectRefs(filename, namespace) : [];
  if (named.length + inFiles.length === 0) throw usageError(`Name a ${singularOf(plural)}, or give -f, -l or --all.`);
  return { targets: [...named, ...inFiles] };
}
