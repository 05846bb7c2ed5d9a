import type { ClusterSpec } from '../../../api/cluster.js';
import { etcdSettingOf, QUOTA_FLAG, quotaOf, withQuota } from '../../../api/quota.js';
import { problemIf, type FieldProblem } from '../../../lib/errors.js';
import { compareQuantities } from '../../../lib/quantity.js';
import { formatBytes } from '../../../lib/words.js';

const MIB = 2 ** 20;
const GIB = 2 ** 30;
const DEFAULT_VOLUME_GIB = 8;
/** etcd keeps one segment of its log and allocates the next ahead, 64 MB each. */
const LOG_BYTES = 128 * MIB;

/** Below this the first writes would raise NOSPACE. */
function leastQuota(databaseBytes: number): number {
  return Math.ceil(databaseBytes * 1.1) + MIB;
}

function roomyQuota(databaseBytes: number): number {
  const unit = databaseBytes < GIB / 2 ? 64 * MIB : GIB;
  return Math.ceil((2 * databaseBytes) / unit) * unit;
}

/** Returns `spec` with room for the database. Raises the quota and the volume size, unless `given` sets them. */
export function sizedFor<Spec extends Partial<ClusterSpec>>(
  databaseBytes: number,
  spec: Spec,
  given: Partial<ClusterSpec>,
): Spec {
  const raises = etcdSettingOf(given, QUOTA_FLAG) === undefined && quotaOf(spec) < leastQuota(databaseBytes);
  const sized = raises ? withQuota(spec, roomyQuota(databaseBytes)) : spec;
  // Defragmenting writes a second copy of a database that may grow to its quota.
  const largestBytes = quotaOf(sized) === Infinity ? databaseBytes : quotaOf(sized);
  const gib = Math.ceil((2 * largestBytes) / GIB) + 1;
  if (given.storage?.size !== undefined || gib <= DEFAULT_VOLUME_GIB) return sized;
  return { ...sized, storage: { ...sized.storage, size: `${gib}Gi` } };
}

/** Why a cluster of this spec could not hold the database and take a write. */
export function checkRoomFor(databaseBytes: number, spec: Partial<ClusterSpec>): FieldProblem[] {
  const size = `The database is ${formatBytes(databaseBytes)}`;
  const volume = spec.storage?.size ?? `${DEFAULT_VOLUME_GIB}Gi`;
  const roomyGib = Math.ceil((2 * databaseBytes + LOG_BYTES) / GIB);
  const smallVolume = `${size}, which with etcd's log does not fit a volume of ${volume}. Raise storage.size to ${roomyGib}Gi.`;
  const smallQuota = `${size}, and a quota of ${formatBytes(quotaOf(spec))} would soon refuse writes. Give --${QUOTA_FLAG}=${roomyQuota(databaseBytes)}.`;
  return [
    ...problemIf(compareQuantities(volume, databaseBytes + LOG_BYTES) < 0, 'spec.storage.size', smallVolume),
    ...problemIf(quotaOf(spec) < leastQuota(databaseBytes), 'spec.args', smallQuota),
  ];
}
