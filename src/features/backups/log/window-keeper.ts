import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { BACKUP_NOT_ERASED } from '../../../api/backup.js';
import { LOG_DAMAGED } from '../../../clients/snapshots/log/segment.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { isFailure } from '../../../lib/errors.js';
import type { ChangeNotice } from '../../../platform/database/change-feed.js';
import { isUnconfirmed } from '../../../platform/database/restored-dump.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../../platform/runtime/control-loop.js';
import { ScheduleStore } from '../schedules/schedule.store.js';
import { BaseTaker } from './base-taker.js';
import { LogFolderOpener } from './log-folder-opener.js';
import { segmentName, type LogFolder } from './log-folder.js';
import { INDEX_NAMES } from './log-index.js';
import { LogProver } from './log-prover.js';
import { firstRevisionThat } from './log-search.js';
import { WindowReporter } from './window-reporter.js';
import { needsOf } from './window-retention.js';
import { usableBasesOf, type WindowBase, type WindowRecord } from './window.entity.js';
import { WindowStore } from './window.store.js';

const REMOVALS_PER_PASS = 1000;
const [LOG_BEHIND_MS, IN_USE_MS, LONGEST_WAIT_MS] = [500, 10_000, 3_600_000];
/** A window that has only just ended may still be getting its last base. */
const SETTLING_MS = 5000;

/** Looks after each window that this hub has written: gives it bases, moves its start up, and erases it in the end. */
@Injectable()
export class WindowKeeper extends ControlLoop {
  constructor(
    runtime: LoopRuntime,
    private readonly windows: WindowStore,
    private readonly schedules: ScheduleStore,
    private readonly clusters: ClusterStore,
    private readonly folders: LogFolderOpener,
    private readonly baseTaker: BaseTaker,
    private readonly reporter: WindowReporter,
    private readonly prover: LogProver,
  ) {
    super(runtime, { name: 'windows', workersPerGroup: 4, slots: { count: 16, holdMs: 2000 } });
  }

  protected override async keys(where = {}): Promise<LoopKey[]> {
    return (await this.windows.keys({ clusterUid: Not(IsNull()), ...where })).map(({ uid, namespace }) => [
      uid,
      namespace,
    ]);
  }

  protected override async onChange(change: ChangeNotice): Promise<void> {
    const wake = (where: object): Promise<void> => this.wakeAll(undefined, this.keys(where));
    if (change.topic === 'window' && !change.hurry) await wake({ uid: change.uid });
    if (change.topic === 'schedule') await wake({ scheduleUid: change.uid });
    if (change.topic === 'cluster' && change.what === 'deleted') await wake({ clusterUid: change.uid });
  }

  protected async reconcile(uid: string, signal: AbortSignal): Promise<number | undefined> {
    const window = await this.windows.find(uid);
    if (!window?.clusterUid) return undefined;
    const schedule = await this.schedules.find({ uid: window.scheduleUid });
    const cluster = await this.clusters.find({ uid: window.clusterUid });
    const { continuous, backupTemplate } = schedule?.spec ?? {};
    if (continuous && continuous.window !== window.length)
      await this.windows.save(window, { length: continuous.window });
    if (!window.ending && !cluster) await this.reporter.end(window, 'The cluster was deleted.');
    if (!window.ending && (!continuous || backupTemplate?.source.cluster !== window.cluster))
      await this.reporter.end(window, 'Its schedule no longer asks for it.');

    // A restore or an operation may be reading the window's oldest point.
    const isInUse =
      ['Rewind', 'RestoreKeys', 'Failover'].includes(cluster?.operation?.type ?? '') ||
      (await this.windows.isBeingRestored(window));
    const isHeld = isInUse || (await isUnconfirmed(this.windows.manager, window.scheduleUid));
    const delays = [
      schedule && (await this.baseTaker.takeIfNeeded(window, schedule)),
      await this.storeBases(window, signal),
      isHeld ? IN_USE_MS : await this.prune(window, signal),
    ];
    return Math.min(LONGEST_WAIT_MS, ...delays.map((delayMs) => delayMs ?? Infinity));
  }

