import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { fromChartValues } from './bitnami/values.js';

export const descriptor: ProviderDescriptor = {
  fromChartValues,
  load: () => import('./imported.provider.js'),
};
