import * as providers from '../providers/index.js';

export const FOREIGN_KINDS = Object.values(providers).flatMap(({ foreignKinds = [] }) => foreignKinds);

export const [fromChartValues] = Object.values(providers).flatMap((descriptor) => descriptor.fromChartValues ?? []);
