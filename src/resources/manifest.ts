import { z } from 'zod';
import { refuse } from '../support/errors.js';
import { clusterSetManifestSchema, type ClusterSetManifest } from './cluster-set.js';
import { clusterManifestSchema, type ClusterManifest } from './cluster.js';
import { isForeignCluster } from './foreign/convert.js';
import { secretManifestSchema, type SecretManifest } from './secret.js';
import { parseWith, withoutNulls } from './validation.js';

export type Manifest = ClusterManifest | ClusterSetManifest | SecretManifest;

export const kindSchema = z.object({ kind: z.enum(['EtcdCluster', 'EtcdClusterSet', 'Secret']) });

export function parseClusterManifest(value: unknown): ClusterManifest {
  if (isForeignCluster(value)) {
    const message = "This is another project's resource. Turn it into the hub's form with: etcdhub convert -f FILE";
    throw refuse('Invalid', [{ path: 'apiVersion', message }]);
  }
  return parseWith(clusterManifestSchema, withoutNulls(value));
}

export function parseClusterSetManifest(value: unknown): ClusterSetManifest {
  return parseWith(clusterSetManifestSchema, withoutNulls(value));
}

export function parseSecretManifest(value: unknown): SecretManifest {
  return parseWith(secretManifestSchema, withoutNulls(value));
}

const PARSERS = {
  EtcdCluster: parseClusterManifest,
  EtcdClusterSet: parseClusterSetManifest,
  Secret: parseSecretManifest,
};

export function parseManifest(value: unknown): Manifest {
  return PARSERS[parseWith(kindSchema, value).kind](value);
}
