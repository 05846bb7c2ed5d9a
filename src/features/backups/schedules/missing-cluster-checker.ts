import { Injectable } from '@nestjs/common';
import { pause } from '../../../lib/time.js';
import type { ChangeNotice } from '../../../platform/database/change-feed.js';
import { ControlLoop, LoopRuntime } from '../../../platform/runtime/control-loop.js';
import { ScheduleStore } from './schedule.store.js';

const KEY = 'missing clusters';
/** Spaces out the passes while many clusters are made or deleted. */
const SPACING_MS = 500;
/** The periodic recheck covers a lost notification, and a row that was locked. */
const RECHECK_MS = 60_000;

/** Marks the schedules whose cluster is not there, so that their status need not wait for a run to fail. */
@Injectable()
export class MissingClusterChecker extends ControlLoop {
  constructor(
    runtime: LoopRuntime,
    private readonly schedules: ScheduleStore,
  ) {
    super(runtime, { name: KEY, ownerKey: 'schedules' });
  }

  protected override onChange(change: ChangeNotice): void {
    if (change.topic === 'cluster' && (change.what === 'created' || change.what === 'deleted')) this.wake(KEY);
  }

  protected async reconcile(_key: string, leaseSignal: AbortSignal): Promise<number> {
    await this.schedules.markMissingClusters();
    await pause(SPACING_MS, leaseSignal);
    return RECHECK_MS;
  }
}
