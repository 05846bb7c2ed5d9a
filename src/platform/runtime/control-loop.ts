import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { LOG, type Log } from '../config/log.js';
import { Telemetry } from '../config/telemetry.js';
import { ChangeFeed, type ChangeNotice } from '../database/change-feed.js';
import { logLevelOf } from '../database/outage.js';
import { Ownership } from './ownership.js';
import { SoftSemaphore } from './soft-semaphore.js';
import { WorkQueue } from './work-queue.js';

/** Keys of one group share the group's workers, so a group that hangs holds up no other. */
export type LoopKey = [key: string, group?: string];

export interface LoopOptions {
  /** Names the loop in the log. */
  name: string;
  /** The hub that owns this key runs the whole loop. Without it, each key runs at its own owner. */
  ownerKey?: string;
  workersPerGroup?: number;
  /** The limit over all groups. A pass that takes longer than `holdMs` gives up its slot. */
  slots?: { count: number; holdMs: number };
  /** How often `keys` is read again, to cover a lost notice. */
  sweepMs?: number;
  /** The loop's label in `etcdhub_queue_depth`. */
  metric?: string;
}

const RELIST_MS = 5000;

/** What every control loop needs of the hub. */
@Injectable()
export class LoopRuntime {
  constructor(
    readonly ownership: Ownership,
    readonly changes: ChangeFeed,
    readonly telemetry: Telemetry,
    readonly http: HttpAdapterHost,
    @Inject(LOG) readonly log: Log,
  ) {}
}

/**
 * A controller in Kubernetes' sense: keyed, level-triggered, and run under the lease of the key's owner.
 * Its queue is only in memory, so each pass reads the facts again. Every key is woken at the start, when this hub
 * gains the key, and after a gap in the change feed.
 */
export abstract class ControlLoop implements OnApplicationBootstrap, BeforeApplicationShutdown {
  protected readonly log: Log;
  private readonly queue: WorkQueue;
  private readonly semaphore?: SoftSemaphore;
  private isStarted = false;
  private sweep?: NodeJS.Timeout;
  private relist?: NodeJS.Timeout;

  constructor(
    private readonly runtime: LoopRuntime,
    private readonly options: LoopOptions,
  ) {
    const { workersPerGroup = 1, slots, metric } = options;
    this.log = runtime.log;
    this.semaphore = slots && new SoftSemaphore(slots.count, slots.holdMs);
    this.queue = new WorkQueue({
      workersPerGroup,
      work: (key) => this.runPass(key),
      onError: (key, error) => this.onError(error, key),
      isUrgent: (key) => this.isUrgent(key),
    });
    if (metric) runtime.telemetry.watchQueue(metric, () => this.queue.depth + (this.semaphore?.waiting ?? 0));
  }

  /** Waits until the server listens: the first passes over a large fleet would delay the rest of the start. */
  onApplicationBootstrap(): void {
    const { runtime, options } = this;
    runtime.http.listen$.subscribe(() => {
      this.isStarted = true;
      runtime.changes.subscribe((change) => (change.topic === 'missed' ? this.wakeAll() : this.onChange(change)));
      runtime.ownership.onGained((isGained) => void this.wakeAll(([key]) => isGained(options.ownerKey ?? key)));
      if (options.sweepMs)
        this.sweep = setInterval(() => void this.wakeAll(([key]) => !this.has(key)), options.sweepMs);
      void this.wakeAll();
    });
  }

  beforeApplicationShutdown(): Promise<void> {
    this.isStarted = false;
    clearInterval(this.sweep);
    clearTimeout(this.relist);
    return this.queue.stop();
  }

  /** Resolves to the delay before the key's next pass, if it needs one. A rejection is retried with backoff. */
  protected abstract reconcile(key: string, leaseSignal: AbortSignal): Promise<number | undefined>;

  /** The keys that may have work. By default the loop has one key. */
  protected keys(): Promise<LoopKey[]> {
    return Promise.resolve([[this.options.name]]);
  }

  /** Wakes the keys that a change concerns. */
  protected onChange(_change: ChangeNotice): void | Promise<void> {}

  /** An urgent key waits for no worker and no slot. */
  protected isUrgent(_key: string): boolean {
    return false;
  }

  protected onError(err: unknown, key: string): void {
    this.log[logLevelOf(err)]({ err, loop: this.options.name, key }, 'A pass failed');
  }

  /** Does nothing before the start, or for a key that another hub owns. */
  protected wake(...[key, group]: LoopKey): void {
    if (this.isStarted && this.runtime.ownership.leaseSignal(this.options.ownerKey ?? key)) this.queue.wake(key, group);
  }

  /** Whether the key is running, or has a pass ahead of it. */
  protected has(key: string): boolean {
    return this.queue.has(key);
  }

  /** Never rejects. If the keys cannot be listed, it tries again later. */
  protected async wakeAll(isWanted: (key: LoopKey) => boolean = () => true, keys = this.keys()): Promise<void> {
    try {
      for (const key of await keys) if (isWanted(key)) this.wake(...key);
    } catch (err) {
      this.log[logLevelOf(err)]({ err, loop: this.options.name }, 'Cannot list what to reconcile');
      clearTimeout(this.relist);
      if (this.isStarted) this.relist = setTimeout(() => void this.wakeAll(), RELIST_MS);
    }
  }

  private runPass(key: string): Promise<number | undefined> {
    const pass = (): Promise<number | undefined> =>
      this.runtime.ownership.run(this.options.ownerKey ?? key, (leaseSignal) => this.reconcile(key, leaseSignal));
    return this.semaphore && !this.isUrgent(key) ? this.semaphore.run(pass) : pass();
  }
}
