import type { KubeObject } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration } from '../../core/contract/provider.js';
import { canonicalJson, isObject, parseJson } from '../../lib/json.js';
import { DEFAULT_REQUESTS } from './managed-spec.js';

/** On a resource that the hub made with default requests. Any other resource never gets them, and so restarts nothing. */
const ANNOTATION = 'etcdhub.dev/default-requests';

/** Translates a cluster that gives no `pod.resources` as if it gave the requests with which its resource began. */
export function withDefaultRequests<T extends KubeObject>(
  cluster: Declaration,
  live: KubeObject | undefined,
  translate: (cluster: Declaration) => Desired<T>,
): Desired<T> {
  const { spec } = cluster;
  const requests = live
    ? parseJson(live.metadata.annotations?.[ANNOTATION] ?? '')
    : !spec.pod?.resources && DEFAULT_REQUESTS;
  if (!isObject(requests)) return translate(cluster);
  const resources = spec.pod?.resources ?? { requests: requests as Record<string, string> };
  const translation = translate({ ...cluster, spec: { ...spec, pod: { ...spec.pod, resources } } });
  const { metadata } = translation.object;
  metadata.annotations = { ...metadata.annotations, [ANNOTATION]: canonicalJson(requests) };
  return translation;
}
