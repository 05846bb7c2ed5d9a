import { hasStatus } from '../../kube/errors.js';
import { CUSTOM_RESOURCE_DEFINITION, resourceName, type Kind, type KubeObject } from '../../kube/objects.js';
import { valueAt } from '../../support/json.js';
import { referenceTo } from '../common/managed-spec.js';
import { blocked, done, HeldUp, wait, type HookResult } from '../hook-result.js';
import type { ClusterScope } from '../provider.js';
import { optionsOf, optionsSchema, type Flavour } from './options.js';
import { COREOS_OPERATOR } from './translation.js';

const RESTORE: Kind<KubeObject & { status?: { succeeded?: boolean; reason?: string } }> = {
  apiVersion: COREOS_OPERATOR.resource.apiVersion,
  kind: 'EtcdRestore',
  plural: 'etcdrestores',
};

/** What is known without asking the context. */
export function knownFlavour({ cluster, published }: ClusterScope): Flavour | undefined {
  return optionsOf(cluster).flavour ?? optionsSchema.shape.flavour.parse(published.providerStatus.flavour);
}

/** Both flavours serve the same group. Only the fork's CRD has a disruption budget. */
export async function detectFlavour({ objects, contextName }: ClusterScope): Promise<Flavour> {
  const name = resourceName(COREOS_OPERATOR.resource);
  const definition = await objects.fetch(CUSTOM_RESOURCE_DEFINITION, { name }).catch((error: unknown) => {
    if (!hasStatus(error, 403)) throw error;
    const cause = `The hub may not read the CRD ${name} in context ${contextName}, which shows the operator's flavour`;
    throw new HeldUp(blocked('FlavourUnknown', `${cause}. Set providerOptions.flavour to original or on2it.`));
  });
  const versions = valueAt(definition, ['spec', 'versions']);
  // Only a dry run gets this far without the CRD.
  if (!Array.isArray(versions)) return 'on2it';
  const path = ['schema', 'openAPIV3Schema', 'properties', 'spec', 'properties', 'podDisruptionBudget'];
  return versions.some((version) => valueAt(version, path)) ? 'on2it' : 'original';
}

/** The operator's restore deletes the cluster's resource and makes it again. The hub must not step in meanwhile. */
export async function waitForRestore({ cluster, objects }: ClusterScope): Promise<HookResult> {
  const restore = await objects.fetch(RESTORE, referenceTo(cluster)).catch((error: unknown) => {
    if (!hasStatus(error, 403)) throw error;
  });
  if (!restore || restore.status?.succeeded || restore.status?.reason) return done;
  return wait(
    'Restoring',
    `Waiting for the EtcdRestore ${cluster.name} to end. If nothing is running it, delete it`,
    5000,
  );
}
