import {
  Inject,
  Injectable,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
  type OnModuleInit,
} from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { Interval } from '@nestjs/schedule';
import { messageOf } from '../../lib/errors.js';
import type { LeaseKey } from '../../lib/fence.js';
import { Mutex } from '../../lib/mutex.js';
import { LOG, type Log } from '../config/log.js';
import { Telemetry } from '../config/telemetry.js';
import { ChangeFeed } from '../database/change-feed.js';
import { logLevelOf } from '../database/outage.js';
import { WorksOn, type JobRun, type JobWorker } from './job.js';
import { JobStore, type ClaimedJob } from './job.store.js';
import { Ownership } from './ownership.js';
import { nextToStart } from './slots.js';

const TICK_MS = 1000;
const SWEEP_MS = 60_000;
const STALLED_AFTER_MS = 5000;

interface Queue {
  name: string;
  worker: JobWorker;
  /** By namespace: when this hub last started one of its jobs. */
  servedAt: Map<string, number>;
}

interface RunningJob {
  lease: LeaseKey;
  progressedAt: number;
  ended: Promise<void>;
}

/** Claims jobs for this replica while the fleet has slots for them, and runs each with its queue's worker. */
@Injectable()
export class JobRunner implements OnModuleInit, OnApplicationBootstrap, BeforeApplicationShutdown {
  private queues: Queue[] = [];
  /** By job ID. */
  private readonly running = new Map<string, RunningJob>();
  private readonly polls = new Mutex();
  /** A poll that has yet to begin, and that later wake-ups can share. */
  private nextPoll?: Promise<void>;
  private isHeartbeatDue = true;

  constructor(
    private readonly store: JobStore,
    private readonly discovery: DiscoveryService,
    private readonly changes: ChangeFeed,
    private readonly ownership: Ownership,
    private readonly telemetry: Telemetry,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    this.queues = this.discovery.getProviders({ metadataKey: WorksOn.KEY }).map((provider) => ({
      name: this.discovery.getMetadataByDecorator(WorksOn, provider) ?? '',
      worker: provider.instance as JobWorker,
      servedAt: new Map<string, number>(),
    }));
    for (const { name } of this.queues) this.telemetry.watchQueue(name, () => this.store.depth(name));
    await this.store.open(this.queues.map(({ name }) => name));
  }

  async onApplicationBootstrap(): Promise<void> {
    this.changes.subscribe(({ topic }) => (topic === 'job' ? this.poll() : undefined));
    this.ownership.onGained(() => void this.sweep());
    await this.sweep();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.polls.drained();
    await Promise.all([...this.running.values()].map(({ ended }) => ended));
  }

  /** A job that falls due, or whose hub has died, sends no notice. */
  @Interval('poll jobs', TICK_MS)
  tick(): Promise<void> {
    this.isHeartbeatDue = true;
    return this.poll();
  }

  /** Rows are the only state, so a row whose job has been lost gets a new one. */
  @Interval('sweep jobs', SWEEP_MS)
  async sweep(): Promise<void> {
    await this.ownership
      .runAsReplica(async () => {
        for (const { name, worker } of this.queues) await this.store.sendMissing(name, await worker.unfinished());
      })
      .catch((err: unknown) => this.log[logLevelOf(err)]({ err }, 'Cannot list the unfinished work'));
  }

  private poll(): Promise<void> {
    return (this.nextPoll ??= this.polls.run(async () => {
      const { isHeartbeatDue } = this;
      [this.nextPoll, this.isHeartbeatDue] = [undefined, false];
      await this.ownership
        .runAsReplica(async (leaseSignal, lease) => {
          const busy = await this.store.busyAmong(this.queues.map(({ name }) => name));
          for (const queue of this.queues.filter(({ name }) => busy.includes(name))) {
            if (isHeartbeatDue) await this.heartbeat(queue, lease);
            await this.claimOne(queue, lease, leaseSignal);
          }
        })
        .catch((err: unknown) => this.log[logLevelOf(err)]({ err }, 'Cannot take jobs'));
    }));
  }

  private heartbeat({ name }: Queue, lease: LeaseKey): Promise<void> {
    const own = [...this.running].filter(([, job]) => job.lease === lease);
    const stalled = own.filter(([, { progressedAt }]) => Date.now() - progressedAt > STALLED_AFTER_MS);
    const idsOf = (jobs: typeof own): string[] => jobs.map(([id]) => id);
    return this.store.heartbeat(name, lease, idsOf(own), idsOf(stalled));
  }

  /** One claim for each poll, so that a long backlog holds up neither the other queues nor the heartbeat. */
  private async claimOne(queue: Queue, lease: LeaseKey, leaseSignal: AbortSignal): Promise<void> {
    const { name, worker, servedAt } = queue;
    const job = await this.store.claim(name, lease, (heads, running) => {
      if (heads.length === 0) servedAt.clear();
      // A job that was cut short by a lost lease may still be ending here.
      const waiting = heads.filter(({ id }) => !this.running.has(id));
      const next = nextToStart(waiting, running, worker.slots, servedAt);
      const taken = next && [...running, { namespace: next.namespace, stalled: false }];
      if (taken && nextToStart(waiting, taken, worker.slots)) void this.poll();
      return leaseSignal.aborted ? undefined : next;
    });
    if (!job) return;
    servedAt.set(job.namespace, Date.now());
    const state = { lease, progressedAt: Date.now() };
    const ended = this.run(queue, job, { leaseSignal, onProgress: () => (state.progressedAt = Date.now()) })
      // The next heartbeat queues the job again.
      .catch((err: unknown) => this.log.debug({ err, uid: job.uid }, 'Cannot finish a job'))
      .finally(() => this.running.delete(job.id));
    this.running.set(job.id, Object.assign(state, { ended }));
  }

  /** A job that is cut short is queued again at once, for another replica. */
  private async run({ name, worker }: Queue, job: ClaimedJob, run: JobRun): Promise<void> {
    let delayMs: number | undefined;
    try {
      delayMs = await worker.run(job.uid, run);
    } catch (err) {
      if (!run.leaseSignal.aborted) {
        this.log.warn({ err, uid: job.uid, queue: name }, 'A job failed');
        return this.store.fail(name, job, messageOf(err));
      }
    }
    if (run.leaseSignal.aborted) delayMs = 0;
    const [next] = delayMs === undefined ? [] : await worker.unfinished(job.uid);
    await this.store.finish(name, job, next && { job: next, delayMs: delayMs ?? 0 });
  }
}
