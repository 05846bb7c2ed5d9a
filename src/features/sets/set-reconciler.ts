import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { DataSource, type EntityManager } from 'typeorm';
import { pause } from '../../lib/time.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { ChangeFeed, type ChangeNotice } from '../../platform/database/change-feed.js';
import { Inventory } from '../../platform/database/inventory.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import { SoftSemaphore } from '../../platform/runtime/soft-semaphore.js';
import { WorkQueue } from '../../platform/runtime/work-queue.js';
import { SetPlanner } from './set-planner.js';
import { SetSurveyor, type SetSurvey } from './set-survey.js';
import { SetRecord } from './set.entity.js';

const WORKERS = 2;
/** A pass that takes longer may be waiting for its namespace's lock, so it gives up its slot to other namespaces. */
const PASS_HOLD_MS = 1000;
/** The sweep makes up for a lost change notification. */
const SWEEP_MS = 60_000;
/** Rollouts are polled: a deadline passes, or a silent context becomes dead, without any notification. */
const ROLLING_MS = 2000;
/** Spaces out passes: every cluster of a large set reports its progress, and each pass reads all the clusters. */
const PASS_SPACING_MS = 200;

/** Keeps each set's clusters in step with its template and the contexts. */
@Injectable()
export class SetReconciler implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly queue: WorkQueue;
  /** The sets that had a refused context at their last pass, each with its namespace. */
  private readonly refused = new Map<string, string | undefined>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly inventory: Inventory,
    private readonly surveyor: SetSurveyor,
    private readonly steps: SetPlanner,

    private readonly changes: ChangeFeed,
    private readonly ownership: Ownership,
    @Inject(LOG) private readonly log: Log,
  ) {
    const semaphore = new SoftSemaphore(WORKERS, PASS_HOLD_MS);
    this.queue = new WorkQueue({
      workersPerGroup: WORKERS,
      work: (uid) => semaphore.run(() => ownership.run(uid, (leaseSignal) => this.reconcile(uid, leaseSignal))),
      onError: (uid, err) => log.warn({ err, uid }, 'A pass over a set failed'),
    });
  }

  async onApplicationBootstrap(): Promise<void> {
    this.changes.subscribe((change) => this.onChange(change));
    this.ownership.onGained(() => void this.wakeAll());

    await this.wakeAll();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.queue.stop();
  }

  @Interval('sweep sets', SWEEP_MS)
  async wakeAll(): Promise<void> {
    try {
      for (const { uid, namespace } of await this.dataSource.manager.find(SetRecord, {
        select: { uid: true, namespace: true },
      }))
        this.queue.wake(uid, namespace);
    } catch (err) {
      this.log.warn({ err }, 'Cannot list the sets');
    }
  }

  private async onChange(change: ChangeNotice): Promise<void> {
    if (['missed', 'context', 'reach'].includes(change.topic)) await this.wakeAll();
    else if (change.topic === 'set' && !change.statusOnly) this.queue.wake(change.uid, change.namespace);
    else if (change.topic === 'cluster' && change.set) this.queue.wake(change.set, change.namespace);
    // A name that a set was refused may be free now, or the cluster of that name may have got the set's label.
    else if (change.topic === 'cluster' && (change.what === 'deleted' || change.what === 'edited'))
      for (const [uid, namespace] of this.refused) this.queue.wake(uid, namespace);
  }

  private async survey(uid: string, manager: EntityManager): Promise<SetSurvey | undefined> {
    const set = await manager.findOneBy(SetRecord, { uid });
    return set ? this.surveyor.survey(set, manager) : undefined;
  }

  private async reconcile(uid: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    // Added before the survey, or a name that is freed during the survey would not wake this set.
    this.refused.set(uid, this.refused.get(uid));
    const seen = await this.survey(uid, this.dataSource.manager);
    const states = new Set(seen?.statuses.map(({ state }) => state));
    if (states.has('Refused')) this.refused.set(uid, seen?.set.namespace);
    else this.refused.delete(uid);
    if (!seen) return undefined;
    // Most passes find nothing to do, and need not take their namespace's lock.
    if (this.steps.stepsFor(seen).length > 0) {
      await this.inventory.change(seen.set, async (manager) => {
        const survey = await this.survey(uid, manager);
        for (const step of survey ? this.steps.stepsFor(survey) : []) await step(manager);
      });
    }
    const { namespace, name, origin } = seen.set;
    if (origin === 'resource')
      await this.changes.publish(this.dataSource.manager, { topic: 'set', uid, namespace, name, statusOnly: true });
    await pause(PASS_SPACING_MS, leaseSignal);

    // A failure or a deferral can last for weeks, and its end wakes the set.
    const isHalted = states.has('Failed') || states.has('Deferred');
    const rolling = states.has('Updating') || (states.has('Waiting') && !isHalted);
    return rolling ? ROLLING_MS : undefined;
  }
}
