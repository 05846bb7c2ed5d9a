import { HistoryCompacted, watchChanges, type RevisionPart } from '../../../clients/etcd/change-watch.js';
import { currentRevision } from '../../../clients/etcd/maintenance.js';
import type { MemberClient } from '../../../clients/etcd/member-client.js';
import { MAX_REVISION_BYTES } from '../../../clients/snapshots/log/segment.js';
import { pause } from '../../../lib/time.js';
import { formatBytes } from '../../../lib/words.js';
import { digestOfChange } from './checkpoint.js';
import { LeaseTtls } from './lease-ttls.js';
import { RevisionClock, type Heartbeat } from './revision-clock.js';
import { SegmentBuffer, type HeldBytes } from './segment-buffer.js';
import { SegmentWriter, type WriterParts } from './segment-writer.js';
import type { WindowRecord } from './window.entity.js';

export interface RecorderParts extends WriterParts {
  held: HeldBytes;
  /** Called when the store is known to have every write that was acknowledged before `time`. */
  onComplete(time: number, isUrgent: boolean): void;
  /** Runs after each heartbeat. */
  upkeep(): Promise<void>;
}

/** The window cannot go on without a hole. */
export class WindowBroken extends Error {}

const HEARTBEAT_MS = 5000;
/** A watch that is behind and sends nothing for this long is taken for starved, and is started again. */
const STARVED_MS = 30_000;
/** How long the last segment may take: when the hub stops, and when the connection to etcd has broken. */
const [STOPPING_MS, LAST_SEGMENT_MS] = [3000, 30_000];
const HURRY_SPACING_MS = 100;
/** etcd reads its whole backlog again for each thousand revisions that it sends, under a lock that its writes need. */
const MOST_REVISIONS_BEHIND = 250_000;

export async function heartbeatOf(member: MemberClient): Promise<Heartbeat> {
  const askedAt = Date.now();
  const revision = await currentRevision(member.lean, HEARTBEAT_MS);
  return { askedAt, answeredAt: Date.now(), revision };
}

/** Records one window from one member, for as long as the connection lasts. */
export class LogRecorder {
  private readonly ended = new AbortController();
  private readonly leases: LeaseTtls;
  private readonly buffer: SegmentBuffer;
  private readonly clock: RevisionClock;
  private lastReplyAt = Date.now();
  private hurried = new AbortController();
  /** Somebody waits for the store to have this heartbeat's revision. */
  private awaited?: Heartbeat;

  constructor(
    private readonly window: WindowRecord,
    private readonly member: MemberClient,
    private lastBeat: Heartbeat,
    private readonly parts: RecorderParts,
  ) {
    this.leases = new LeaseTtls(member.lean, this.ended.signal);
    this.buffer = new SegmentBuffer(window.head.revision, parts.held, (lease) => this.leases.of(lease));
    this.clock = new RevisionClock(lastBeat, Date.parse(window.toTime), window.head.time);
  }

  /** Rejects with what ended it, once the revisions that had arrived are in the store. */
  async run(stop: AbortSignal): Promise<void> {
    const cutOff = new AbortController();
    const timers: NodeJS.Timeout[] = [];
    const end = (cause: unknown, lastMs = LAST_SEGMENT_MS): void => {
      this.ended.abort(cause);
      this.hurried.abort();
      this.member.close();
      timers.push(setTimeout(() => cutOff.abort(), lastMs));
    };
    const onStop = (): void => {
      // The next owner reads these revisions again, and can then ask about their leases.
      if (this.leases.hasFailed) this.buffer.discard();
      end(stop.reason, STOPPING_MS);
    };
    stop.throwIfAborted();
    stop.addEventListener('abort', onStop);
    const onTrouble = (trouble: string | undefined): Promise<void> => (
      this.reportComplete(),
      this.parts.onTrouble(trouble)
    );
    const writer = new SegmentWriter(this.window, this.buffer, { ...this.parts, onTrouble });
    await Promise.all(
      [this.follow(), this.beat(), writer.run(this.ended.signal, cutOff.signal)].map((task) => task.catch(end)),
    );
    stop.removeEventListener('abort', onStop);
    timers.forEach(clearTimeout);
    this.buffer.discard();
    this.ended.signal.throwIfAborted();
  }

