import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { allow, OWN } from '../../core/contract/rbac.js';
import { ETCD_IO_CLUSTER, ETCD_IO_GROUP, fromEtcdIo } from './foreign/cluster.js';

export const descriptor: ProviderDescriptor = {
  type: 'etcd-io',
  rules: {
    watch: [allow(['list'], ETCD_IO_GROUP, ['etcdclusters'])],
    manage: [allow(OWN, ETCD_IO_GROUP, ['etcdclusters']), allow(['get'], 'apps', ['statefulsets'])],
  },
  foreignKinds: [{ ...ETCD_IO_CLUSTER, translate: fromEtcdIo }],
  load: () => import('./etcd-io.provider.js'),
};
