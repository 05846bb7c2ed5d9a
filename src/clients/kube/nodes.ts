import type { KubeClient } from './client.js';
import { isReady, NODE, ZONE_LABEL, type Node } from './objects.js';

export interface NodeSummary {
  name: string;
  address?: string;
  zone?: string;
  isReady: boolean;
  /** Someone is about to evict its pods. */
  isDraining: boolean;
}

/** The cluster autoscaler and Karpenter do not cordon a node that they remove. */
const LEAVING_TAINTS = ['ToBeDeletedByClusterAutoscaler', 'karpenter.sh/disrupted'];
const FRESH_MS = 3000;
const LIST_TIMEOUT_MS = 20_000;

const lists = new WeakMap<KubeClient, Promise<NodeSummary[]>>();

function nodeAddressOf({ status }: Node): string | undefined {
  const ofType = (wanted: string): string | undefined =>
    status?.addresses?.find(({ type }) => type === wanted)?.address;
  return ofType('InternalIP') ?? ofType('ExternalIP');
}

function summaryOf(node: Node): NodeSummary {
  const { metadata, spec } = node;
  const isLeaving = metadata.deletionTimestamp ?? spec?.taints?.find(({ key }) => LEAVING_TAINTS.includes(key));
  return {
    name: metadata.name,
    address: nodeAddressOf(node),
    zone: metadata.labels?.[ZONE_LABEL],
    isReady: isReady(node),
    isDraining: Boolean(spec?.unschedulable || isLeaving),
  };
}

/** All of a context's clusters share one list, for a few seconds. */
export function recentNodes(kube: KubeClient): Promise<NodeSummary[]> {
  const known = lists.get(kube);
  if (known) return known;
  const list = kube
    .list(NODE, { signal: AbortSignal.timeout(LIST_TIMEOUT_MS) })
    .then(({ items }) => items.map(summaryOf))
    .finally(() => setTimeout(() => lists.delete(kube), FRESH_MS).unref());
  lists.set(kube, list);
  return list;
}