  hurry(): void {
    this.hurried.abort();
  }

  /**
   * Resumes at the last stored revision, and not after it. The repeat shows that this is the same history. It also turns
   * a bug of older versions, which drop a deletion at the compacted revision, into an honest "compacted".
   */
  private async follow(): Promise<void> {
    const { signal } = this.ended;
    const { revision, lastChange } = this.window.head;
    let repeated: string | undefined;
    try {
      for await (const parts of watchChanges(this.member, revision, signal)) {
        if (signal.aborted) return;
        const now = Date.now();
        for (const part of parts) {
          const last = part.revision === revision ? part.changes.at(-1) : undefined;
          if (last) repeated = digestOfChange(last);
          if (part.revision > revision) this.add(part, now);
          else if (part.isLast && lastChange && repeated !== lastChange)
            throw new WindowBroken(`etcd's revision ${revision} is not the one that the log has.`);
        }
        if (this.awaited && this.buffer.revision >= this.awaited.revision) this.buffer.closeBy(0);
        await this.buffer.untilRoom(signal);
        this.lastReplyAt = Date.now();
      }
    } catch (error) {
      if (!(error instanceof HistoryCompacted)) throw error;
      throw new WindowBroken(`${error.message}, and the log had reached only ${this.buffer.revision}.`);
    }
  }

  private add(part: RevisionPart, now: number): void {
    const expected = this.buffer.revision + 1;
    if (part.revision < expected) throw new Error(`etcd sent revision ${part.revision} twice`);
    if (part.revision > expected)
      throw new WindowBroken(`etcd sent revision ${part.revision} in the place of ${expected}.`);
    if (this.buffer.unfinishedBytes > MAX_REVISION_BYTES)
      throw new WindowBroken(`Revision ${expected} is larger than ${formatBytes(MAX_REVISION_BYTES)}.`);
    if (this.buffer.isOverdrawn) throw new Error(`the hub has no room for revision ${expected} at present`);
    this.buffer.add(part, (revision) => this.clock.stamp(revision, now));
  }

  /** A silent watch looks the same whether nothing is written, or the member is cut off. A heartbeat tells them apart. */
  private async beat(): Promise<void> {
    const { signal } = this.ended;
    while (!signal.aborted) {
      const behind = this.lastBeat.revision - this.buffer.revision;
      if (behind > MOST_REVISIONS_BEHIND)
        throw new WindowBroken(
          `The log had fallen ${behind} revisions behind, and catching up would have slowed etcd.`,
        );
      this.reportComplete();
      await this.parts.upkeep();
      await pause(HEARTBEAT_MS, this.hurried.signal);
      const isHurried = this.hurried.signal.aborted;
      if (isHurried) this.hurried = new AbortController();
      signal.throwIfAborted();
      const beat = await heartbeatOf(this.member);
      if (this.buffer.revision >= this.lastBeat.revision || this.buffer.isFull) this.lastReplyAt = Date.now();
      if (Date.now() - this.lastReplyAt > STARVED_MS) throw new Error('the watch has stopped sending');
      this.clock.note((this.lastBeat = beat));
      if (!isHurried) continue;
      this.awaited ??= beat;
      if (this.buffer.revision >= beat.revision) this.buffer.closeBy(0);
      this.reportComplete();
      await pause(HURRY_SPACING_MS, signal);
    }
  }

  private reportComplete(): void {
    const isStored = (beat?: Heartbeat): beat is Heartbeat =>
      beat !== undefined && beat.revision <= this.window.head.revision;
    const { awaited, lastBeat } = this;
    if (isStored(lastBeat)) this.parts.onComplete(lastBeat.askedAt, false);
    if (!isStored(awaited)) return;
    this.parts.onComplete(awaited.askedAt, true);
    this.awaited = undefined;
  }
}
