import type { V1PolicyRule } from '@kubernetes/client-node';
import type { RulesByLevel } from './descriptor.js';

export const FOLLOW = ['list', 'watch'];
/** Every write is a server-side apply or a merge patch, so none needs `update`. */
export const WRITE = ['get', 'create', 'patch', 'delete'];
export const OWN = [...FOLLOW, ...WRITE];
/** A WebSocket to a pod is checked as a `get`, and by newer API servers as a `create` too. */
export const CONNECT = ['get', 'create'];

export function allow(verbs: string[], group: string, resources: string[], resourceNames?: string[]): V1PolicyRule {
  return { apiGroups: [group], resources, ...(resourceNames && { resourceNames }), verbs };
}

/** What the hub needs in a context, whatever the provider. */
export const COMMON_RULES: RulesByLevel = {
  watch: [
    // The UID of kube-system tells one Kubernetes cluster from another.
    allow(['get'], '', ['namespaces'], ['kube-system']),
    // Health, inspections and backups.
    allow(['list'], '', ['pods']),
    allow(CONNECT, '', ['pods/portforward']),
    allow(['get'], '', ['nodes']),
    // Discovery of retained data.
    allow(['list'], '', ['persistentvolumeclaims', 'persistentvolumes']),
  ],
  manage: [
    allow(['get', 'create'], '', ['namespaces']),
    // Volumes are put on Retain, so that they outlive their claims.
    allow(['get', 'patch'], '', ['persistentvolumes']),
    allow(OWN, '', ['persistentvolumeclaims', 'pods', 'secrets']),
    // A restore sends its snapshot by exec.
    allow(CONNECT, '', ['pods/exec']),
    allow(['list'], 'storage.k8s.io', ['storageclasses']),
  ],
};
