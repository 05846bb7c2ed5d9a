import { Injectable } from '@nestjs/common';
import { IsNull, LessThan, type EntityManager } from 'typeorm';
import type { BackupFlag, DrillResult, EtcdBackup, SnapshotFacts } from '../../api/backup.js';
import type { NewEvent } from '../../api/cluster-status.js';
import { qualifiedName, type ObjectName } from '../../api/metadata.js';
import { DAMAGED } from '../../clients/snapshots/damage.js';
import { OBJECT_MISSING } from '../../clients/storage/object-store.js';
import { checkNotBeingDeleted } from '../../core/inventory/editing.js';
import { EventStore } from '../../core/inventory/events/event.store.js';
import { Refusal } from '../../lib/errors.js';
import { count, formatBytes, storableText } from '../../lib/words.js';
import { Inventory } from '../../platform/database/inventory.js';
import { mayHaveLeftovers, type BackupRecord } from './backup.entity.js';
import { BackupsService } from './backups.service.js';
import { ClusterBackupStatusWriter } from './cluster-backup-status-writer.js';

export interface FailureDetail {
  reason: string;
  message: string;
}

/** Below this many keys, losing half of them is ordinary. */
const FEW_KEYS = 10;

/**
 * Says why a backup should not be trusted to replace older backups, or returns `null`.
 * Compares key counts, not sizes, since a defragmentation alone can shrink a snapshot to a tenth.
 */
function flagFor(
  { keyCount, withoutQuorum, forkRevision }: Pick<SnapshotFacts, 'keyCount' | 'withoutQuorum' | 'forkRevision'>,
  lastGood?: { name: string; keyCount: number },
): BackupFlag | null {
  if (forkRevision !== undefined)
    return {
      reason: 'OldSide',
      message: 'It is of the old side of a failover, and lacks what the cluster has written since',
    };
  if (withoutQuorum)
    return { reason: 'NoQuorum', message: 'It was taken without quorum, and may lack the last writes' };
  if (keyCount === 0) return { reason: 'Empty', message: 'It holds no keys' };
  if (!lastGood || lastGood.keyCount < FEW_KEYS || keyCount * 2 >= lastGood.keyCount) return null;
  const message = `It holds ${count(keyCount, 'key')}, and the last good backup, ${lastGood.name}, holds ${lastGood.keyCount}`;
  return { reason: 'Smaller', message };
}

/** Returns the facts of a backup that can be restored. Throws a refusal for any other backup. */
export function requireCompleted(backup: BackupRecord): SnapshotFacts {
  checkNotBeingDeleted(backup);
  if (backup.phase === 'Completed' && backup.facts) return backup.facts;
  const state = backup.flag?.message ?? backup.work.message;
  throw new Refusal('BackupNotUsable', `The backup ${qualifiedName(backup)} has no object to read: ${state}`);
}

/** Records how a backup ended and what has been learnt about it since, with the matching events. */
@Injectable()
export class BackupOutcomeRecorder {
  constructor(
    private readonly inventory: Inventory,
    private readonly backups: BackupsService,
    private readonly clusterStatus: ClusterBackupStatusWriter,
    private readonly events: EventStore,
  ) {}

  complete(uid: string): Promise<void> {
    return this.change(uid, async (manager, backup) => {
      const { facts, objectUrl, name } = backup;
      if (backup.phase !== 'BackingUp' || !facts) return;
      const takenAt = new Date(facts.snapshotTime);
      const flag = await this.computeFlag(manager, Object.assign(backup, { takenAt }));
      const contents = `${count(facts.keyCount, 'key')} at revision ${facts.revision}, ${formatBytes(facts.sizeBytes)}`;
      const message = `Stored ${objectUrl}: ${contents}`;
      await this.end(manager, backup, { reason: 'Completed', message }, { phase: 'Completed', takenAt, flag });
      const event: NewEvent = { type: 'Normal', reason: 'BackupSucceeded', message: `${name}: ${message}` };
      await this.recordEvent(manager, backup, event);
      // A new cluster's first base is empty as a matter of course.
      const isExpected = flag?.reason === 'OldSide' || (flag?.reason === 'Empty' && backup.work.forLog);
      if (flag && !isExpected) await this.recordFlagEvent(manager, backup, flag);
    });
  }

  fail(uid: string, fault: FailureDetail): Promise<void> {
    return this.change(uid, async (manager, backup) => {
      if (backup.phase !== 'BackingUp') return;

      await this.end(manager, backup, fault, { phase: 'Failed', unfinished: mayHaveLeftovers(backup) });
      const message = `${backup.name}: ${fault.message}`;
      await this.recordEvent(manager, backup, { type: 'Warning', reason: 'BackupFailed', message });
    });
  }

