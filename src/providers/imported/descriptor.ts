import type { ProviderDescriptor } from '../../core/contract/descriptor.js';
import { fromChartValues } from './foreign/bitnami-values.js';

export const descriptor: ProviderDescriptor = {
  type: 'imported',
  fromChartValues,
  load: () => import('./imported.provider.js'),
};
