import type { ClusterSpec } from '../../api/cluster.js';
import { KSTONE_GROUP } from '../../api/kstone.js';
import type { Labels } from '../../api/metadata.js';
import { Reason } from '../../api/reason.js';
import { managedFieldsAfterHandOver } from '../../clients/kube/managed-fields.js';
import { describeObject, resourceName, type KubeObject, type OwnerReference } from '../../clients/kube/objects.js';
import { MANAGED_BY_LABEL, type Desired } from '../../clients/kube/owned-objects.js';
import type { DiscoveredCluster, ExistingCluster } from '../../core/contract/existing.js';
import { blocked, RequeueError, wait } from '../../core/contract/hook-result.js';
import type { ClusterScope, Vault } from '../../core/contract/provider.js';
import { describeProblem, Refusal } from '../../lib/errors.js';
import { isEmpty, valueAt, type JsonObject } from '../../lib/json.js';
import { compareQuantities, quantitySchema } from '../../lib/quantity.js';
import { listOf } from '../../lib/words.js';
import { findKeptFields, withKeptFields, type KeptField } from './kept-fields.js';
import { adoptionMismatch, refuseMismatches, type FieldComparison } from './mismatches.js';
import type { OperatorDescriptor, OperatorResource } from './operator.js';

const KEPT_FIELDS = 'kept-fields';

export async function readKeptFields(vault: Vault): Promise<KeptField[]> {
  return (await vault.read<KeptField[]>(KEPT_FIELDS)) ?? [];
}

export function writeKeptFields(vault: Vault, fields: KeptField[]): Promise<void> {
  return vault.write(KEPT_FIELDS, fields);
}

/** An operator's resource in the hub's terms. */
export function specOfResource(operator: OperatorDescriptor, live: OperatorResource): JsonObject {
  try {
    return operator.read({ ...live }).manifest.spec;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw adoptionMismatch(`The operator's resource cannot be read: ${error.message}`);
  }
}

/** The hub replaces kstone as owner. Any other owner would go on undoing the hub's writes, or delete the cluster. */
function isReplaceable({ apiVersion }: OwnerReference): boolean {
  return apiVersion.startsWith(`${KSTONE_GROUP}/`);
}

function otherController({ metadata }: KubeObject): OwnerReference | undefined {
  return metadata.ownerReferences?.find((owner) => owner.controller && !isReplaceable(owner));
}

function handOver(live: KubeObject, applied: KubeObject): JsonObject {
  const owners = live.metadata.ownerReferences?.filter((owner) => !isReplaceable(owner));
  return { managedFields: managedFieldsAfterHandOver(live, applied), ownerReferences: owners?.length ? owners : null };
}

/** The fields that decide the members or can never be corrected. Storage that one side leaves unset matches. */
export function compareEssentials({ size, version, tls, storage }: ClusterSpec, found: JsonObject): FieldComparison[] {
  const foundSize = quantitySchema.safeParse(valueAt(found, ['storage', 'size'])).data;
  const sameSize = foundSize === undefined || compareQuantities(foundSize, storage?.size ?? foundSize) === 0;
  const declaredClass = storage?.storageClassName;
  return [
    ['size', size, found.size],
    ['version', version, found.version ?? version],
    ['tls.enabled', tls?.enabled, valueAt(found, ['tls', 'enabled'])],
    ['storage.size', storage?.size, sameSize ? storage?.size : foundSize],
    [
      'storage.storageClassName',
      declaredClass,
      declaredClass && (valueAt(found, ['storage', 'storageClassName']) ?? declaredClass),
    ],
  ];
}

/**
 * Checks that taking over `live` leaves its spec exactly as it is, and records the fields that must stay as found.
 * `found` is what runs, in the hub's terms.
 */
export async function adoptResource(
  operator: OperatorDescriptor,
  { cluster, objects, vault }: ClusterScope,
  { kind, object: translation }: Desired<OperatorResource>,
  live: OperatorResource,
  found: JsonObject,
): Promise<ExistingCluster['objects'][number]> {
  const name = describeObject(kind, live.metadata);
  if (live.metadata.deletionTimestamp) throw new RequeueError(wait('Leaving', `${name} is being deleted`));
  const owner = otherController(live);
  if (owner) {
    const remedy = 'Stop that controller and remove the owner reference, or import the cluster by its pods.';
    throw new RequeueError(
      blocked(Reason.NotOwned, `${name} is controlled by the ${owner.kind} ${owner.name}. ${remedy}`),
    );
  }
  // Read back, an option that was left out has what the hub puts in its place, such as the names of its own Secrets.
  const declared = specOfResource(operator, translation);
  const fixed = (operator.fixedFields ?? []).filter((path) => path.startsWith('providerOptions.'));
  refuseMismatches(name, [
    ...compareEssentials(cluster.spec, found),
    ...fixed.map((path): FieldComparison => [
      path,
      valueAt(declared, path.split('.')),
      valueAt(found, path.split('.')),
    ]),
  ]);

  const kept = findKeptFields(translation, live);
  const object = withKeptFields(translation, kept);
  const change = await objects.preview({ kind, object }, { adopting: true });
  const touched = change?.changes.filter((path) => path.startsWith('spec')) ?? [];
  if (touched.length > 0) {
    const remedy = 'Declare these as they are: etcdhub discover prints such a manifest.';
    throw adoptionMismatch(`Adopting ${name} would change ${listOf(touched)}. ${remedy}`);
  }
  await writeKeptFields(vault, kept);
  return { kind, object: live, changes: handOver(live, object) };
}

function notesOnOwners(live: KubeObject): string[] {
  const { labels, ownerReferences = [] } = live.metadata;
  const manager = labels?.[MANAGED_BY_LABEL];
  return [
    ...(manager && manager !== 'etcdhub'
      ? [`Its labels say that ${manager} manages it. Stop that first, without deleting it.`]
      : []),
    ...(ownerReferences.some(isReplaceable) ? ["kstone made it. Stop kstone's controller first."] : []),
  ];
}

/** The annotations that steer the operator. The others belong to whatever applied the resource. */
function steeringAnnotations({ apiVersion, metadata }: KubeObject): Labels | undefined {
  const group = apiVersion.slice(0, apiVersion.indexOf('/') + 1);
  const entries = Object.entries(metadata.annotations ?? {}).filter(([key]) => key.includes(group));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function discoveredClusterOf(operator: OperatorDescriptor, live: OperatorResource): DiscoveredCluster {
  const { name, namespace = '', labels } = live.metadata;
  const discovered = {
    source: resourceName(operator.resource),
    namespace,
    name,
    labels,
    podLabels: operator.podLabels(name),
  };
  const owner = otherController(live);
  if (owner) return { ...discovered, notes: [`The ${owner.kind} ${owner.name} controls it, so it cannot be adopted.`] };
  try {
    const { manifest, warnings } = operator.read({ ...live });
    // Without claims, deleting the pods destroys the data.
    const deletionPolicy = isEmpty(manifest.spec.storage) ? 'Orphan' : undefined;
    const spec = { ...manifest.spec, adopt: true, deletionPolicy };
    const notes = [...notesOnOwners(live), ...warnings.map(describeProblem)];
    if (warnings.length > 0) notes.push('Adoption leaves those fields of the resource as they are.');
    return { ...discovered, notes, declaration: { annotations: steeringAnnotations(live), spec } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...discovered, notes: [`It cannot be read: ${error.message}`] };
  }
}
