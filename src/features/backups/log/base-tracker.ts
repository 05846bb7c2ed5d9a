import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { parseObjectUrl } from '../../../api/object-url.js';
import type { BackupRecord } from '../backup.entity.js';
import { BackupsService } from '../backups.service.js';
import { ScheduleStore } from '../schedules/schedule.store.js';
import { LogFolderOpener } from './log-folder-opener.js';
import { INDEX_NAMES } from './log-index.js';
import { WindowReporter } from './window-reporter.js';
import { needsOf } from './window-retention.js';
import type { WindowRecord } from './window.entity.js';
import { WindowStore } from './window.store.js';

function isBaseOf({ manifest, createdAt, url, access }: WindowRecord, backup: BackupRecord): boolean {
  const { facts, objectUrl, spec } = backup;
  const [own, log] = [parseObjectUrl(objectUrl), parseObjectUrl(url)];
  const isSameStore =
    own.scheme === log.scheme && own.bucket === log.bucket && spec.destination.endpoint === access.endpoint;
  const hasSameKey = spec.destination.encryption?.secretRef.name === access.encryption?.secretRef.name;
  const isSameData =
    facts?.clusterId === manifest.clusterId && facts.lineage === manifest.lineage && !facts.withoutQuorum;
  return (
    isSameStore && hasSameKey && isSameData && facts.revision >= manifest.startRevision && backup.createdAt >= createdAt
  );
}

/** Keeps the windows in step with the backups that are their bases. */
@Injectable()
export class BaseTracker {
  constructor(
    private readonly windows: WindowStore,
    private readonly schedules: ScheduleStore,
    private readonly folders: LogFolderOpener,
    private readonly reporter: WindowReporter,
    backups: BackupsService,
  ) {
    backups.onChanged((manager, backup, completed) =>
      completed ? this.adopt(manager, backup) : this.follow(manager, backup),
    );
  }

  /** The UIDs of the backups that a schedule's windows need. */
  async neededBy(scheduleUid: string, manager: EntityManager): Promise<Set<string>> {
    const windows = await this.windows.all({ scheduleUid }, manager);
    return new Set(windows.flatMap((window) => needsOf(window, Date.now()).needed.map(({ backupUid }) => backupUid)));
  }

  /** Call it before a backup's object is removed. Resolves to why it must stay for now, if it must. */
  async release({ uid, namespace }: BackupRecord, signal: AbortSignal): Promise<string | undefined> {
    for (const window of await this.windows.withBase({ uid, namespace })) {
      const schedule = await this.schedules.find({ uid: window.scheduleUid });
      if (schedule?.spec.continuous && needsOf(window, Date.now()).needed.some(({ backupUid }) => backupUid === uid))
        return `The recovery window of ${window.cluster} needs it as a base, so it goes when the window has passed it. To erase it now, remove continuous from ${schedule.policyUid ? 'the policy of ' : ''}the schedule ${schedule.name}`;
      await this.folders.use(window, signal, (folder) => folder.remove([INDEX_NAMES.base(window.uid, uid)]));
      for (const base of window.bases) if (base.backupUid === uid) await this.windows.forgetBase(base);
      await this.windows.wake(window);
      await this.reporter.report(window);
    }
    return undefined;
  }

  /** Runs in the transaction that completes the backup, so that retention never sees a base without its window. */
  private async adopt(manager: EntityManager, backup: BackupRecord): Promise<void> {
    const { scheduleUid, facts, takenAt } = backup;
    if (!scheduleUid || !facts || !takenAt) return;
    for (const window of await this.windows.all({ scheduleUid }, manager)) {
      if (!window.clusterUid || !isBaseOf(window, backup) || (window.ending && facts.revision > window.head.revision))
        continue;
      const { baseWantedAt, bases } = window;
      const hasNewUsers =
        !!baseWantedAt && takenAt >= baseWantedAt && !bases.some((base) => base.takenAt >= baseWantedAt);
      const { key } = parseObjectUrl(backup.objectUrl);
      const record = {
        format: 1,
        backup: backup.name,
        key,
        facts,
        time: facts.snapshotTime,
        segment: 0,
        hasNewUsers,
      } as const;
      const base = { windowUid: window.uid, backupUid: backup.uid, record, takenAt, isStored: false, isDamaged: false };
      await this.windows.saveBase(base, manager);
    }
  }

  /** A damaged base keeps its record and its segments, since the fault may be the store's and a drill may clear it. */
  private async follow(manager: EntityManager, { uid, namespace, flag }: BackupRecord): Promise<void> {
    const isDamaged = flag?.reason === 'Damaged';
    for (const window of await this.windows.withBase({ uid, namespace }, manager)) {
      const base = window.bases.find(({ backupUid }) => backupUid === uid);
      if (!base || base.isDamaged === isDamaged) continue;
      await this.windows.updateBase(base, { isDamaged }, manager);
      await this.windows.wake(window, manager);
      await this.reporter.report(window, undefined, manager);
    }
  }
}
