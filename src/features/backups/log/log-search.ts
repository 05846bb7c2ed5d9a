import type { LoggedRevision, Segment } from '../../../clients/snapshots/log/segment.js';
import type { LogFolder } from './log-folder.js';
import type { WindowRecord } from './window.entity.js';

export interface FoundRevision extends LoggedRevision {
  segment: number;
}

/**
 * The window's first revision that passes a test, which every later one must pass too. `undefined` if none does.
 * It bisects the segments, so a week of them takes 18 reads.
 */
export async function firstRevisionThat(
  passes: (logged: Pick<LoggedRevision, 'revision' | 'time'>) => boolean,
  window: WindowRecord,
  folder: LogFolder,
): Promise<FoundRevision | undefined> {
  const stored = window.bases.filter(({ isStored }) => isStored).map(({ record }) => record);
  const before =
    stored.findLast(({ facts, time }) => !passes({ revision: facts.revision, time: Date.parse(time) })) ?? stored[0];
  const firstIn = (segment: Segment): LoggedRevision | undefined => [...segment.revisions()].find(passes);
  let [low, high] = [before?.segment ?? window.firstSegment, window.head.index];
  let found: FoundRevision | undefined;
  while (low <= high) {
    const middle = Math.ceil((low + high) / 2);
    const segment = await folder.readSegment(window, middle);
    const first = firstIn(segment);
    if (first) [found, high] = [{ ...first, segment: middle }, middle - 1];
    else low = middle + 1;
    if (first && first.revision > segment.header.fromRevision) break;
  }
  return found;
}
