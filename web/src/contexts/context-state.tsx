import type { ReactNode } from 'react';
import type { Context } from '../api/types';
import { Status } from '../ui/status';

/** The state is green only for a context that the hub can both reach and watch. */
export function ContextState({ status }: Pick<Context, 'status'>): ReactNode {
  if (!status.reachable) return <Status word="Unreachable" />;
  return <Status word={status.failingWatches.length > 0 ? 'Degraded' : 'Reachable'} />;
}

export function troubleOf({ status: { reachable, message, failingWatches } }: Context): string | undefined {
  if (!reachable) return message ?? 'It does not answer';
  return failingWatches.length > 0 ? `Cannot watch ${failingWatches.join(', ')}` : undefined;
}

export function troubledFirst(contexts: Context[]): Context[] {
  const rankOf = (context: Context): number => Number(context.status.reachable) + Number(!troubleOf(context));
  return contexts.toSorted((a, b) => rankOf(a) - rankOf(b));
}
