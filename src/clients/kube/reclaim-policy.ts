import type { JsonObject } from '../../lib/json.js';
import type { KubeClient } from './client.js';
import { hasStatus } from './errors.js';
import { VOLUME, type Volume, type VolumeClaim } from './objects.js';

/** On a volume that the hub has put on `Retain`: the reclaim policy that the volume had before. */
const FORMER_POLICY_ANNOTATION = 'etcdhub.dev/reclaim-policy';

export interface VolumePatch {
  metadata?: { labels?: JsonObject; annotations?: JsonObject };
  spec?: JsonObject;
}

/** The patch that makes a volume outlive its claim, or restores its own policy. Empty if no change is needed. */
export function policyPatch({ metadata, spec }: Volume, retain: boolean): VolumePatch {
  const [present, former] = [spec?.persistentVolumeReclaimPolicy, metadata.annotations?.[FORMER_POLICY_ANNOTATION]];
  const patchOf = (policy: string, remembered: string | null): VolumePatch => ({
    metadata: { annotations: { [FORMER_POLICY_ANNOTATION]: remembered } },
    spec: { persistentVolumeReclaimPolicy: policy },
  });
  if (retain) return present && present !== 'Retain' ? patchOf('Retain', present) : {};
  return former ? patchOf(former, null) : {};
}

export async function patchVolume(
  client: KubeClient,
  { metadata }: Volume,
  patch: VolumePatch,
  signal: AbortSignal,
): Promise<void> {
  if (!patch.metadata && !patch.spec) return;
  await client.patch(VOLUME, metadata, { ...patch, metadata: { ...patch.metadata, uid: metadata.uid } }, { signal });
}

/** Lets the claim's volume be deleted with the claim, if its storage class meant that. */
export async function restoreReclaimPolicy(client: KubeClient, claim: VolumeClaim, signal: AbortSignal): Promise<void> {
  const name = claim.spec?.volumeName;
  try {
    const volume = name ? await client.get(VOLUME, { name }, { signal }) : undefined;
    if (volume && volume.spec?.claimRef?.uid === claim.metadata.uid)
      await patchVolume(client, volume, policyPatch(volume, false), signal);
  } catch (error) {
    // Credentials that may not change volumes cannot have put any on `Retain`.
    if (!hasStatus(error, 403)) throw error;
  }
}