  /** Handles a failed read of the backup. Flags the backup if its object is damaged or missing. */
  async noteFault(manager: EntityManager, backup: BackupRecord, { reason, message }: FailureDetail): Promise<void> {
    if (![DAMAGED, OBJECT_MISSING].includes(reason) || backup.flag?.reason === 'Damaged') return;
    const flag = { reason: 'Damaged', message } as const;
    await this.backups.saveAndNotify(manager, backup, { flag });
    await this.recordFlagEvent(manager, backup, flag);
  }

  async noteDrill(manager: EntityManager, backup: BackupRecord, drill: DrillResult): Promise<void> {
    const cleared = drill.phase === 'Passed' && ['Damaged', 'Unverified'].includes(backup.flag?.reason ?? '');
    const flag = cleared ? await this.computeFlag(manager, backup) : backup.flag;
    await this.backups.saveAndNotify(manager, backup, { drill, flag });
    if (drill.phase === 'Running') return;
    const type = drill.phase === 'Passed' ? 'Normal' : 'Warning';
    const message = `${backup.name}: ${drill.message}`;
    await this.recordEvent(manager, backup, { type, reason: `Drill${drill.phase}`, message });
  }

  /** Accepts a backup, and the data in it, as good. Later backups are then compared with it. */
  async accept(manager: EntityManager, name: ObjectName): Promise<EtcdBackup> {
    const backup = await this.backups.store.require(name, manager);
    requireCompleted(backup);
    const { flag } = backup;
    if (flag?.reason === 'Damaged' || flag?.reason === 'Unverified') {
      const message = `The backup ${qualifiedName(backup)} is flagged ${flag.reason}. Only a drill can clear that: etcdhub backup verify`;
      throw new Refusal('BackupNotUsable', message);
    }
    if (flag) {
      await this.backups.saveAndNotify(manager, backup, { flag: null });
      const message = `${backup.name} was accepted as good`;
      await this.recordEvent(manager, backup, { type: 'Normal', reason: 'BackupAccepted', message });
    }
    await this.clusterStatus.acceptDataOf(manager, backup);
    return this.backups.present(backup);
  }

  /** Runs `work` on the stored backup inside `Inventory.change`. Does nothing if the backup has been deleted. */
  async change(uid: string, work: (manager: EntityManager, backup: BackupRecord) => Promise<void>): Promise<void> {
    const seen = await this.backups.store.find({ uid });
    if (!seen) return;
    await this.inventory.change(seen, async (manager) => {
      const backup = await this.backups.store.find({ uid }, manager);
      if (backup) await work(manager, backup);
    });
  }

  /** Compares a backup only within its own lineage. Retention has its own rule for data that has been replaced. */
  private async computeFlag(manager: EntityManager, backup: BackupRecord): Promise<BackupFlag | null> {
    const { namespace, source, clusterUid, takenAt, facts } = backup;
    const same = { namespace, lineage: facts?.lineage ?? IsNull(), takenAt: LessThan(takenAt ?? new Date()) };
    const ofCluster = clusterUid ? [{ ...same, clusterUid }] : [];
    const earlier = await this.backups.store.lastGood(manager, { ...same, source }, ...ofCluster);
    return flagFor(facts ?? { keyCount: 0 }, earlier?.facts ? { name: earlier.name, ...earlier.facts } : undefined);
  }

  private end(
    manager: EntityManager,
    backup: BackupRecord,
    { reason, message }: FailureDetail,
    columns: Partial<BackupRecord>,
  ): Promise<void> {
    const work = { ...backup.work, reason, message: storableText(message), completionTime: new Date().toISOString() };
    return this.backups.saveAndNotify(manager, backup, { work, progress: null, unfinished: false, ...columns });
  }

  private recordFlagEvent(manager: EntityManager, backup: BackupRecord, flag: BackupFlag): Promise<void> {
    const message = `${backup.name} does not count as a good backup, and pushes none out. ${flag.message}`;
    return this.recordEvent(manager, backup, { type: 'Warning', reason: 'BackupFlagged', message });
  }

  private async recordEvent(manager: EntityManager, backup: BackupRecord, event: NewEvent): Promise<void> {
    await this.events.record(backup, event, manager, 'backup');
    const { namespace, source: name, clusterUid: uid } = backup;
    if (uid) await this.events.record({ namespace, name, uid }, event, manager);
  }
}
