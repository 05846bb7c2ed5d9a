import type { V1PolicyRule } from '@kubernetes/client-node';

/** What the hub may do in a context. Each level includes those before it. */
export const ACCESS_LEVELS = ['watch', 'manage', 'install-operator'] as const;
export type AccessLevel = (typeof ACCESS_LEVELS)[number];

const FOLLOW = ['list', 'watch'];
/** Every write is a server-side apply or a merge patch, so none needs `update`. */
const WRITE = ['get', 'create', 'patch', 'delete'];
const OWN = [...FOLLOW, ...WRITE];
/** A WebSocket to a pod is checked as a `get`, and by newer API servers as a `create` too. */
const CONNECT = ['get', 'create'];

const COREOS = 'etcd.database.coreos.com';
const IMPROBABLE = 'etcd.improbable.io';
const OPERATORS = [COREOS, IMPROBABLE, 'etcd.tkestack.io', 'operator.etcd.io'];
const RBAC = 'rbac.authorization.k8s.io';
const INSTALLED = ['etcd-operator'];

const RULES: Record<AccessLevel, V1PolicyRule[]> = {
  watch: [
    // The UID of kube-system tells one Kubernetes cluster from another.
    { apiGroups: [''], resources: ['namespaces'], resourceNames: ['kube-system'], verbs: ['get'] },
    // Health, inspections and backups of an import by pods.
    { apiGroups: [''], resources: ['pods'], verbs: ['list'] },
    { apiGroups: [''], resources: ['pods/portforward'], verbs: CONNECT },
    { apiGroups: [''], resources: ['nodes'], verbs: ['get'] },
    // Discovery.
    {
      apiGroups: [''],
      resources: ['configmaps', 'persistentvolumeclaims', 'persistentvolumes', 'services'],
      verbs: ['list'],
    },
    { apiGroups: OPERATORS, resources: ['etcdclusters'], verbs: ['list'] },
  ],
  manage: [
    { apiGroups: [''], resources: ['namespaces'], verbs: ['get', 'create'] },
    // Volumes are put on Retain, so that they outlive their claims.
    { apiGroups: [''], resources: ['persistentvolumes'], verbs: ['get', 'patch'] },
    // The native provider. It lists nodes for a NodePort, and sends a snapshot by exec.
    { apiGroups: [''], resources: ['configmaps', 'persistentvolumeclaims', 'pods', 'secrets', 'services'], verbs: OWN },
    { apiGroups: ['apps'], resources: ['statefulsets'], verbs: OWN },
    { apiGroups: ['policy'], resources: ['poddisruptionbudgets'], verbs: OWN },
    { apiGroups: [''], resources: ['nodes'], verbs: ['list'] },
    { apiGroups: [''], resources: ['pods/exec'], verbs: CONNECT },
    // The operators.
    { apiGroups: OPERATORS, resources: ['etcdclusters'], verbs: OWN },
    { apiGroups: [''], resources: ['events'], verbs: FOLLOW },
    { apiGroups: [COREOS], resources: ['etcdrestores'], verbs: ['get'] },
    {
      apiGroups: ['apiextensions.k8s.io'],
      resources: ['customresourcedefinitions'],
      resourceNames: [`etcdclusters.${COREOS}`],
      verbs: ['get'],
    },
    { apiGroups: [IMPROBABLE], resources: ['etcdrestores'], verbs: WRITE },
    { apiGroups: [IMPROBABLE], resources: ['etcdpeers'], verbs: FOLLOW },
    { apiGroups: ['storage.k8s.io'], resources: ['storageclasses'], verbs: ['list'] },
  ],
  // An apply names its object, so even `create` can be held to one name.
  'install-operator': [
    { apiGroups: [''], resources: ['serviceaccounts'], verbs: FOLLOW },
    { apiGroups: [''], resources: ['serviceaccounts'], resourceNames: INSTALLED, verbs: WRITE },
    { apiGroups: ['apps'], resources: ['deployments'], verbs: FOLLOW },
    { apiGroups: ['apps'], resources: ['deployments'], resourceNames: INSTALLED, verbs: WRITE },
    { apiGroups: [RBAC], resources: ['roles', 'rolebindings'], verbs: FOLLOW },
    { apiGroups: [RBAC], resources: ['roles', 'rolebindings'], resourceNames: INSTALLED, verbs: WRITE },
    { apiGroups: [RBAC], resources: ['roles'], resourceNames: INSTALLED, verbs: ['escalate', 'bind'] },
  ],
};

/** `resources` names the CRDs that additional providers use. A built-in operator's `etcdclusters` adds no rule. */
export function rulesFor(level: AccessLevel, resources: string[] = []): V1PolicyRule[] {
  const own = ACCESS_LEVELS.slice(0, ACCESS_LEVELS.indexOf(level) + 1).flatMap((one) => RULES[one]);
  const further = [...new Set(resources)].flatMap((name) => {
    const [plural = '', ...parts] = name.split('.');
    const group = parts.join('.');
    const isCovered = plural === 'etcdclusters' && OPERATORS.includes(group);
    return isCovered ? [] : { apiGroups: [group], resources: [plural], verbs: level === 'watch' ? ['list'] : OWN };
  });
  return [...own, ...further];
}
