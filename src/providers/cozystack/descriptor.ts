import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { allow, OWN } from '../../core/contract/rbac.js';
import { COZYSTACK_CLUSTER, COZYSTACK_GROUP, fromCozystack } from './foreign/cluster.js';
import { cozystackOptionsSchema } from './foreign/options.js';

export const descriptor: ProviderDescriptor = {
  type: 'cozystack',
  options: cozystackOptionsSchema,
  rules: {
    watch: [allow(['list'], COZYSTACK_GROUP, ['etcdclusters'])],
    manage: [
      allow(OWN, COZYSTACK_GROUP, ['etcdclusters']),
      allow(['get', 'list', 'patch', 'delete'], COZYSTACK_GROUP, ['etcdmembers']),
    ],
  },
  foreignKinds: [{ ...COZYSTACK_CLUSTER, translate: fromCozystack }],
  load: () => import('./cozystack.provider.js'),
};
