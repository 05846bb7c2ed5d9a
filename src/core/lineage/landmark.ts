/** A key as it once was. It holds hashes, since the hub's database must not give keys or values away. */
export interface KeyPrint {
  key: string;
  created: number;
  changed: number;
  /** Set for only a few keys, since few values are read. */
  value?: string;
}

/** The number of keys at one revision, and the first few of them in order. */
export interface KeySample {
  keyCount: number;
  /** `undefined` in a landmark that was made from a backup's record. */
  keys?: KeyPrint[];
}

/** A point in a lineage, by which its data is recognized. Cluster IDs follow from bootstrap settings, and repeat. */
export interface Landmark {
  clusterId: string;
  revision: number;
  /** A later revision that the lineage is known to have had. */
  reached?: number;
  raftIndex?: number;
  /** `undefined` if etcd's user may not read the keys. */
  sample?: KeySample;
}

/** `proven` means that some key matches. Without it, there is no evidence for or against the data being the same. */
export type LandmarkComparison = { continues: true; proven: boolean } | { continues: false; cause: string };

function ends(cause: string): LandmarkComparison {
  return { continues: false, cause };
}

function isSame(old: KeyPrint, seen: KeyPrint): boolean {
  const hasOtherValue = old.value !== undefined && seen.value !== undefined && old.value !== seen.value;
  return old.key === seen.key && old.created === seen.created && old.changed === seen.changed && !hasOtherValue;
}

function compareAtRevision(revision: number, { keyCount, keys = [] }: KeySample, past: KeySample): LandmarkComparison {
  const isEqual = keyCount === past.keyCount && keys.every((old, index) => isSame(old, past.keys?.[index] ?? old));
  return isEqual
    ? { continues: true, proven: keys.length > 0 }
    : ends(`its keys at revision ${revision} are other ones`);
}

/** After a compaction only the present can be read. But a key created up to the landmark's revision existed then. */
function compareSurvivors(revision: number, { keyCount, keys }: KeySample, present: KeySample): LandmarkComparison {
  if (!keys) return { continues: true, proven: false };
  const survivors = (present.keys ?? []).filter(({ created }) => created <= revision);
  const pairs = survivors.map((seen) => ({ seen, old: keys.find(({ key }) => key === seen.key) }));
  // Both lists are sorted. An unknown key may lie beyond the end of the old list, unless a known key follows it.
  const covered = keys.length >= keyCount ? pairs : pairs.slice(0, pairs.findLastIndex(({ old }) => old) + 1);
  const fits = covered.every(
    ({ seen, old }) => old && (seen.changed > revision ? old.created === seen.created : isSame(old, seen)),
  );
  return fits
    ? { continues: true, proven: covered.length > 0 }
    : ends(`it has keys from before revision ${revision} that were not there then`);
}

/** Finds a break that shows without a further read: another cluster ID, or a lower revision. */
export function breakBetween(landmark: Landmark, present: Landmark): LandmarkComparison | undefined {
  if (present.clusterId !== landmark.clusterId)
    return ends(`its cluster ID went from ${landmark.clusterId} to ${present.clusterId}`);
  const highest = Math.max(landmark.revision, landmark.reached ?? 0);
  return present.revision < highest ? ends(`its revision went back from ${highest} to ${present.revision}`) : undefined;
}

/** Compares data at or beyond the landmark's revision. `past` is its sample at that revision, unless compacted. */
export function compareKeys(landmark: Landmark, present: Landmark, past: KeySample | undefined): LandmarkComparison {
  const { revision, raftIndex = 0, sample } = landmark;
  if (sample && past) return compareAtRevision(revision, sample, past);
  // A restore by hand can bump the revision, but starts a new log.
  if ((present.raftIndex ?? Infinity) < raftIndex) return ends('its raft log has started again');
  return sample && present.sample
    ? compareSurvivors(revision, sample, present.sample)
    : { continues: true, proven: false };
}