  /** A base counts once the log has reached its revision, and its record says where the log goes on from there. */
  private async storeBases(window: WindowRecord, signal: AbortSignal): Promise<number | undefined> {
    for (const base of window.bases.filter(({ isStored }) => !isStored)) {
      if (base.record.facts.revision <= window.head.revision) {
        await this.folders
          .use(window, signal, (folder) => this.storeBase(window, base, folder))
          .catch(async (error: unknown) => {
            if (!isFailure(error, LOG_DAMAGED)) throw error;
            await this.reporter.end(window, error.message, 'Unsound');
            await this.windows.forgetBase(base);
          });
      } else if (window.ending) await this.windows.forgetBase(base);
      else {
        await this.windows.hurry(window);
        // A log that has stopped is not asked as often.
        return Math.max(LOG_BEHIND_MS, (Date.now() - +base.takenAt) / 10);
      }
    }
    return undefined;
  }

  private async storeBase(window: WindowRecord, base: WindowBase, folder: LogFolder): Promise<void> {
    const { revision } = base.record.facts;
    const isLogged = revision > window.manifest.startRevision;
    const own = isLogged ? await firstRevisionThat((logged) => logged.revision >= revision, window, folder) : undefined;
    const next = await firstRevisionThat((logged) => logged.revision > revision, window, folder);
    const time = new Date(Math.max(+base.takenAt, own?.revision === revision ? own.time : 0)).toISOString();
    const record = { ...base.record, time, segment: next?.segment ?? window.head.index + 1 };
    const isFirst = usableBasesOf(window).length === 0;
    if (isFirst) await folder.writeRecord(INDEX_NAMES.manifest(window.uid), window.manifest);
    const name = INDEX_NAMES.base(window.uid, base.backupUid);
    await folder.writeRecord(name, record);
    // Its backup may have been erased meanwhile.
    if (!(await this.windows.updateBase(base, { record, isStored: true }))) {
      await folder.remove([name]);
      return;
    }
    Object.assign(base, { record, isStored: true });
    if (!isFirst) return;
    await this.prover.ask(window);
    const message = `Any second from ${time} on can be restored. The base is ${record.backup}`;
    await this.reporter.report(window, { type: 'Normal', reason: 'WindowOpened', message });
  }

  /** Each step first takes away what points to the objects, and then the objects, so that a crash breaks nothing. */
  private async prune(window: WindowRecord, signal: AbortSignal): Promise<number> {
    const { passed, isOver, changesAt } = needsOf(window, Date.now());
    const settledInMs = window.ending ? Date.parse(window.ending.time) + SETTLING_MS - Date.now() : Infinity;
    const isErased = window.bases.length === 0 ? settledInMs <= 0 : isOver && (await this.hasSuccessor(window));
    const [going, staying] = isErased ? [window.bases] : [passed, window.bases[passed.length]];
    const lastUnneeded = Math.min(
      (staying?.isStored ? staying.record.segment : 0) - 1,
      window.firstSegment + REMOVALS_PER_PASS - 1,
    );
    const unneeded = Array.from(
      { length: lastUnneeded - window.firstSegment + 1 },
      (_, index) => window.firstSegment + index,
    );
    if (!isErased && going.length + unneeded.length === 0)
      return Math.min(changesAt - Date.now(), settledInMs > 0 ? settledInMs : Infinity);

    const notErased = await this.folders.use(window, signal, async (folder) => {
      await folder.remove(going.map(({ backupUid }) => INDEX_NAMES.base(window.uid, backupUid)));
      for (const base of going) await this.windows.forgetBase(base);
      if (!isErased) return folder.remove(unneeded.map((index) => segmentName(window.uid, index)));
      const keptSegment = await folder.removeBelow(`${window.uid}/`);
      return (await folder.removeBelow(INDEX_NAMES.of(window.uid))) ?? keptSegment;
    });
    if (isErased) await this.windows.forget(window);
    else await this.windows.save(window, { firstSegment: window.firstSegment + unneeded.length });
    if (staying) await this.windows.forgetActivity(window, staying.takenAt);
    const message = `Segments below ${window.url} were not erased. One ${notErased}`;
    await this.reporter.report(window, notErased ? { type: 'Warning', reason: BACKUP_NOT_ERASED, message } : undefined);
    return 0;
  }

  /** The last window of a lineage has its latest point, and so stays for as long as its last base does. */
  private async hasSuccessor({ namespace, cluster, createdAt, manifest }: WindowRecord): Promise<boolean> {
    const others = await this.windows.all({ namespace, cluster });
    return others.some(
      (other) =>
        other.createdAt > createdAt && other.manifest.lineage === manifest.lineage && usableBasesOf(other).length > 0,
    );
  }
}
