import { KSTONE_API_VERSIONS, KSTONE_OPERATOR_CLUSTER } from '../../api/kstone.js';
import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { allow, OWN } from '../../core/contract/rbac.js';
import { fromKstone } from './foreign/cluster.js';
import { fromKstoneOperator } from './foreign/operator-cluster.js';
import { kstoneOptionsSchema } from './foreign/options.js';

const OWN_CLUSTER = { kind: 'EtcdCluster', translate: fromKstone, appliesDirectly: true } as const;

export const descriptor: ProviderDescriptor = {
  type: 'kstone',
  options: kstoneOptionsSchema,
  rules: {
    watch: [allow(['list'], 'etcd.tkestack.io', ['etcdclusters'])],
    manage: [allow(OWN, 'etcd.tkestack.io', ['etcdclusters'])],
  },
  foreignKinds: [
    { ...KSTONE_OPERATOR_CLUSTER, translate: fromKstoneOperator },
    ...KSTONE_API_VERSIONS.map((apiVersion) => ({ apiVersion, ...OWN_CLUSTER })),
  ],
  // kstone's dashboard stores every key, filled in or not.
  secretKeys: { ca: 'ca.pem', cert: 'client.pem', key: 'client-key.pem', mayBeBlank: true },
  load: () => import('./kstone.provider.js'),
};
