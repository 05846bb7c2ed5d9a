/** A job's request for a concurrency slot. */
export interface SlotRequest {
  namespace: string;
  /** `urgent`: writes are stopped until the job is done. `requested`: somebody waits for the job. */
  priority: 'urgent' | 'requested' | 'scheduled';
}

export interface SlotHolder {
  namespace: string;
  /** The job has made no progress lately, so it costs the hub very little. */
  stalled: boolean;
}

/**
 * Returns the job that may start now, or `undefined`. `waiting` is in order of arrival.
 *
 * A free slot goes to the namespace that holds the fewest, and among equals to the one that was served longest ago.
 * A namespace that holds none needs no free slot while fewer than `slots` others make progress, so no namespace waits
 * for the end of another's backlog. A stalled job counts only against its own namespace.
 */
export function nextToStart<Request extends SlotRequest>(
  waiting: Iterable<Request>,
  holders: SlotHolder[],
  slots: number,
  servedAt: ReadonlyMap<string, number> = new Map(),
): Request | undefined {
  const moving = holders.filter(({ stalled }) => !stalled);
  const movingNamespaces = new Set(moving.map(({ namespace }) => namespace)).size;
  const [held, heldMoving] = [countByNamespace(holders), countByNamespace(moving)];
  let best: { request: Request; rank: number[] } | undefined;
  for (const request of waiting) {
    const { namespace, priority } = request;
    if (priority === 'urgent') return request;
    const own = held.get(namespace) ?? 0;
    const taken = own === 0 ? movingNamespaces : own + moving.length - (heldMoving.get(namespace) ?? 0);
    if (taken >= slots) continue;
    const rank = [own, priority === 'scheduled' ? 1 : 0, servedAt.get(namespace) ?? 0];
    if (!best || isBefore(rank, best.rank)) best = { request, rank };
  }
  return best?.request;
}

function countByNamespace(holders: SlotHolder[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { namespace } of holders) counts.set(namespace, (counts.get(namespace) ?? 0) + 1);
  return counts;
}

function isBefore(one: number[], other: number[]): boolean {
  const first = one.findIndex((value, index) => value !== other[index]);
  return (one[first] ?? 0) < (other[first] ?? 0);
}
