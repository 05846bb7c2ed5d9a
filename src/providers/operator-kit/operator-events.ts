import { hasStatus } from '../../clients/kube/errors.js';
import { EVENT, type Event, type Kind, type KubeObject } from '../../clients/kube/objects.js';
import type { ClusterScope, ObjectFeed, ProviderReport } from '../../core/contract/provider.js';

/** The Kubernetes events about an operator's resources. `clusterOf` is given the involved object's kind and name. */
export function eventFeed({ apiVersion }: Kind, clusterOf: (kind: string, name: string) => string): ObjectFeed<Event> {
  return {
    kind: EVENT,
    fieldSelector: `involvedObject.apiVersion=${apiVersion}`,
    clusterOf: ({ involvedObject: { kind = '', name = '' } }) => clusterOf(kind, name),
  };
}

function timeOf({ lastTimestamp, metadata }: Event): string {
  return String(lastTimestamp ?? metadata.creationTimestamp);
}

/** What the operator has recorded since `live` was made. Older events are about an earlier cluster of its name. */
export async function relayEvents(
  scope: ClusterScope,
  feed: ObjectFeed<Event>,
  live: KubeObject,
): Promise<ProviderReport['events']> {
  const events = await scope.follow(feed).catch((error: unknown) => {
    // The context's status already says that the watch is refused.
    if (hasStatus(error, 403)) return [];
    throw error;
  });
  const { uid, creationTimestamp = '' } = live.metadata;
  const isOwn = ({ involvedObject, metadata }: Event): boolean =>
    involvedObject.kind === live.kind && involvedObject.uid
      ? involvedObject.uid === uid
      : (metadata.creationTimestamp ?? '') >= creationTimestamp;
  const order = (event: Event): string => `${timeOf(event)} ${event.metadata.name.split('.').at(-1)}`;
  return events
    .filter(isOwn)
    .sort((a, b) => (order(a) < order(b) ? -1 : 1))
    .map(({ metadata, count, type, reason = '', message = '' }) => ({
      // Kubernetes counts a repeat in the same event. A repeated Normal event is relayed again, and a Warning is not.
      id: `${metadata.uid} ${type === 'Warning' ? 1 : (count ?? 1)}`,
      type: type === 'Warning' ? 'Warning' : 'Normal',
      reason: reason.replace(/[^A-Za-z0-9]/g, '').slice(0, 64) || 'OperatorEvent',
      message: `The operator reports: ${message}`,
    }));
}
