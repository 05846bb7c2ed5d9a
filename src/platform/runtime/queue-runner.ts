import type PgBoss from 'pg-boss';
import type { Log } from '../config/log.js';
import type { JobState } from './job-states.js';
import type { Ownership } from './ownership.js';
import { nextToStart } from './slots.js';

export interface JobWorker {
  /** The number of slots, which namespaces share by the rule of `nextToStart`. */
  concurrency: number;
  /** Job UIDs are cluster UIDs, and run at the cluster's owner. If unset, one hub runs all: the bound is fleet-wide. */
  followsClusters?: boolean;
  /** Does what can be done now. Resolves to the delay in ms before the next run, or `undefined` if none is needed. */
  run(uid: string, leaseSignal: AbortSignal): Promise<number | undefined>;
  /** The records that have work left. */
  unfinished(): Promise<{ uid: string }[]>;
}

/** What a `QueueRunner` needs from Postgres, apart from the pg-boss queue. */
export interface JobRows {
  statesOf(uids: string[]): Promise<JobState[]>;
  /** Passes the job on to the hub that owns the record. */
  forwardToOwner(uid: string): Promise<void>;
}

interface RunningJob extends JobState {
  progressedAt: number;
}

const RETRY_MS = 5000;
const STALLED_AFTER_MS = 5000;
const FETCHED_AT_ONCE = 200;

/**
 * Runs one queue's jobs, a bounded number at a time and never two for one record.
 * It takes every job that is due, since pg-boss cannot fetch by namespace. The sweep finds again any that it loses.
 */
export class QueueRunner {
  private readonly waiting = new Map<string, JobState>();
  private readonly running = new Map<string, RunningJob>();
  /** By namespace, when a job of it last started. */
  private readonly servedAt = new Map<string, number>();
  private readonly inFlight = new Set<Promise<void>>();
  /** UIDs that got another job while they were running. */
  private readonly woken = new Set<string>();
  /** UIDs that have been taken off the queue, here or at another hub, and whose rows have yet to be read. */
  private readonly received = new Set<string>();
  private filling?: Promise<void>;
  private fillAgain = false;
  private stopped = false;

  constructor(
    private readonly boss: PgBoss,
    readonly queue: string,
    private readonly worker: JobWorker,
    private readonly ownership: Ownership,
    private readonly rows: JobRows,
    private readonly log: Log,
  ) {}

  /** The number of jobs that wait for a slot. */
  get depth(): number {
    return this.waiting.size;
  }

  /** Takes the jobs that are due, and starts those that there is room for. Never rejects. */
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
      for (const { uid } of unfinished) if (!this.running.has(uid)) this.receive(uid);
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

  private keyOf(uid: string): string {
    return this.worker.followsClusters ? uid : this.queue;
  }

  private owns(uid: string): boolean {
    return this.ownership.leaseSignal(this.keyOf(uid)) !== undefined;
  }

  private async takeJobs(): Promise<void> {
    if (!this.isActive) this.waiting.clear();
    while (this.fillAgain && this.isActive) {
      this.fillAgain = false;
      await this.fetchDue();
      await this.readRows();
      this.startWaiting();
    }
  }

  private async fetchDue(): Promise<void> {
    const jobs = await this.boss.fetch<{ uid: string }>(this.queue, { batchSize: FETCHED_AT_ONCE });
    if (jobs.length === 0) return;
    if (jobs.length === FETCHED_AT_ONCE) this.fillAgain = true;
    for (const { data } of jobs) {
      // pg-boss cannot fetch by owner.
      if (this.owns(data.uid)) this.received.add(data.uid);
      else await this.rows.forwardToOwner(data.uid);
    }
    await this.boss.deleteJob(
      this.queue,
      jobs.map(({ id }) => id),
    );
  }

  /** The progress of running jobs matters only while other jobs wait. */
  private async readRows(): Promise<void> {
    const arrived = [...this.received];
    if (arrived.length === 0 && this.waiting.size === 0) return;
    const states = await this.rows.statesOf([...arrived, ...this.running.keys()]);
    const stateOf = new Map(states.map((state) => [state.uid, state]));
    for (const [uid, job] of this.running) {
      const { progress = null } = stateOf.get(uid) ?? {};
      if (progress !== job.progress) Object.assign(job, { progress, progressedAt: Date.now() });
    }
    for (const uid of arrived) {
      const state = stateOf.get(uid);
      this.received.delete(uid);
      if (this.running.has(uid)) this.woken.add(uid);
      else if (state) this.waiting.set(uid, state);
    }
  }

  private startWaiting(): void {
    while (this.isActive) {
      const holders = [...this.running.values()].map(({ namespace, progressedAt }) => ({
        namespace,
        stalled: Date.now() - progressedAt > STALLED_AFTER_MS,
      }));
      const next = nextToStart(this.waiting.values(), holders, this.worker.concurrency, this.servedAt);
      if (!next) break;
      this.waiting.delete(next.uid);
      // If ownership has moved, the new owner has found the job by its own sweep.
      if (this.owns(next.uid)) this.start(next);
    }
    if (this.waiting.size === 0) this.servedAt.clear();
  }

  private start(job: JobState): void {
    const { uid, namespace } = job;
    this.running.set(uid, { ...job, progressedAt: Date.now() });
    this.servedAt.set(namespace, Date.now());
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
    // Both deletes come at once, before the next job is sent: a job taken while its record is `running` is dropped.
    this.running.delete(uid);
    const nextInMs = this.woken.delete(uid) ? 0 : delayMs;
    if (nextInMs !== undefined) await this.sendLater(uid, nextInMs);
  }

  /** Never rejects. Work that a lost lease cuts short is queued again, for the next owner. */
  private async work(uid: string): Promise<number | undefined> {
    const leaseSignalAtStart = this.ownership.leaseSignal(this.keyOf(uid));
    try {
      const delayMs = await this.ownership.run(this.keyOf(uid), (leaseSignal) => this.worker.run(uid, leaseSignal));
      return leaseSignalAtStart?.aborted ? 0 : delayMs;
    } catch (err) {
      if (leaseSignalAtStart?.aborted) return 0;
      this.log.warn({ err, uid, queue: this.queue }, 'A job failed');
      return RETRY_MS;
    }
  }

  /** The queue holds one job per key. Delayed jobs have their own key, so that they never displace a job due now. */
  private async sendLater(uid: string, delayMs: number): Promise<void> {
    await this.boss.send(
      this.queue,
      { uid },
      { singletonKey: delayMs > 0 ? `${uid} later` : uid, startAfter: delayMs / 1000 },
    );
  }
}
