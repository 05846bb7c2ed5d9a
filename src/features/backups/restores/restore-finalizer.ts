import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { done, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import { messageOf } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { sentence } from '../../../lib/words.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { BackupOutcomeRecorder } from '../backup-outcome-recorder.js';
import type { BackupRecord } from '../backup.entity.js';
import { BackupStore } from '../backup.store.js';
import { RestoreProcedure } from './restore-procedure.js';
import { CLEANING_UP, type RestoreRecord, type RestoreWork } from './restore.entity.js';
import { RestoresService } from './restores.service.js';

type Outcome = NonNullable<RestoreWork['outcome']>;

const CLEAN_UP_MS = 60_000;
const DRILL_RESULT_DEADLINE_MS = 60_000;

/** Removes what a restore must not leave, and only then records how it ended. */
@Injectable()
export class RestoreFinalizer {
  constructor(
    private readonly inventory: Inventory,
    private readonly restores: RestoresService,
    private readonly steps: RestoreProcedure,
    private readonly backups: BackupStore,
    private readonly outcomes: BackupOutcomeRecorder,
    private readonly clusters: ClustersService,
    private readonly events: EventStore,
  ) {}

  /** For a restore that has its outcome, or is being deleted. Resolves to the delay before the next try, if any. */
  async end(restore: RestoreRecord, leaseSignal: AbortSignal): Promise<number | undefined> {
    const { clusterUid, phase, work } = restore;
    const time = new Date().toISOString();
    const outcome = work.outcome ?? { phase: 'Failed', reason: 'CalledOff', message: 'It was called off.', time };
    const cluster = clusterUid && phase === 'Pending' ? await this.clusters.store.find({ uid: clusterUid }) : null;
    const cleared = cluster ? await this.clear(restore, cluster, leaseSignal) : done;
    if (cleared.outcome !== 'done') {
      const message = `${sentence(outcome.message)} Cleaning up: ${cleared.message}`;
      await this.restores.note(restore, { reason: CLEANING_UP, message, outcome });
      // A drill's result must not wait for a clean-up in a context that has gone.
      if (restore.isDrill && Date.now() - Date.parse(outcome.time) > DRILL_RESULT_DEADLINE_MS)
        await this.inventory.change(restore, (manager) => this.record(manager, restore, outcome));
      return cleared.retryInMs;
    }
    await this.inventory.change(restore, async (manager) => {
      if (cluster && !cluster.restore?.seeded) await this.giveUp(manager, cluster);
      if (phase === 'Pending') await this.record(manager, restore, outcome);
      if (restore.deletionRequestedAt || restore.isDrill) await this.restores.store.forget(manager, restore);
    });
    return undefined;
  }

  /** A cluster that never got its data must not start empty. If declared, it stays, blocked by the failed restore. */
  private giveUp(manager: EntityManager, cluster: ClusterRecord): Promise<void> {
    const stays = cluster.restore?.declared && !cluster.deletionRequestedAt;
    return stays
      ? this.clusters.store.note(manager, cluster, { restore: null })
      : this.clusters.store.forget(manager, cluster);
  }

  /** A cluster that has its data stays, even if it has not come up: somebody may already be using it. */
  private async clear(restore: RestoreRecord, cluster: ClusterRecord, leaseSignal: AbortSignal): Promise<HookResult> {
    const { seeded } = cluster.restore ?? {};
    if (seeded && !restore.isDrill) return done;
    if (seeded) {
      if (!cluster.deletionRequestedAt)
        await this.inventory.change(restore, (manager) =>
          this.clusters.edit(manager, cluster, { deletionRequestedAt: new Date() }),
        );
      return wait('Deleting', `Removing the scratch cluster ${cluster.name}`, 500);
    }
    if (!restore.work.verified) return done;
    try {
      return await withDeadline(CLEAN_UP_MS, leaseSignal, (signal) => this.steps.abandon(cluster, signal));
    } catch (error) {
      const remedy = `To leave it as it is, delete the cluster ${cluster.name} with deletionPolicy Orphan.`;
      return wait('CleanUpFailed', `${sentence(messageOf(error))} ${remedy}`, 5000);
    }
  }

  private async record(manager: EntityManager, restore: RestoreRecord, outcome: Outcome): Promise<void> {
    const { phase, reason, message, time } = outcome;
    const backup = restore.backupUid ? await this.backups.find({ uid: restore.backupUid }, manager) : null;
    if (restore.isDrill) return this.recordDrill(manager, restore, backup, outcome);
    // With an endpoint of its own, the restore read another copy, which says nothing about the backup.
    if (backup && !restore.spec.source.endpoint) await this.outcomes.noteFault(manager, backup, outcome);

    const work = { ...restore.work, reason, message, completionTime: time, outcome: undefined };
    await this.restores.store.save(restore, { phase, work, progress: null }, manager);
    const event =
      phase === 'Completed'
        ? ({ type: 'Normal', reason: 'RestoreSucceeded', message } as const)
        : ({ type: 'Warning', reason: 'RestoreFailed', message } as const);
    await this.events.record(restore, event, manager, 'restore');
    const cluster = restore.clusterUid && (await this.clusters.store.find({ uid: restore.clusterUid }, manager));
    if (cluster) await this.events.record(cluster, event, manager);
  }

  private async recordDrill(
    manager: EntityManager,
    restore: RestoreRecord,
    backup: BackupRecord | null,
    outcome: Outcome,
  ): Promise<void> {
    const { phase, message, time } = outcome;
    if (backup?.drill?.phase !== 'Running' || backup.drill.restore !== restore.name) return;
    await this.outcomes.noteFault(manager, backup, outcome);
    const startTime = restore.work.startTime ?? backup.drill.startTime;
    await this.outcomes.noteDrill(manager, backup, {
      ...backup.drill,
      phase: phase === 'Completed' ? 'Passed' : 'Failed',
      message,
      startTime,
      completionTime: time,
      durationSeconds: Math.round((Date.parse(time) - Date.parse(startTime)) / 100) / 10,
    });
  }
}
