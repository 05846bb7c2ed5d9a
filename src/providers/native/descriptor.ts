import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { allow, OWN } from '../../core/contract/rbac.js';

export const descriptor: ProviderDescriptor = {
  type: 'native',
  rules: {
    watch: [allow(['list'], '', ['configmaps', 'services'])],
    manage: [
      allow(OWN, '', ['configmaps', 'services']),
      allow(OWN, 'apps', ['statefulsets']),
      allow(OWN, 'policy', ['poddisruptionbudgets']),
      allow(OWN, 'networking.k8s.io', ['networkpolicies']),
      allow(['get', 'list', 'create', 'delete'], 'cert-manager.io', ['certificaterequests']),
      allow(['get'], 'cert-manager.io', ['issuers', 'clusterissuers']),
      // A volume that cannot be made shows only in events, and `context check` reads the quotas.
      allow(['list'], '', ['events']),
      allow(['list'], '', ['resourcequotas']),
      // A NodePort needs the nodes' addresses.
      allow(['list'], '', ['nodes']),
    ],
  },
  load: () => import('./native.provider.js'),
};
