import type { UseQueryResult } from '@tanstack/react-query';
import type { Context } from '../api/types';
import type { Field } from './fields';

export type Contexts = Pick<UseQueryResult<Context[]>, 'data' | 'error'>;

/** Offers the contexts that a namespace may use, and says which cannot take a cluster now. */
export function contextField(path: string, { data, error }: Contexts, namespace: string, operator?: string): Field {
  const options = (data ?? [])
    .filter(({ allowedNamespaces }) => allowedNamespaces?.includes(namespace) ?? true)
    .map(({ name, status }) => {
      const lack = operator && !status.operators.includes(operator) ? ` (has no ${operator} operator)` : '';
      return { value: name, label: name + (status.reachable ? lack : ' (unreachable)') };
    });
  const field = { path, label: 'Context', options, required: true };
  if (!data) return { ...field, help: error ? `The contexts could not be listed. ${error.message}` : undefined };
  if (options.length > 0) return field;
  return { ...field, help: `No context is open to the namespace ${namespace}. An admin can add one.` };
}
