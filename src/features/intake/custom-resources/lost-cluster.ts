import { z } from 'zod';
import type { ClusterStatus } from '../../../api/cluster-status.js';
import type { ClusterManifest } from '../../../api/cluster.js';
import { dnsLabel } from '../../../api/metadata.js';
import type { FormerCluster } from '../../../core/inventory/clusters/former-cluster.entity.js';
import type { Resource } from './resource.js';

const writtenSchema = z.object({
  clusterId: z.string(),
  placement: z.object({ context: dnsLabel.optional(), provider: dnsLabel }),
  runningSpec: z.object({ targetNamespace: dnsLabel.optional() }).optional(),
  observedGeneration: z.int().optional(),
  observedAt: z.iso.datetime().optional(),
});

/** Where a status says that a cluster ran. Kept until a new cluster has run, since it may be the only trace. */
export function lastKnownLocation(written: Partial<ClusterStatus> | undefined): Partial<ClusterStatus> {
  const { clusterId, placement, runningSpec } = written ?? {};
  return clusterId ? { clusterId, placement, runningSpec } : {};
}

/** Reads the cluster that an earlier hub described in a resource's status, when this hub has no record of it. */
export function lostClusterOf(resource: Resource, { metadata, spec }: ClusterManifest): FormerCluster | undefined {
  const written = writtenSchema.safeParse(resource.status).data;
  if (!written) return undefined;
  const { namespace, name } = metadata;
  const { placement, runningSpec, observedAt = 0, observedGeneration } = written;
  const targetNamespace = runningSpec?.targetNamespace ?? spec.targetNamespace ?? namespace;
  // An edit since that status may have named a backup on purpose.
  const bootstrap = observedGeneration === resource.metadata.generation ? spec.bootstrap : undefined;
  const ran = { ...spec, ...placement, targetNamespace, bootstrap };
  return { namespace, name, cause: 'DatabaseLost', endedAt: new Date(observedAt), clusterUid: null, spec: ran };
}
