import type PgBoss from 'pg-boss';
import type { Log } from '../config/log.js';
import type { Ownership } from '../database/ownership.js';

export interface Worker {
  concurrency: number;
  /** Its UIDs are clusters', and each is worked on by its owner. Otherwise one hub does all, so that the bound is the fleet's. */
  followsClusters?: boolean;
  /** Does what can be done now. Resolves to the delay before it should run again, if it should. */
  run(uid: string, tenure: AbortSignal): Promise<number | undefined>;
  /** The records that have work left. */
  unfinished(): Promise<{ uid: string }[]>;
}

const RETRY_MS = 5000;

/** Runs one queue's jobs, a bounded number at a time and never two for one record. */
export class Lane {
  private readonly running = new Set<string>();
  private readonly inFlight = new Set<Promise<void>>();
  /** Those that got another job while they ran. */
  private readonly woken = new Set<string>();
  /** Those that another hub has taken from the queue and passed on. */
  private readonly received = new Set<string>();
  private filling?: Promise<void>;
  private fillAgain = false;
  private stopped = false;

  constructor(
    private readonly boss: PgBoss,
    readonly queue: string,
    private readonly worker: Worker,
    private readonly ownership: Ownership,
    private readonly passOn: (uid: string) => Promise<void>,
    private readonly log: Log,
  ) {}

  /** Takes as many due jobs as there is room for. Never rejects. */
  fill(): Promise<void> {
    this.fillAgain = true;
    this.filling ??= this.takeJobs()
      .catch((err: unknown) => this.log.debug({ err }, 'Cannot take jobs'))
      .finally(() => (this.filling = undefined));
    return this.filling;
  }

  receive(uid: string): void {
    if (this.owns(uid)) this.received.add(uid);
  }

  /** Wakes each record that has work left. Never rejects. */
  async sweep(): Promise<void> {
    try {
      const unfinished = this.isActive ? await this.worker.unfinished() : [];
      for (const { uid } of unfinished) if (this.owns(uid) && !this.running.has(uid)) await this.sendLater(uid, 0);
      await this.fill();
    } catch (err) {
      this.log.warn({ err, queue: this.queue }, 'Cannot list the unfinished work');
    }
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.filling;
    await Promise.all(this.inFlight);
  }

  private get isActive(): boolean {
    return !this.stopped && (this.worker.followsClusters === true || this.owns(this.queue));
  }

  private get room(): number {
    return this.worker.concurrency - this.running.size;
  }

  private keyOf(uid: string): string {
    return this.worker.followsClusters ? uid : this.queue;
  }

  private owns(uid: string): boolean {
    return this.ownership.tenure(this.keyOf(uid)) !== undefined;
  }

  private async takeJobs(): Promise<void> {
    while (this.fillAgain && this.isActive && this.room > 0) {
      this.fillAgain = false;
      for (const uid of this.received) if (this.room > 0 && this.received.delete(uid)) this.start(uid);
      const jobs = this.room > 0 ? await this.boss.fetch<{ uid: string }>(this.queue, { batchSize: this.room }) : [];
      for (const { id, data } of jobs) {
        // pg-boss cannot fetch by owner.
        if (this.owns(data.uid)) this.start(data.uid);
        else await this.passOn(data.uid);
        this.fillAgain = true;
        await this.boss.deleteJob(this.queue, id);
      }
    }
  }

  private start(uid: string): void {
    if (this.running.has(uid)) {
      this.woken.add(uid);
      return;
    }
    this.running.add(uid);
    const run = this.run(uid)
      .catch((err: unknown) => this.log.debug({ err, uid }, 'Cannot finish a job'))
      .finally(() => {
        this.inFlight.delete(run);
        void this.fill();
      });
    this.inFlight.add(run);
  }

  private async run(uid: string): Promise<void> {
    const delayMs = await this.work(uid);
    // In one step, and before the next job exists: one that is taken while the record counts as running is dropped.
    this.running.delete(uid);
    const nextInMs = this.woken.delete(uid) ? 0 : delayMs;
    if (nextInMs !== undefined) await this.sendLater(uid, nextInMs);
  }

  /** Never rejects. What is cut short is queued again, for whoever owns it next. */
  private async work(uid: string): Promise<number | undefined> {
    const held = this.ownership.tenure(this.keyOf(uid));
    try {
      const delayMs = await this.ownership.run(this.keyOf(uid), (tenure) => this.worker.run(uid, tenure));
      return held?.aborted ? 0 : delayMs;
    } catch (err) {
      if (held?.aborted) return 0;
      this.log.warn({ err, uid, queue: this.queue }, 'A job failed');
      return RETRY_MS;
    }
  }

  /** The queue holds one job for each key. One that is due now must not be dropped for one that is due later. */
  private async sendLater(uid: string, delayMs: number): Promise<void> {
    await this.boss.send(
      this.queue,
      { uid },
      { singletonKey: delayMs > 0 ? `${uid} later` : uid, startAfter: delayMs / 1000 },
    );
  }
}
