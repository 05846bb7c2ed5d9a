import type { V1PolicyRule } from '@kubernetes/client-node';

export const FOLLOW = ['list', 'watch'];
/** Every write is a server-side apply or a merge patch, so none needs `update`. */
export const WRITE = ['get', 'create', 'patch', 'delete'];
export const OWN = [...FOLLOW, ...WRITE];
/** A WebSocket to a pod is checked as a `get`, and by newer API servers as a `create` too. */
export const CONNECT = ['get', 'create'];

export function allow(verbs: string[], group: string, resources: string[], resourceNames?: string[]): V1PolicyRule {
  return { apiGroups: [group], resources, ...(resourceNames && { resourceNames }), verbs };
}
