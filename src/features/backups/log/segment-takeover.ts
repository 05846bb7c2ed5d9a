import { checkpointOf } from './checkpoint.js';
import type { LogFolder } from './log-folder.js';
import type { WindowRecord } from './window.entity.js';
import type { WindowStore } from './window.store.js';

/** Further behind than this, the database is from a dump, and the segments between are not worth reading. */
const MOST_CAUGHT_UP = 20;

/** Notes the segments that the store has beyond the window's head: those of a writer that died, or those since a dump. */
export async function takeOverSegments(window: WindowRecord, folder: LogFolder, windows: WindowStore): Promise<void> {
  const last = await folder.lastSegmentAfter(window, window.head.index);
  if (!last) return;
  const first = last - window.head.index > MOST_CAUGHT_UP ? last : window.head.index + 1;
  for await (const segment of folder.segments(window, first, last)) {
    if (segment.header.index === window.head.index + 1) segment.checkFollows(window.head);
    const checkpoint = checkpointOf(segment);
    await windows.advance(window, checkpoint);
    Object.assign(window, { head: checkpoint.head, toTime: [window.toTime, checkpoint.toTime].sort()[1] });
  }
}
