import { hasLabels, type Labels } from '../../../api/metadata.js';
import { isUnclaimed, VOLUME_RECORD_ANNOTATION, volumeRecordOf } from '../../../clients/kube/kept-volumes.js';
import type { Volume, VolumeClaim } from '../../../clients/kube/objects.js';
import { policyPatch, type VolumePatch } from '../../../clients/kube/reclaim-policy.js';
import { sameJson } from '../../../lib/json.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';

export interface VolumeGoal {
  record: ClusterRecord;
  /** The members' claims. */
  claims: VolumeClaim[];
  /** How many members this context is to have. */
  size: number;
  retain: boolean;
  isDeleting: boolean;
  /** What a cluster must be declared with to start on these volumes. */
  retained: string;
  ownerLabels: Labels;
  /** The hub itself removes members, and gives their volumes' policy back as it does. */
  isHubManaged: boolean;
}

/** Whether an operator deleted the volume's claim in a scale-down: all remaining members run on their old volumes. */
function wasScaledAway(volume: Volume, members: string[], { record, isHubManaged }: VolumeGoal): boolean {
  const before = volumeRecordOf(volume)?.members ?? [];
  const isSettled = record.reading?.health === 'Healthy' && members.length === record.spec.size;
  return !isHubManaged && isSettled && before.length > members.length && members.every((one) => before.includes(one));
}

/** What to change on each of a cluster's volumes. Pure. */
export function volumePatches(volumes: Volume[], goal: VolumeGoal, now = new Date()): [Volume, VolumePatch][] {
  const { record, claims, retain, retained, ownerLabels } = goal;
  const claimOf = ({ spec }: Volume): VolumeClaim | undefined =>
    claims.find(({ metadata }) => metadata.uid === spec?.claimRef?.uid);
  const current = volumes.filter(claimOf);
  const members = current.map(({ metadata }) => metadata.name);
  // A namespace loses its claims one by one, and the record must go on listing them all.
  const isRecordDue =
    members.length >= goal.size || current.some(({ metadata }) => !hasLabels(metadata.labels, ownerLabels));

  const patchOf = (volume: Volume): VolumePatch => {
    const claim = claimOf(volume);
    if (!claim) {
      const restoresPolicy = goal.isDeleting ? !retain : wasScaledAway(volume, members, goal);
      return isUnclaimed(volume) && restoresPolicy && !record.spec.paused ? policyPatch(volume, false) : {};
    }
    // The hub may just have given the policy back, to delete this claim.
    const policy = retain && claim.metadata.deletionTimestamp ? {} : policyPatch(volume, retain);
    const { time: _time, ...stored } = volumeRecordOf(volume) ?? {};
    const wanted = { members, claimLabels: { ...claim.metadata.labels, ...ownerLabels }, retained };
    if (!isRecordDue || (sameJson(stored, wanted) && hasLabels(volume.metadata.labels, ownerLabels))) return policy;
    const text = JSON.stringify({ time: now.toISOString(), ...wanted });
    const annotations = { ...policy.metadata?.annotations, [VOLUME_RECORD_ANNOTATION]: text };
    return { ...policy, metadata: { labels: ownerLabels, annotations } };
  };
  return volumes.map((volume) => [volume, patchOf(volume)]);
}
