import { Inject, Injectable } from '@nestjs/common';
import { BACKUP_NOT_ERASED } from '../../api/backup.js';
import { qualifiedName } from '../../api/metadata.js';
import type { NotErased } from '../../clients/storage/object-store.js';
import { EventStore } from '../../core/inventory/events/event.store.js';
import { messageOf } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { sentence } from '../../lib/words.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { isUnconfirmed } from '../../platform/database/restored-dump.js';
import { BackupOutcomeRecorder } from './backup-outcome-recorder.js';
import type { BackupRecord } from './backup.entity.js';
import { BackupStore } from './backup.store.js';
import { BaseTracker } from './log/base-tracker.js';
import { ObjectStoreOpener, storeLocationOf } from './object-store-opener.js';
import { RestoreStore } from './restores/restore.store.js';
import { ScheduleKeeper } from './schedules/schedule-keeper.js';
import { Upload } from './upload.js';

/** Long, because finding out which backup owns an object can mean reading the whole object. */
const CLEAR_TIMEOUT_MS = 900_000;
/** Short enough not to hold up a hub that is stopping. */
const FIRST_CLEAR_TIMEOUT_MS = 5000;
const GIVE_UP_MS = 24 * 3_600_000;
const IN_USE_MS = 2000;

function retryDelayMs(since: Date | string): number {
  return Math.min(Math.max((Date.now() - +new Date(since)) / 2, 2000), 600_000);
}

/** Removes what backups leave in their stores. Each method resolves to the delay before it should run again, if any. */
@Injectable()
export class BackupCleaner {
  constructor(
    private readonly restores: RestoreStore,
    private readonly backups: BackupStore,
    private readonly outcomes: BackupOutcomeRecorder,
    private readonly stores: ObjectStoreOpener,
    private readonly events: EventStore,
    private readonly schedules: ScheduleKeeper,
    private readonly bases: BaseTracker,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Never rejects: whatever is not removed stays on record, for `tidy` or the next attempt. */
  async clearAttempt(backup: BackupRecord, { objectToo }: { objectToo: boolean }): Promise<void> {
    const clear = (signal: AbortSignal): Promise<void> => this.clear(backup, objectToo, signal);
    await withDeadline(FIRST_CLEAR_TIMEOUT_MS, undefined, clear).catch(() => undefined);
  }

  /** Keeps trying, for a day, to remove what a failed backup left in its store. */
  async tidy(backup: BackupRecord, leaseSignal: AbortSignal): Promise<number | undefined> {
    if (!backup.unfinished) return undefined;
    try {
      await withDeadline(CLEAR_TIMEOUT_MS, leaseSignal, (signal) => this.clear(backup, true, signal));
    } catch (error) {
      const failedAt = backup.work.completionTime ?? backup.createdAt;
      if (Date.now() - +new Date(failedAt) < GIVE_UP_MS) return retryDelayMs(failedAt);
      const message = `Its unfinished upload to ${backup.objectUrl} could not be removed. ${messageOf(error)}`;
      await this.events.record(backup, { type: 'Warning', reason: 'UploadLeft', message }, undefined, 'backup');
    }
    await this.backups.save(backup, { unfinished: false });
    return undefined;
  }

  async delete(backup: BackupRecord, leaseSignal: AbortSignal): Promise<number | undefined> {
    const postpone = (message: string, delayMs = IN_USE_MS): Promise<number> =>
      this.backups.noteWait(backup, 'Deleting', message, delayMs);
    const reader = await this.restores.readerOf(backup);
    if (reader) return postpone(`Waiting for the EtcdRestore ${reader}, which reads it`);
    const wanted = backup.spec.deletionPolicy === 'Delete';
    if (wanted && (await isUnconfirmed(this.backups.manager, backup.uid))) {
      const remedy = `If that still holds, run: etcdhub dump confirm backup ${qualifiedName(backup)}`;
      return postpone(`Its deletionPolicy Delete came with a database dump. ${remedy}`);
    }
    try {
      const objectToo = wanted || backup.phase !== 'Completed';
      const neededBy =
        objectToo &&
        (await withDeadline(CLEAR_TIMEOUT_MS, leaseSignal, (signal) => this.bases.release(backup, signal)));
      if (neededBy) return await postpone(neededBy, retryDelayMs(backup.deletionRequestedAt ?? new Date()));
      await withDeadline(CLEAR_TIMEOUT_MS, leaseSignal, (signal) => this.clear(backup, objectToo, signal));
    } catch (error) {
      leaseSignal.throwIfAborted();
      const message = `${sentence(messageOf(error))} To leave the object where it is, set spec.deletionPolicy to Retain.`;
      if (wanted) return postpone(message, retryDelayMs(backup.deletionRequestedAt ?? new Date()));
    }
    await this.outcomes.change(backup.uid, (manager, stored) => this.backups.forget(manager, stored));
    return undefined;
  }

  /** A backup's own events go with it. */
  private async reportNotErased(backup: BackupRecord, notErased: NotErased): Promise<void> {
    const event = {
      type: 'Warning',
      reason: BACKUP_NOT_ERASED,
      message: `${backup.objectUrl} was not erased. It ${notErased}`,
    } as const;
    this.log.warn({ backup: qualifiedName(backup) }, event.message);
    const { namespace, source: name, clusterUid: uid } = backup;
    await this.outcomes.change(backup.uid, async (manager) => {
      if (uid) await this.events.record({ uid, namespace, name }, event, manager);
      await this.schedules.noteNotErased(manager, backup, event);
    });
  }

  private async clear(backup: BackupRecord, objectToo: boolean, signal: AbortSignal): Promise<void> {
    if (!backup.work.draft && !(objectToo && backup.facts)) return;
    await this.stores.use(storeLocationOf(backup), signal, async (object) => {
      const upload = new Upload(backup, object, this.backups);
      await upload.discardDraft();
      const isRemoved = objectToo && (await upload.removeObject());
      if (upload.notErased) await this.reportNotErased(backup, upload.notErased);
      if (!objectToo || isRemoved || backup.phase !== 'Completed') return;
      if (await upload.mayRemain())
        throw new Error(`${backup.objectUrl} was not removed: no record beside it says that this backup wrote it.`);
    });
  }
}
