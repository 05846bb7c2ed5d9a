import type { NewEvent } from '../../../api/cluster-status.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import { hasStatus } from '../../../clients/kube/errors.js';
import { EVENT, type KubeObject } from '../../../clients/kube/objects.js';
import { fingerprint } from '../../../lib/json.js';

const LONGEST_MESSAGE = 1024;

/** Publishes an event on a resource. The event's name comes from its time and `identity`, so a repeat is dropped. */
export async function publishEvent(
  client: KubeClient,
  { apiVersion, kind, metadata: { name, namespace, uid } }: KubeObject,
  { type, reason, message, time }: NewEvent & { time: Date },
  identity: unknown,
  signal: AbortSignal,
): Promise<void> {
  const event = {
    apiVersion: EVENT.apiVersion,
    kind: EVENT.kind,
    // Names start with the time, because kubectl lists events by name.
    metadata: { name: `${name}.${time.getTime().toString(16)}${fingerprint([uid, identity]).slice(0, 8)}`, namespace },
    involvedObject: { apiVersion, kind, name, namespace, uid },
    source: { component: 'etcdhub' },
    type,
    reason,
    message: message.slice(0, LONGEST_MESSAGE),
    firstTimestamp: time,
    lastTimestamp: time,
    count: 1,
  };
  try {
    await client.create(EVENT, event, { signal });
  } catch (error) {
    // A namespace that is being deleted takes no new events, and that must not hold up its clusters' deletion.
    const namespaceClosing = hasStatus(error, 403) && error.message.includes('being terminated');
    if (!hasStatus(error, 409) && !namespaceClosing) throw error;
  }
}
