import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { allow, FOLLOW, OWN } from '../../core/contract/rbac.js';
import { fromImprobableBackup, fromImprobableRestore, fromImprobableSchedule } from './foreign/backups.js';
import { fromImprobable, IMPROBABLE_API_VERSION as apiVersion, IMPROBABLE_GROUP } from './foreign/cluster.js';
import { improbableOptionsSchema } from './foreign/options.js';

export const descriptor: ProviderDescriptor = {
  type: 'improbable',
  options: improbableOptionsSchema,
  rules: {
    watch: [allow(['list'], IMPROBABLE_GROUP, ['etcdclusters'])],
    manage: [
      allow(OWN, IMPROBABLE_GROUP, ['etcdclusters']),
      allow(FOLLOW, IMPROBABLE_GROUP, ['etcdpeers']),
      allow(FOLLOW, '', ['events']),
    ],
  },
  foreignKinds: [
    { apiVersion, kind: 'EtcdCluster', translate: fromImprobable },
    { apiVersion, kind: 'EtcdBackup', translate: fromImprobableBackup, appliesDirectly: true },
    { apiVersion, kind: 'EtcdBackupSchedule', translate: fromImprobableSchedule, appliesDirectly: true },
    { apiVersion, kind: 'EtcdRestore', translate: fromImprobableRestore, appliesDirectly: true },
  ],
  load: () => import('./improbable.provider.js'),
};
