import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { allow, FOLLOW, OWN } from '../../core/contract/rbac.js';
import { DRUID_ETCD, DRUID_GROUP, fromDruid } from './foreign/etcd.js';
import { druidOptionsSchema } from './foreign/options.js';

export const descriptor: ProviderDescriptor = {
  type: 'druid',
  options: druidOptionsSchema,
  rules: {
    // The StatefulSet shows which etcd an Etcd with no image runs.
    watch: [allow(['list'], DRUID_GROUP, ['etcds']), allow(['get'], 'apps', ['statefulsets'])],
    manage: [
      allow(OWN, DRUID_GROUP, ['etcds']),
      allow(FOLLOW, 'apps', ['statefulsets']),
      allow(FOLLOW, '', ['configmaps', 'services']),
      allow(FOLLOW, 'coordination.k8s.io', ['leases']),
    ],
  },
  foreignKinds: [{ ...DRUID_ETCD, translate: fromDruid }],
  load: () => import('./druid.provider.js'),
};
