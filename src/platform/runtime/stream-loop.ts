import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import { backoffMs, pause } from '../../lib/time.js';
import type { ChangeNotice } from '../database/change-feed.js';
import { logLevelOf } from '../database/outage.js';
import type { LoopRuntime } from './control-loop.js';
import { WorkQueue } from './work-queue.js';

export interface WantedStream {
  /** No two streams with one ID run at once. */
  id: string;
  /** The hub that owns this key runs the stream. */
  ownerKey: string;
  /** When this changes, the stream is stopped and started again. */
  version: string;
}

interface Running {
  version: string;
  stop: AbortController;
  ended: Promise<void>;
}

/** Spaces out the listings while much changes. */
const SPACING_MS = 250;
/** The periodic listing covers a lost notice. */
const SWEEP_MS = 30_000;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [200, 10_000];
/** A stream that has lasted this long was working, so its failure counts as the first. */
const WORKING_MS = 30_000;

/**
 * Keeps long-lived work running at the owner of its key. Unlike a pass, a stream does not hold on to its key: it is
 * stopped when the key goes to another hub, and must go on there from a checkpoint of its own.
 */
export abstract class StreamLoop<Wanted extends WantedStream>
  implements OnApplicationBootstrap, BeforeApplicationShutdown
{
  private readonly running = new Map<string, Running>();
  private readonly stopping = new AbortController();
  private readonly listings: WorkQueue;

  constructor(
    private readonly runtime: LoopRuntime,
    private readonly name: string,
  ) {
    this.listings = new WorkQueue({
      workersPerGroup: 1,
      work: () => this.startAndStop(),
      onError: (_key, err) => runtime.log[logLevelOf(err)]({ err, loop: name }, 'Cannot list the streams'),
    });
  }

  onApplicationBootstrap(): void {
    const { http, changes, ownership } = this.runtime;
    http.listen$.subscribe(() => {
      changes.subscribe((change) => {
        if (change.topic === 'missed' || this.onChange(change)) this.listings.wake(this.name);
      });
      ownership.onGained(() => this.listings.wake(this.name));
      this.listings.wake(this.name);
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await this.listings.stop();
    for (const { stop } of this.running.values()) stop.abort();
    await Promise.all([...this.running.values()].map(({ ended }) => ended));
  }

  /** The streams of the whole fleet. */
  protected abstract wanted(): Promise<Wanted[]>;

  /** Returns whether the change may have changed what is wanted. */
  protected abstract onChange(change: ChangeNotice): boolean;

  /** Runs until `signal` fires. If it ends before, it is run again. `failures` counts the runs that have just failed. */
  protected abstract stream(wanted: Wanted, signal: AbortSignal, failures: number): Promise<void>;

  private async startAndStop(): Promise<number> {
    const own = (await this.wanted()).filter(({ ownerKey }) => this.runtime.ownership.leaseSignal(ownerKey));
    const versions = new Map(own.map(({ id, version }) => [id, version]));
    for (const [id, { version, stop }] of this.running) if (versions.get(id) !== version) stop.abort();
    for (const wanted of own) if (!this.running.has(wanted.id)) this.start(wanted);
    await pause(SPACING_MS, this.stopping.signal);
    return SWEEP_MS;
  }

  private start(wanted: Wanted): void {
    const stop = new AbortController();
    const work = async (leaseSignal: AbortSignal): Promise<void> => {
      const abort = (): void => stop.abort(leaseSignal.reason);
      leaseSignal.addEventListener('abort', abort);
      await this.keepRunning(wanted, stop.signal).finally(() => leaseSignal.removeEventListener('abort', abort));
    };
    const ended = this.runtime.ownership.run(wanted.ownerKey, work, { holdsKey: false }).then(() => {
      this.running.delete(wanted.id);
      this.listings.wake(this.name);
    });
    this.running.set(wanted.id, { version: wanted.version, stop, ended });
  }

  private async keepRunning(wanted: Wanted, signal: AbortSignal): Promise<void> {
    for (
      let failures = 0;
      !signal.aborted;
      await pause(backoffMs(failures, FIRST_RETRY_MS, LONGEST_RETRY_MS), signal)
    ) {
      const startedAt = Date.now();
      await this.stream(wanted, signal, failures).catch((err: unknown) => {
        if (!signal.aborted) this.runtime.log.debug({ err, loop: this.name, id: wanted.id }, 'A stream broke');
      });
      failures = Date.now() - startedAt > WORKING_MS ? 1 : failures + 1;
    }
  }
}
