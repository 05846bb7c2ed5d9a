import type { V1Deployment, V1PodSpec, V1PolicyRule } from '@kubernetes/client-node';
import type { UndatedCondition } from '../../api/conditions.js';
import { hasStatus } from '../../clients/kube/errors.js';
import { RBAC_GROUP, SERVICE_ACCOUNT, type Kind, type KubeObject } from '../../clients/kube/objects.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { allow } from '../../core/contract/rbac.js';
import { listOf } from '../../lib/words.js';
import { referenceTo, resourcesOf } from '../operator-kit/managed-spec.js';
import { flavourOf } from './context-checks.js';
import { COREOS_API_GROUP, COREOS_CLUSTER, OPERATOR_NAME } from './foreign/names.js';
import { optionsOf, type Flavour, type Installation } from './foreign/options.js';
import { SCOPE_ANNOTATION } from './translation.js';

type Body<Fields> = KubeObject & Fields;

const ROLE: Kind<Body<{ rules: V1PolicyRule[] }>> = { apiVersion: `${RBAC_GROUP}/v1`, kind: 'Role', plural: 'roles' };
const ROLE_BINDING: Kind<Body<{ roleRef: object; subjects: object[] }>> = {
  apiVersion: `${RBAC_GROUP}/v1`,
  kind: 'RoleBinding',
  plural: 'rolebindings',
};
const DEPLOYMENT: Kind<Body<Pick<V1Deployment, 'spec' | 'status'>>> = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  plural: 'deployments',
};

/** In the order in which they are removed. */
export const INSTALLED_KINDS: Kind[] = [DEPLOYMENT, ROLE_BINDING, ROLE, SERVICE_ACCOUNT];

const IMAGES: Record<Flavour, string> = {
  // The last release of the original cannot bring up a cluster on Kubernetes 1.21 or later. This is HyperShift's build.
  original: 'quay.io/hypershift/etcd-operator:v0.9.4-patched',
  on2it: 'ghcr.io/on2itsecurity/etcd-operator:v1.2.2',
};

const NON_ROOT_ID = 1000;

// Not "*", which the hub could grant only if it held "*" itself.
const MANAGE = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

function rulesFor(flavour: Flavour): V1PolicyRule[] {
  const forkRules = [
    allow(MANAGE, 'coordination.k8s.io', ['leases']),
    allow(MANAGE, 'policy', ['poddisruptionbudgets']),
  ];
  return [
    allow(MANAGE, COREOS_API_GROUP, ['etcdclusters', 'etcdbackups', 'etcdrestores']),
    allow(MANAGE, '', ['pods', 'services', 'endpoints', 'persistentvolumeclaims', 'events']),
    allow(MANAGE, 'apps', ['deployments']),
    allow(['get'], '', ['secrets']),
    ...(flavour === 'on2it' ? forkRules : []),
  ];
}

function podSpecFor(flavour: Flavour, installation: Installation): V1PodSpec {
  const {
    image = IMAGES[flavour],
    resources = { requests: { cpu: '10m', memory: '50Mi' } },
    ...scheduling
  } = installation;
  const ownPod = Object.entries({ MY_POD_NAME: 'metadata.name', MY_POD_NAMESPACE: 'metadata.namespace' });
  return {
    ...scheduling,
    serviceAccountName: OPERATOR_NAME,
    securityContext: { runAsNonRoot: true, runAsUser: NON_ROOT_ID, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [
      {
        name: OPERATOR_NAME,
        image,
        command: ['etcd-operator'],
        args: ['-create-crd=false'],
        env: ownPod.map(([name, fieldPath]) => ({ name, valueFrom: { fieldRef: { fieldPath } } })),
        resources: resourcesOf({ resources }),
        securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
      },
    ],
  };
}

/** One operator for the clusters of a namespace, with the Deployment last. Empty unless the cluster asks for it. */
export async function installationOf(scope: ClusterScope): Promise<Desired[]> {
  const { installOperator: installation } = optionsOf(scope.cluster);
  if (!installation) return [];
  const flavour = await flavourOf(scope);
  const metadata = referenceTo(scope.cluster, OPERATOR_NAME);
  const labels = { name: OPERATOR_NAME, app: OPERATOR_NAME };
  return [
    desired(SERVICE_ACCOUNT, { metadata }),
    desired(ROLE, { metadata, rules: rulesFor(flavour) }),
    desired(ROLE_BINDING, {
      metadata,
      roleRef: { apiGroup: RBAC_GROUP, kind: ROLE.kind, name: OPERATOR_NAME },
      subjects: [{ kind: SERVICE_ACCOUNT.kind, ...metadata }],
    }),
    desired(DEPLOYMENT, {
      metadata,
      spec: {
        replicas: 1,
        selector: { matchLabels: { name: OPERATOR_NAME } },
        template: { metadata: { labels }, spec: podSpecFor(flavour, installation) },
      },
    }),
  ];
}

export async function judgeInstallation(scope: ClusterScope): Promise<UndatedCondition[]> {
  const wanted = (await installationOf(scope)).find(({ kind }) => kind === DEPLOYMENT);
  if (!wanted) return [];
  const { namespace } = wanted.object.metadata;
  const live = await scope.shared.peek(DEPLOYMENT, wanted.object.metadata);
  const judged = (status: UndatedCondition['status'], reason: string, message: string): UndatedCondition[] => [
    { type: 'OperatorInstalled', status, reason, message },
  ];
  if (!live?.status?.availableReplicas) {
    return judged(
      'False',
      'NotAvailable',
      `The operator is not running. See: kubectl describe pods -n ${namespace} -l name=${OPERATOR_NAME}`,
    );
  }
  const dissenters = scope.shared.conflictingUsers(wanted, live);
  if (dissenters.length === 0) return judged('True', 'Available', `The operator runs in namespace ${namespace}`);
  const cause = `The operator is shared with ${listOf(dissenters)}, whose installOperator differs`;
  return judged('False', 'SettingsDiffer', `${cause}. It changes only when all ask for the same`);
}

/** Gives up a deleted cluster's share in the operator. The operator stays while it serves any other resource. */
export async function leaveOperator({ cluster, kube, shared, signal }: ClusterScope): Promise<void> {
  const operator = referenceTo(cluster, OPERATOR_NAME);
  const served = await kube.serves(COREOS_CLUSTER, { signal });
  const others = served ? (await kube.list(COREOS_CLUSTER, { namespace: operator.namespace, signal })).items : [];
  const neededElsewhere = others.some(({ metadata }) => metadata.annotations?.[SCOPE_ANNOTATION] !== 'clusterwide');
  try {
    for (const kind of INSTALLED_KINDS) await shared.leave(kind, operator, { neededElsewhere });
  } catch (error) {
    // Credentials that were never meant to install an operator may not look for one.
    if (!hasStatus(error, 403) || optionsOf(cluster).installOperator) throw error;
  }
}
