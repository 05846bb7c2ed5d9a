import type PgBoss from 'pg-boss';
import type { Log } from '../config/log.js';
import type { Ownership } from '../database/ownership.js';

export interface Worker {
  concurrency: number;
  /** Does what can be done now. Resolves to the delay before it should run again, if it should. */
  run(uid: string, tenure: AbortSignal): Promise<number | undefined>;
  /** The records that have work left. */
  unfinished(): Promise<{ uid: string }[]>;
}

type Job = PgBoss.Job<{ uid: string }>;

const RETRY_MS = 5000;

/** Runs one queue's jobs, a bounded number at a time and never two for one record. */
export class Lane {
  private readonly running = new Set<string>();
  private readonly inFlight = new Set<Promise<void>>();
  /** Those that got another job while they ran. */
  private readonly woken = new Set<string>();
  private filling?: Promise<void>;
  private fillAgain = false;
  private stopped = false;

  constructor(
    private readonly boss: PgBoss,
    private readonly queue: string,
    private readonly worker: Worker,
    private readonly ownership: Ownership,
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

  /** Wakes each record that has work left. Never rejects. */
  async sweep(): Promise<void> {
    try {
      const unfinished = this.isActive ? await this.worker.unfinished() : [];
      for (const { uid } of unfinished) if (!this.running.has(uid)) await this.sendLater(uid, 0);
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
    return !this.stopped && this.ownership.tenure(this.queue) !== undefined;
  }

  private async takeJobs(): Promise<void> {
    while (this.fillAgain && this.isActive && this.running.size < this.worker.concurrency) {
      this.fillAgain = false;
      const batchSize = this.worker.concurrency - this.running.size;
      const jobs = await this.boss.fetch<Job['data']>(this.queue, { batchSize });
      for (const job of jobs) await this.start(job);
    }
  }

  private async start(job: Job): Promise<void> {
    const { uid } = job.data;
    if (this.running.has(uid)) {
      this.woken.add(uid);
      this.fillAgain = true;
      return this.boss.deleteJob(this.queue, job.id);
    }
    this.running.add(uid);
    const run = this.run(job)
      .catch((err: unknown) => this.log.debug({ err, uid }, 'Cannot finish a job'))
      .finally(() => {
        this.inFlight.delete(run);
        void this.fill();
      });
    this.inFlight.add(run);
  }

  private async run({ id, data: { uid } }: Job): Promise<void> {
    const delayMs = await this.work(uid);
    // In one step, and before the next job exists: one that is taken while the record counts as running is dropped.
    this.running.delete(uid);
    const nextInMs = this.woken.delete(uid) ? 0 : delayMs;
    if (nextInMs !== undefined) await this.sendLater(uid, nextInMs);
    await this.boss.deleteJob(this.queue, id);
  }

  /** Never rejects. */
  private async work(uid: string): Promise<number | undefined> {
    const tenure = this.ownership.tenure(uid);
    try {
      const delayMs = await (tenure && this.worker.run(uid, tenure));
      return tenure?.aborted === false ? delayMs : 0;
    } catch (err) {
      if (tenure?.aborted) return 0;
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
