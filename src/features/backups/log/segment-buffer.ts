import { EventEmitter, once } from 'node:events';
import type { RevisionPart } from '../../../clients/etcd/change-watch.js';
import {
  encodeChanges,
  encodeRevisionHeader,
  Segment,
  type RevisionTime,
} from '../../../clients/snapshots/log/segment.js';
import type { LogHead } from './window.entity.js';

/** A segment is closed this long after its first revision arrived, which keeps a write under ten seconds from the store. */
const OPEN_MS = 4000;
const SEGMENT_BYTES = 4 * 1024 * 1024;
/** While the buffers of all logs hold more than this, as behind a store that is down, each takes only a small share. */
const HUB_BYTES = 256 * 1024 * 1024;
const LEAST_SHARE_BYTES = 64 * 1024;
/** What the Buffer objects of a revision's part take themselves, and what the look-up of a lease does. */
const [OVERHEAD_BYTES, LEASE_BYTES] = [250, 500];

/** The bytes that all of a hub's logs hold. */
export interface HeldBytes {
  total: number;
}

export interface ClosedSegment {
  segment: Segment;
  /** Call it once the segment is stored, or given up. */
  release(): void;
}

/** Collects whole revisions for the next segment. When it is full, the watch is not read, and so etcd stops sending. */
export class SegmentBuffer {
  /** The parts of a revision whose last part has yet to come. */
  private unfinished: Buffer[] = [];
  unfinishedBytes = 0;
  private unfinishedCost = 0;
  private body: Buffer[] = [];
  private bytes = 0;
  private leases = new Map<string, Promise<number>>();
  private dueAt = Infinity;
  private readonly signals = new EventEmitter<{ changed: [] }>();

  constructor(
    /** The last whole revision. */
    public revision: number,
    private readonly held: HeldBytes,
    private readonly ttlOf: (lease: string) => Promise<number>,
  ) {}

  get isEmpty(): boolean {
    return this.body.length === 0;
  }

  get isFull(): boolean {
    return this.bytes >= (this.held.total > HUB_BYTES ? LEAST_SHARE_BYTES : SEGMENT_BYTES);
  }

  /** A revision cannot be stored in parts, so the only way to let go of a large one is to read it again later. */
  get isOverdrawn(): boolean {
    return this.unfinishedCost > SEGMENT_BYTES && this.held.total > HUB_BYTES;
  }

  add({ revision, changes, isLast }: RevisionPart, timeOf: (revision: number) => RevisionTime): void {
    const knownLeases = this.leases.size;
    for (const { lease } of changes) if (lease && !this.leases.has(lease)) this.leases.set(lease, this.ttlOf(lease));
    const encoded = encodeChanges(changes);
    this.unfinished.push(encoded);
    this.unfinishedBytes += encoded.length;
    const cost = encoded.length + OVERHEAD_BYTES + LEASE_BYTES * (this.leases.size - knownLeases);
    this.unfinishedCost += cost;
    this.held.total += cost;
    if (!isLast) return;
    const wasEmpty = this.isEmpty;
    this.body.push(encodeRevisionHeader(revision, timeOf(revision), this.unfinishedBytes), ...this.unfinished);
    this.bytes += this.unfinishedCost;
    [this.revision, this.unfinished, this.unfinishedBytes, this.unfinishedCost] = [revision, [], 0, 0];
    if (wasEmpty || this.isFull) this.closeBy(Date.now() + (this.isFull ? 0 : OPEN_MS));
  }

  closeBy(time: number): void {
    if (!this.isEmpty) this.dueAt = Math.min(this.dueAt, time);
    this.signals.emit('changed');
  }

  async untilRoom(signal: AbortSignal): Promise<void> {
    while (this.isFull && !signal.aborted) {
      this.closeBy(0);
      await this.change(Infinity, signal);
    }
  }

  /** Resolves to true when a segment should be closed, or to false if none has begun by `idleMs` or by the signal. */
  async untilDue(signal: AbortSignal, idleMs = Infinity): Promise<boolean> {
    const idleAt = Date.now() + idleMs;
    const waitMs = (): number => (this.isEmpty ? idleAt : this.dueAt) - Date.now();
    while (!signal.aborted && waitMs() > 0) await this.change(waitMs(), signal);
    return !this.isEmpty;
  }

  async close(window: string, head: LogHead): Promise<ClosedSegment> {
    const { body, bytes, leases, revision: toRevision } = this;
    // The leases of an unfinished revision belong to the next segment too.
    [this.body, this.bytes, this.dueAt, this.leases] = [
      [],
      0,
      Infinity,
      new Map(this.unfinished.length > 0 ? leases : []),
    ];
    this.signals.emit('changed');
    const ttls = await Promise.all([...leases].map(async ([id, ttl]) => [id, await ttl] as const));
    const place = { window, index: head.index + 1, previous: head.hash, fromRevision: head.revision + 1, toRevision };
    const segment = Segment.seal({ ...place, leases: Object.fromEntries(ttls) }, body);
    return { segment, release: () => (this.held.total -= bytes) };
  }

  discard(): void {
    this.held.total -= this.bytes + this.unfinishedCost;
    [this.body, this.bytes, this.unfinished, this.unfinishedCost] = [[], 0, [], 0];
  }

  private async change(timeoutMs: number, signal: AbortSignal): Promise<void> {
    const timer = timeoutMs < Infinity ? setTimeout(() => this.signals.emit('changed'), timeoutMs) : undefined;
    await once(this.signals, 'changed', { signal }).catch(() => undefined);
    clearTimeout(timer);
  }
}
