import { messageOf } from '../../../lib/errors.js';
import { backoffMs, pause } from '../../../lib/time.js';
import { checkpointOf } from './checkpoint.js';
import type { LogFolderOpener } from './log-folder-opener.js';
import { SegmentTaken, type LogFolder } from './log-folder.js';
import type { ClosedSegment, SegmentBuffer } from './segment-buffer.js';
import type { WindowRecord } from './window.entity.js';
import type { WindowStore } from './window.store.js';

export interface WriterParts {
  windows: WindowStore;
  folders: LogFolderOpener;
  /** Throws `SegmentTaken` if the window must no longer be written through this folder. */
  checkFolder(folder: LogFolder): Promise<void>;
  /** Called with what is wrong with the store, and with `undefined` once a segment has been stored. */
  onTrouble(trouble: string | undefined): Promise<void>;
}

/** A busy log keeps its connection to the store. It opens the store again now and then, to get the latest Secrets. */
const [IDLE_MS, REOPEN_MS] = [15_000, 300_000];

/** Takes segments from a buffer to the store, one at a time and in order, and keeps trying while the store fails. */
export class SegmentWriter {
  private closed?: ClosedSegment;
  private failures = 0;

  constructor(
    private readonly window: WindowRecord,
    private readonly buffer: SegmentBuffer,
    private readonly parts: WriterParts,
  ) {}

  /** Once `ended` fires, it stores what is left, which may be a dying cluster's last writes. `cutOff` stops that too. */
  async run(ended: AbortSignal, cutOff: AbortSignal): Promise<void> {
    try {
      while (!cutOff.aborted && (this.closed || (await this.buffer.untilDue(ended))))
        await this.tryStore(ended, cutOff);
    } finally {
      this.closed?.release();
    }
  }

  private async tryStore(ended: AbortSignal, cutOff: AbortSignal): Promise<void> {
    try {
      await this.parts.folders.use(this.window, cutOff, async (folder) => {
        await this.parts.checkFolder(folder);
        const reopenAt = Date.now() + REOPEN_MS;
        do await this.storeNext(folder);
        while (Date.now() < reopenAt && (await this.buffer.untilDue(ended, IDLE_MS)));
      });
    } catch (error) {
      if (error instanceof SegmentTaken || cutOff.aborted) throw error;
      this.failures += 1;
      if (this.failures > 1) await this.parts.onTrouble(messageOf(error));
      await pause(backoffMs(this.failures, 250, 5000), cutOff);
    }
  }

  private async storeNext(folder: LogFolder): Promise<void> {
    const { window } = this;
    this.closed ??= await this.buffer.close(window.uid, window.head);
    await folder.writeSegment(window, this.closed.segment);
    const checkpoint = checkpointOf(this.closed.segment);
    await this.parts.windows.advance(window, checkpoint);
    window.head = checkpoint.head;
    this.closed.release();
    [this.closed, this.failures] = [undefined, 0];
    await this.parts.onTrouble(undefined);
  }
}
