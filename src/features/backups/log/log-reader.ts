import { Injectable } from '@nestjs/common';
import type { LoggedRevision } from '../../../clients/snapshots/log/segment.js';
import { LogFolderOpener } from './log-folder-opener.js';
import { firstRevisionThat } from './log-search.js';
import type { WindowRecord } from './window.entity.js';

/** Reads a window's revisions in order, for those who look through the history. */
@Injectable()
export class LogReader {
  constructor(private readonly folders: LogFolderOpener) {}

  /** Starts at the first revision that is not before either bound, and goes on for as long as `visit` returns true. */
  read(
    window: WindowRecord,
    from: { revision: number; time: number },
    signal: AbortSignal,
    visit: (logged: LoggedRevision) => boolean,
  ): Promise<void> {
    return this.folders.use(window, signal, async (folder) => {
      const first = await firstRevisionThat(
        ({ revision, time }) => revision >= from.revision && time >= from.time,
        window,
        folder,
      );
      if (!first) return;
      for await (const segment of folder.segments(window, first.segment, window.head.index))
        for (const logged of segment.revisions()) if (logged.revision >= first.revision && !visit(logged)) return;
    });
  }
}
