import { createHash } from 'node:crypto';
import type { RawChange, Segment } from '../../../clients/snapshots/log/segment.js';
import type { LogHead } from './window.entity.js';

export interface MinuteOfActivity {
  minute: string;
  puts: number;
  deletes: number;
}

/** What the database learns from a segment that is in the store. */
export interface Checkpoint {
  head: LogHead;
  toTime: string;
  activity: MinuteOfActivity[];
}

export function digestOfChange({ record }: RawChange): string {
  return createHash('sha256').update(record).digest('hex').slice(0, 32);
}

export function checkpointOf(segment: Segment): Checkpoint {
  const minutes = new Map<number, MinuteOfActivity>();
  let [last, lastTime, completeAt] = [undefined as RawChange | undefined, 0, 0];
  for (const { time, uncertaintyMs, changes } of segment.revisions()) {
    const start = time - (time % 60_000);
    const counts = minutes.get(start) ?? { minute: new Date(start).toISOString(), puts: 0, deletes: 0 };
    minutes.set(start, counts);
    for (last of changes) counts[last.isDelete ? 'deletes' : 'puts'] += 1;
    // While the log catches up, the writes that follow may be as old as this one may be.
    [lastTime, completeAt] = [time, time - uncertaintyMs];
  }
  const { index, toRevision: revision } = segment.header;
  const head = { index, hash: segment.hash, revision, time: lastTime, lastChange: last && digestOfChange(last) };
  return { head, toTime: new Date(completeAt).toISOString(), activity: [...minutes.values()] };
}
