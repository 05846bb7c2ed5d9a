import type { Context } from '../api/types';
import type { Field } from './fields';

/** Offers the contexts that a namespace may use, and says which cannot take a cluster now. */
export function contextField(path: string, contexts: Context[], namespace: string, operator?: string): Field {
  const options = contexts
    .filter(({ allowedNamespaces }) => allowedNamespaces?.includes(namespace) ?? true)
    .map(({ name, status }) => {
      const lack = operator && !status.operators.includes(operator) ? ` (has no ${operator} operator)` : '';
      return { value: name, label: name + (status.reachable ? lack : ' (unreachable)') };
    });
  const help =
    options.length === 0 ? `No context is open to the namespace ${namespace}. An admin can add one.` : undefined;
  return { path, label: 'Context', options, required: true, help };
}
