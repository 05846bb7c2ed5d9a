import { Injectable } from '@nestjs/common';
import { pause } from '../../lib/time.js';
import type { ChangeNotice } from '../../platform/database/change-feed.js';
import { Inventory } from '../../platform/database/inventory.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../platform/runtime/control-loop.js';
import { SetPlanner } from './set-planner.js';
import { SetSurveyor, type SetSurvey } from './set-survey.js';
import { SetStore } from './set.store.js';

const WORKERS = 2;
/** A pass that takes longer may be waiting for its namespace's lock, so it gives up its slot to other namespaces. */
const PASS_HOLD_MS = 1000;

/** Rollouts are polled: a deadline passes, or a silent context becomes dead, without any notification. */
const ROLLING_MS = 2000;
/** Spaces out passes: every cluster of a large set reports its progress, and each pass reads all the clusters. */
const PASS_SPACING_MS = 200;

/** Keeps each set's clusters in step with its template and the contexts. */
@Injectable()
export class SetReconciler extends ControlLoop {
  /** The sets that had a refused context at their last pass, each with its namespace. */
  private readonly refused = new Map<string, string | undefined>();

  constructor(
    runtime: LoopRuntime,
    private readonly store: SetStore,
    private readonly inventory: Inventory,
    private readonly surveyor: SetSurveyor,
    private readonly steps: SetPlanner,
  ) {
    super(runtime, {
      name: 'sets',
      workersPerGroup: WORKERS,
      slots: { count: WORKERS, holdMs: PASS_HOLD_MS },
      sweepMs: 60_000,
    });
  }

  protected override async keys(): Promise<LoopKey[]> {
    return (await this.store.keys({})).map(({ uid, namespace }) => [uid, namespace]);
  }

  protected override async onChange(change: ChangeNotice): Promise<void> {
    if (change.topic === 'context' || change.topic === 'reach') await this.wakeAll();
    else if (change.topic === 'set' && !change.statusOnly) this.wake(change.uid, change.namespace);
    else if (change.topic === 'cluster' && change.set) this.wake(change.set, change.namespace);
    // A name that a set was refused may be free now, or the cluster of that name may have got the set's label.
    else if (change.topic === 'cluster' && (change.what === 'deleted' || change.what === 'edited'))
      for (const [uid, namespace] of this.refused) this.wake(uid, namespace);
  }

  private async survey(uid: string, manager = this.store.manager): Promise<SetSurvey | undefined> {
    const set = await this.store.find({ uid }, manager);
    return set ? this.surveyor.survey(set, manager) : undefined;
  }

  protected async reconcile(uid: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    // Added before the survey, or a name that is freed during the survey would not wake this set.
    this.refused.set(uid, this.refused.get(uid));
    const seen = await this.survey(uid);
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
    if (seen.set.origin === 'resource') await this.store.announceStatus(seen.set);
    await pause(PASS_SPACING_MS, leaseSignal);

    // A failure or a deferral can last for weeks, and its end wakes the set.
    const isHalted = states.has('Failed') || states.has('Deferred');
    const rolling = states.has('Updating') || (states.has('Waiting') && !isHalted);
    return rolling ? ROLLING_MS : undefined;
  }
}
