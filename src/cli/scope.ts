import { usageError } from './exit.js';
import type { Plural } from './object-ref.js';

export interface ScopeFlags {
  namespace?: string;
  allNamespaces?: boolean;
  selector?: string;
}

/** Returns `undefined` for all namespaces. As with kubectl, `-A` wins over `-n`. */
export function namespaceOf({ namespace, allNamespaces }: ScopeFlags, fallback?: string): string | undefined {
  return allNamespaces ? undefined : namespace || fallback;
}

/** The hub lists Secrets only by namespace. */
export function checkListable(plural: Plural, { allNamespaces }: ScopeFlags): void {
  if (plural === 'secrets' && allNamespaces)
    throw usageError('Secrets are listed one namespace at a time. Give -n NAMESPACE in place of -A.');
}

/** Refuses a filter together with a name: the filter would be ignored, yet seem to have been applied. */
export function checkNames(names: string[], { allNamespaces, selector }: ScopeFlags): void {
  if (names.length > 0 && selector) throw usageError('Give a name or --selector, and not both.');
  const bare = names.find((name) => !name.includes('/'));
  if (bare && allNamespaces) throw usageError(`A name is not looked up with -A. Write NAMESPACE/${bare}, or give -n.`);
}
