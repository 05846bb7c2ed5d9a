import { z } from 'zod';
import { parseJson } from '../../lib/json.js';
import type { KubeClient } from './client.js';
import { hasStatus } from './errors.js';
import { VOLUME, VOLUME_CLAIM, type Volume, type VolumeClaim } from './objects.js';
import { CLUSTER_LABEL, desired, RETAINED_ANNOTATION } from './owned-objects.js';

/** On each member's PersistentVolume, which is all that is left once its namespace has been deleted. */
export const VOLUME_RECORD_ANNOTATION = 'etcdhub.dev/volume';

const recordSchema = z.object({
  time: z.string(),
  /** The volumes of all the members at that time. A volume that a later record leaves out is a former member's. */
  members: z.array(z.string()),
  claimLabels: z.record(z.string(), z.string()),
  /** The value of `RETAINED_ANNOTATION` for a claim of this volume. */
  retained: z.string(),
});

export type VolumeRecord = z.output<typeof recordSchema>;

export function volumeRecordOf({ metadata }: Volume): VolumeRecord | undefined {
  return recordSchema.safeParse(parseJson(metadata.annotations?.[VOLUME_RECORD_ANNOTATION] ?? '')).data;
}

/** The volume's claim is gone. Kubernetes says `Available` once the volume has been told to wait for a new claim. */
export function isUnclaimed({ metadata, status }: Volume): boolean {
  return !metadata.deletionTimestamp && (status?.phase === 'Released' || status?.phase === 'Available');
}

/** Of one cluster's volumes, those that its members last had. */
export function lastMembersAmong(volumes: Volume[]): Volume[] {
  const [latest] = volumes.flatMap((one) => volumeRecordOf(one) ?? []).sort((a, b) => b.time.localeCompare(a.time));
  return volumes.filter(({ metadata }) => latest?.members.includes(metadata.name));
}

/** The volumes that a hub has recorded. Credentials that may not list volumes find none. */
export async function listKeptVolumes(
  kube: KubeClient,
  { name, namespace }: { name?: string; namespace?: string },
  signal: AbortSignal,
): Promise<Volume[]> {
  const filter = ({ spec }: Volume): boolean => !namespace || spec?.claimRef?.namespace === namespace;
  const labelSelector = name ? `${CLUSTER_LABEL}=${name}` : CLUSTER_LABEL;
  try {
    return (await kube.list(VOLUME, { labelSelector, filter, signal })).items;
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return [];
  }
}

/** The claim that a volume had, as a deletion under `RetainData` would have left it. */
export function formerClaimOf(volume: Volume): VolumeClaim {
  const { claimRef, accessModes, capacity, storageClassName = '', volumeMode } = volume.spec ?? {};
  const { claimLabels: labels, retained = '' } = volumeRecordOf(volume) ?? {};
  const annotations = { [RETAINED_ANNOTATION]: retained };
  const resources = { requests: capacity };
  return desired(VOLUME_CLAIM, {
    metadata: { name: claimRef?.name ?? '', namespace: claimRef?.namespace, labels, annotations },
    spec: { volumeName: volume.metadata.name, accessModes, resources, storageClassName, volumeMode },
  }).object;
}
