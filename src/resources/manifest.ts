import { z } from 'zod';
import { clusterManifestSchema, type ClusterManifest } from './cluster.js';
import { secretManifestSchema, type SecretManifest } from './secret.js';
import { parseWith, withoutNulls } from './validation.js';

export type Manifest = ClusterManifest | SecretManifest;

const kindSchema = z.object({ kind: z.enum(['EtcdCluster', 'Secret']) });

export function parseClusterManifest(value: unknown): ClusterManifest {
  return parseWith(clusterManifestSchema, withoutNulls(value));
}

export function parseSecretManifest(value: unknown): SecretManifest {
  return parseWith(secretManifestSchema, withoutNulls(value));
}

export function parseManifest(value: unknown): Manifest {
  return parseWith(kindSchema, value).kind === 'Secret' ? parseSecretManifest(value) : parseClusterManifest(value);
}

export const applyResultSchema = z.object({
  dryRun: z.boolean(),
  items: z.array(
    z.object({
      kind: kindSchema.shape.kind,
      namespace: z.string(),
      name: z.string(),
      action: z.enum(['created', 'configured', 'unchanged']),
      changes: z.array(z.string()).describe('The paths that differ from what was stored.'),
    }),
  ),
});

export type ApplyResult = z.output<typeof applyResultSchema>;
export type WriteOutcome = Pick<ApplyResult['items'][number], 'action' | 'changes'>;
