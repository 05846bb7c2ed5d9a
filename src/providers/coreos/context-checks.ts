import { hasStatus } from '../../clients/kube/errors.js';
import { CUSTOM_RESOURCE_DEFINITION, resourceName, type Kind, type KubeObject } from '../../clients/kube/objects.js';
import { blocked, done, RequeueError, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { valueAt } from '../../lib/json.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { COREOS_CLUSTER } from './foreign/names.js';
import { coreosOptionsSchema, optionsOf, type Flavour } from './foreign/options.js';

const RESTORE: Kind<KubeObject & { status?: { succeeded?: boolean; reason?: string } }> = {
  apiVersion: COREOS_CLUSTER.apiVersion,
  kind: 'EtcdRestore',
  plural: 'etcdrestores',
};

/** Both flavours serve one group, and only the fork's CRD has a disruption budget. `undefined` if it is unreadable. */
async function detectFlavour({ objects }: ClusterScope): Promise<Flavour | undefined> {
  try {
    const definition = await objects.fetch(CUSTOM_RESOURCE_DEFINITION, { name: resourceName(COREOS_CLUSTER) });
    const versions = valueAt(definition, ['spec', 'versions']);
    if (!Array.isArray(versions)) return undefined;
    const path = ['schema', 'openAPIV3Schema', 'properties', 'spec', 'properties', 'podDisruptionBudget'];
    return versions.some((version) => valueAt(version, path)) ? 'on2it' : 'original';
  } catch (error) {
    if (hasStatus(error, 403)) return undefined;
    throw error;
  }
}

/** The flavour is detected when the cluster is made, and again only if the option changes. */
export async function flavourOf(scope: ClusterScope): Promise<Flavour> {
  const given = optionsOf(scope.cluster).flavour;
  const recorded = coreosOptionsSchema.shape.flavour.parse(scope.published.providerStatus.flavour);
  if (recorded && (given ?? recorded) === recorded) return recorded;
  const detected = await detectFlavour(scope);
  const place = `the operator's CRD in context ${scope.contextName}`;
  const unknown = (message: string): RequeueError => new RequeueError(blocked('FlavourUnknown', message));
  // The fork would move each member to an image tag that does not exist.
  if (given === 'original' && detected === 'on2it')
    throw unknown(`providerOptions.flavour is original, and ${place} is that of ON2IT's fork. Set it to on2it.`);
  const flavour = given ?? detected;
  if (flavour) return flavour;
  throw unknown(
    `The hub cannot read ${place}, which shows its flavour. Set providerOptions.flavour to original or on2it.`,
  );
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
