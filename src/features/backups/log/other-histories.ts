import type { ObjectName } from '../../../api/metadata.js';
import { invalid } from '../../../lib/errors.js';
import { durationMs } from '../../../lib/time.js';
import { spanWith, type WindowSpan } from './window-choice.js';

function isoOf(time: number): string {
  return new Date(time).toISOString();
}

/** A lineage's last window may stay for good. Once it is older than its length, nobody means it without saying so. */
function isRecent({ window, to }: WindowSpan): boolean {
  return Date.now() - to.time < durationMs(window.length);
}

/**
 * An earlier window in which the revision stands for other data: the data was replaced since, or taken back with no bump.
 * `present` is the lineage of an etcd that has the revision.
 */
export function otherHistoryWith(
  newestFirst: WindowSpan[],
  revision: number,
  present?: string,
): WindowSpan | undefined {
  const having = newestFirst.filter(({ from, to }) => from.revision <= revision && revision <= to.revision);
  const latest = having[0]?.window.manifest;
  const hasForked = (clusterId: string): boolean =>
    !!latest && clusterId !== latest.clusterId && revision > latest.startRevision;
  return having.find(
    ({ window: { manifest } }) => manifest.lineage !== (present ?? latest?.lineage) || hasForked(manifest.clusterId),
  );
}

export function checkRevisionIsClear(newestFirst: WindowSpan[], revision: number, present?: string): void {
  const other = otherHistoryWith(newestFirst, revision, present);
  if (!other || !isRecent(other)) return;
  const earlier = `the data from ${isoOf(other.from.time)} to ${isoOf(other.to.time)}`;
  throw invalid('revision', `Both the latest data and ${earlier} have a revision ${revision}. Give a time instead.`);
}

/**
 * After the data was replaced by accident, the latest point is the accident, and is most likely not what is meant. So it is
 * after a cluster was deleted and declared again. `replaced` is the lineage that the cluster has lost, if any.
 */
export function checkLatestIsClear({ name }: ObjectName, newestFirst: WindowSpan[], replaced?: string): void {
  const latest = spanWith(newestFirst, {});
  if (!latest) return;
  const { manifest, clusterUid } = latest.window;
  const isOwn = ({ window }: WindowSpan): boolean => window.manifest.lineage === manifest.lineage;
  // Data that is older than the other has been brought back on purpose.
  const before = newestFirst.slice(newestFirst.findLastIndex(isOwn) + 1);
  const earlier =
    newestFirst.find((span) => !isOwn(span) && span.window.manifest.lineage === replaced) ??
    before.find((span) => isRecent(span) && (!clusterUid || span.window.clusterUid !== clusterUid));
  if (!earlier) return;
  const times = `For the earlier data give ${isoOf(earlier.to.time)}, and for the new data ${isoOf(latest.to.time)}.`;
  throw invalid('time', `Is required, since the data of ${name} was replaced. ${times}`);
}
