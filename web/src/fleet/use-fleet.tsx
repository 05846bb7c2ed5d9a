import { useDocumentVisibility } from '@mantine/hooks';
import { createContext, use, useEffect, useMemo, useState, useSyncExternalStore, type ReactNode } from 'react';
import { useClock } from '../api/clock';
import { useSession } from '../session/session';
import { Failure, Loading, Note } from '../ui/states';
import { StaleContext } from '../ui/status';
import { FleetFeed, type FleetState } from './feed';
import { inNameOrder, rowsOf, type FleetRow } from './rows';

const FeedContext = createContext(new FleetFeed());

export function FleetProvider({ children }: { children: ReactNode }): ReactNode {
  const [feed] = useState(() => new FleetFeed());
  const { staleAfterMs } = useSession();
  // A browser has six connections to a server, and each open stream holds one.
  const isVisible = useDocumentVisibility() === 'visible';
  useEffect(() => {
    const leaving = new AbortController();
    // The feed polls twice for each of the hub's own polls.
    if (isVisible) void feed.run(Math.min(staleAfterMs / 6, 15_000), leaving.signal);
    return () => leaving.abort();
  }, [feed, isVisible, staleAfterMs]);
  return <FeedContext value={feed}>{children}</FeedContext>;
}

export type Fleet = Pick<FleetState, 'isWhole' | 'error'> & { rows: FleetRow[] };

/** The fleet's clusters, in the order of their names. */
export function useFleet(): Fleet {
  const feed = use(FeedContext);
  const { clusters, readings, isWhole, error } = useSyncExternalStore(feed.subscribe, () => feed.state);
  const { staleAfterMs } = useSession();
  const oldestTrusted = useClock((now) => now - staleAfterMs);
  const sorted = useMemo(() => inNameOrder(clusters.values()), [clusters]);
  const rows = useMemo(() => rowsOf(sorted, readings, oldestTrusted), [sorted, readings, oldestTrusted]);
  return { rows, isWhole, error };
}

/** Shows the fleet's loading and error states around `children`. */
export function FleetLoaded({ fleet, children }: { fleet: Fleet; children: ReactNode }): ReactNode {
  const { rows, isWhole, error } = fleet;
  if (rows.length === 0 && !isWhole) return error ? <Failure error={error} /> : <Loading />;
  return (
    <>
      {error && <Note tone="warn">{error.message} This is what was last known. Trying again…</Note>}
      <StaleContext value={error !== undefined}>{children}</StaleContext>
    </>
  );
}
