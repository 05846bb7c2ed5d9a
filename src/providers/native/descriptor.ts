import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { allow, CONNECT, OWN } from '../operator-kit/rbac.js';

export const descriptor: ProviderDescriptor = {
  rules: {
    watch: [allow(['list'], '', ['configmaps', 'services'])],
    manage: [
      allow(OWN, '', ['configmaps', 'services']),
      allow(OWN, 'apps', ['statefulsets']),
      allow(OWN, 'policy', ['poddisruptionbudgets']),
      // A NodePort needs the nodes' addresses, and a snapshot is sent by exec.
      allow(['list'], '', ['nodes']),
      allow(CONNECT, '', ['pods/exec']),
    ],
  },
  load: () => import('./native.provider.js'),
};
