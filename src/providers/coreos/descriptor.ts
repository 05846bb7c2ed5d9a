import { RBAC_GROUP } from '../../clients/kube/objects.js';
import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { allow, FOLLOW, OWN, WRITE } from '../../core/contract/rbac.js';
import { fromCoreosBackup, fromCoreosRestore } from './foreign/backups.js';
import { fromCoreos } from './foreign/cluster.js';
import { COREOS_API_GROUP, COREOS_CLUSTER, OPERATOR_KEYS, OPERATOR_NAME } from './foreign/names.js';
import { coreosOptionsSchema } from './foreign/options.js';

export const descriptor: ProviderDescriptor = {
  type: 'coreos',
  options: coreosOptionsSchema,
  rules: {
    watch: [allow(['list'], COREOS_API_GROUP, ['etcdclusters'])],
    manage: [
      allow(OWN, COREOS_API_GROUP, ['etcdclusters']),
      allow(['get'], COREOS_API_GROUP, ['etcdrestores']),
      allow(['get'], 'apiextensions.k8s.io', ['customresourcedefinitions'], [`etcdclusters.${COREOS_API_GROUP}`]),
      allow(FOLLOW, '', ['events']),
    ],
    // An apply names its object, so even `create` can be held to one name.
    'install-operator': [
      allow(FOLLOW, '', ['serviceaccounts']),
      allow(WRITE, '', ['serviceaccounts'], [OPERATOR_NAME]),
      allow(FOLLOW, 'apps', ['deployments']),
      allow(WRITE, 'apps', ['deployments'], [OPERATOR_NAME]),
      allow(FOLLOW, RBAC_GROUP, ['roles', 'rolebindings']),
      allow(WRITE, RBAC_GROUP, ['roles', 'rolebindings'], [OPERATOR_NAME]),
      allow(['escalate', 'bind'], RBAC_GROUP, ['roles'], [OPERATOR_NAME]),
    ],
  },
  foreignKinds: [
    { ...COREOS_CLUSTER, translate: fromCoreos },
    { ...COREOS_CLUSTER, kind: 'EtcdBackup', translate: fromCoreosBackup, appliesDirectly: true },
    { ...COREOS_CLUSTER, kind: 'EtcdRestore', translate: fromCoreosRestore },
  ],
  secretKeys: OPERATOR_KEYS,
  load: () => import('./coreos.provider.js'),
};
