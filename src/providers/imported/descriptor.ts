import type { ProviderDescriptor } from '../../core/contract/descriptor.js';

export const descriptor: ProviderDescriptor = {
  load: () => import('./imported.provider.js'),
};
