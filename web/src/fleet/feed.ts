import { createParser } from 'eventsource-parser';
import { api, ApiError, open, pagesOf } from '../api/client';
import type { ClusterSummary, Reading } from '../api/types';

export interface FleetState {
  /** The clusters are keyed by UID, as are the readings. */
  clusters: ReadonlyMap<string, ClusterSummary>;
  readings: ReadonlyMap<string, Reading>;
  /** Every cluster has been listed at least once. */
  isWhole: boolean;
  /** Why changes do not arrive. */
  error?: Error;
}

interface Message {
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  object: ClusterSummary;
}

const BATCH_MS = 400;
const RETRY_MS = 2000;
/** The hub writes to the stream every 5 s. */
const SILENCE_MS = 15_000;

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

const uidOf = ({ metadata }: ClusterSummary): string => metadata.uid ?? '';

/** A copy of the fleet: listed once, changed by the event stream, and dated by polling the readings. */
export class FleetFeed {
  state: FleetState = { clusters: new Map(), readings: new Map(), isWhole: false };
  private clusters = new Map<string, ClusterSummary>();
  private readonly listeners = new Set<() => void>();
  private pending?: Partial<FleetState>;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Follows the fleet until the signal aborts. */
  async run(pollMs: number, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const attempt = new AbortController();
      const either = AbortSignal.any([signal, attempt.signal]);
      // The first loop to fail ends the other, so that no reading is dated while changes are being missed.
      const error = await Promise.race([this.follow(either), this.pollReadings(pollMs, either)]).catch(
        (cause: unknown) => cause,
      );
      attempt.abort();
      if (signal.aborted) return;
      this.publish({ error: error instanceof ApiError ? error : new Error('The connection to the hub has broken.') });
      await pause(RETRY_MS);
    }
  }

  private async follow(signal: AbortSignal): Promise<void> {
    const silence = new AbortController();
    let watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
    // The stream is opened first, so that nothing can change unseen between the list and its first message.
    const { body } = await open('/watch', AbortSignal.any([signal, silence.signal]));
    const listed = new Map<string, ClusterSummary>();
    const announced = new Set<string>();
    const parser = createParser({
      onEvent: ({ data }) => {
        const { type, object } = JSON.parse(data) as Message;
        announced.add(uidOf(object));
        for (const clusters of [listed, this.clusters]) {
          if (type === 'DELETED') clusters.delete(uidOf(object));
          else clusters.set(uidOf(object), object);
        }
        this.publish({ clusters: this.clusters });
      },
    });
    const write = (text: string): void => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
      parser.feed(text);
    };
    const ended = body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
    await Promise.race([ended, this.list(listed, announced, signal).then(() => ended)]);
  }

  /** Skips clusters that the stream has announced: its copy is newer than the list's, or will be announced again. */
  private async list(listed: Map<string, ClusterSummary>, announced: Set<string>, signal: AbortSignal): Promise<void> {
    for await (const page of pagesOf((query) => api.GET('/api/v1/fleet', { params: { query }, signal }))) {
      for (const cluster of page.filter((one) => !announced.has(uidOf(one))))
        for (const clusters of [listed, this.clusters]) clusters.set(uidOf(cluster), cluster);
      this.publish({ clusters: this.clusters });
    }
    this.clusters = listed;
    this.publish({ clusters: listed, isWhole: true, error: undefined }, 0);
  }

  private async pollReadings(pollMs: number, signal: AbortSignal): Promise<void> {
    for (;;) {
      const readings = new Map<string, Reading>();
      for await (const page of pagesOf((query) => api.GET('/api/v1/readings', { params: { query }, signal })))
        for (const reading of page) readings.set(reading.uid, reading);
      this.publish({ readings }, 0);
      await pause(pollMs);
    }
  }

  private publish(changes: Partial<FleetState>, withinMs = BATCH_MS): void {
    if (!this.pending || withinMs < BATCH_MS) setTimeout(() => this.flush(), withinMs);
    this.pending = { ...this.pending, ...changes };
  }

  private flush(): void {
    if (!this.pending) return;
    const clusters = this.pending.clusters ? new Map(this.clusters) : this.state.clusters;
    this.state = { ...this.state, ...this.pending, clusters };
    this.pending = undefined;
    for (const listener of this.listeners) listener();
  }
}
