import { messageOf } from '../../lib/errors.js';
import type { KubeClient } from './client.js';
import { hasStatus, isRefusal } from './errors.js';
import { EVENT, POD, type Event, type KubeObject, type Pod } from './objects.js';

/** A namespace gets its default service account a moment after it is made. */
export function awaitsDefaultAccount(error: unknown): boolean {
  return isRefusal(error) && /serviceaccount "default" not found/.test(messageOf(error));
}

/** The API server's words for why it would not admit the pod, by a dry run. */
export async function refusalOfPod(client: KubeClient, pod: Pod, signal: AbortSignal): Promise<string | undefined> {
  try {
    await client.create(POD, pod, { signal, dryRun: true });
    return undefined;
  } catch (error) {
    // Nothing is learnt if the hub itself may not ask, or a webhook takes no dry run.
    const isAboutTheCall = /cannot create resource|does not support dry run/.test(messageOf(error));
    if (!isRefusal(error) || isAboutTheCall || awaitsDefaultAccount(error)) return undefined;
    return messageOf(error).replace(/^POST \S+ (pods "\S+" is forbidden: )?/, '');
  }
}

/** The latest warning about an object. A volume that cannot be made or mounted shows only there. */
export async function latestWarningOf(
  client: KubeClient,
  { metadata }: KubeObject,
  signal: AbortSignal,
): Promise<string | undefined> {
  const fieldSelector = `involvedObject.uid=${metadata.uid},type=Warning`;
  const timeOf = (event: Event): string => String(event.lastTimestamp ?? event.eventTime);
  try {
    const { items } = await client.list(EVENT, { namespace: metadata.namespace, fieldSelector, signal });
    const [latest] = items
      .filter(({ reason }) => /^(Failed(?!Scheduling)|ProvisioningFailed)/.test(reason ?? ''))
      .sort((a, b) => timeOf(b).localeCompare(timeOf(a)));
    return latest?.message;
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return undefined;
  }
}
