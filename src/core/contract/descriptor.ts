import type { V1PolicyRule } from '@kubernetes/client-node';
import type { Type } from '@nestjs/common';
import type { z } from 'zod';
import type { ChartTranslation, ForeignKind } from '../../api/foreign.js';
import type { SecretKeys } from '../../clients/etcd/credentials.js';
import type { JsonObject } from '../../lib/json.js';
import type { ClusterProvider } from './provider.js';

/** What the hub may do in a context. Each level includes those before it. */
export const ACCESS_LEVELS = ['watch', 'manage', 'install-operator'] as const;
export type AccessLevel = (typeof ACCESS_LEVELS)[number];
export type RulesByLevel = Partial<Record<AccessLevel, V1PolicyRule[]>>;

/** What is known of a provider without loading its hooks. The CLI reads it too. */
export interface ProviderDescriptor {
  type: string;
  /** The provider's `options`, for the CRDs. */
  options?: z.ZodType;
  /** The formats of other projects that it teaches the hub to read. */
  foreignKinds?: ForeignKind[];
  /** Reads the values of a Helm chart that runs etcd. Throws a refusal for a field that cannot be read. */
  fromChartValues?(
    this: void,
    values: JsonObject,
    release: string | undefined,
    namespace: string | undefined,
  ): ChartTranslation;
  secretKeys?: SecretKeys;
  /** What its hooks need in a context, beyond the rules that every provider gets. */
  rules?: RulesByLevel;
  /** `services` are Nest providers that the hub makes beside it. */
  load(): Promise<{ provider: ClusterProvider; services?: Type[] }>;
}
