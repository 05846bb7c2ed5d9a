import type { EvacuationRequest } from '../../../api/evacuation.js';
import { qualifiedName, type Labels, type ObjectName } from '../../../api/metadata.js';

type Terms = Pick<EvacuationRequest, 'priorityLabel' | 'priorityOrder'>;

/** A higher rank goes first. `undefined` for a value that says nothing of the order. */
export function rankOf(labels: Labels, { priorityLabel, priorityOrder }: Terms): number | undefined {
  const value = labels[priorityLabel] ?? '';
  if (priorityOrder)
    return priorityOrder.includes(value) ? priorityOrder.length - priorityOrder.indexOf(value) : undefined;
  return /^\d+$/.test(value) ? Number(value) : undefined;
}

export function byPriority<Cluster extends ObjectName & { labels: Labels }>(
  clusters: Cluster[],
  terms: Terms,
): Cluster[] {
  const rank = ({ labels }: Cluster): number => rankOf(labels, terms) ?? -1;
  return clusters.toSorted((a, b) => rank(b) - rank(a) || qualifiedName(a).localeCompare(qualifiedName(b)));
}
