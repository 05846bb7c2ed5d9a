import { Injectable } from '@nestjs/common';
import { Failure, messageOf } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { withDeadline } from '../../../lib/time.js';
import { sentence, storableText } from '../../../lib/words.js';
import type { ChangeNotice } from '../../../platform/database/change-feed.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../../platform/runtime/control-loop.js';
import type { ScheduleRecord } from '../schedules/schedule.entity.js';
import { ScheduleStore } from '../schedules/schedule.store.js';
import { checkpointOf } from './checkpoint.js';
import { LogFolderOpener } from './log-folder-opener.js';
import type { LogFolder } from './log-folder.js';
import { baseRecordSchema, INDEX_NAMES, windowManifestSchema, windowsIn, type IndexedWindow } from './log-index.js';
import { isSamePlace, logPlaceOf } from './log-place.js';
import { takeOverSegments } from './segment-takeover.js';
import { WindowReporter } from './window-reporter.js';
import { WindowRecord, type WindowBase } from './window.entity.js';
import { WindowStore } from './window.store.js';

const SCAN_TIMEOUT_MS = 600_000;
const [RETRY_MS, RESCAN_MS] = [10_000, 3_600_000];

async function readBases(windowUid: string, backupUids: string[], folder: LogFolder): Promise<WindowBase[]> {
  const bases: WindowBase[] = [];
  for (const backupUid of backupUids) {
    const record = await folder.readRecord(INDEX_NAMES.base(windowUid, backupUid), baseRecordSchema);
    const takenAt = new Date(record?.facts.snapshotTime ?? 0);
    if (record) bases.push({ windowUid, backupUid, record, takenAt, isStored: true, isDamaged: false });
  }
  return bases.sort((a, b) => +a.takenAt - +b.takenAt);
}

/**
 * Reads the index of each continuous schedule's store, and notes the windows that the database lacks. So a hub that has
 * lost its database, or has an old dump of it, needs only the schedule and its Secrets.
 */
@Injectable()
export class LogScanner extends ControlLoop {
  /** By schedule: the generation that this process has scanned, and when the next scan is due. */
  private readonly scanned = new Map<string, { generation: number; dueAt: number }>();

  constructor(
    runtime: LoopRuntime,
    private readonly schedules: ScheduleStore,
    private readonly windows: WindowStore,
    private readonly folders: LogFolderOpener,
    private readonly reporter: WindowReporter,
  ) {
    super(runtime, { name: 'log scans', workersPerGroup: 4, slots: { count: 8, holdMs: 2000 } });
  }

  protected override async keys(): Promise<LoopKey[]> {
    return (await this.schedules.continuous()).map(({ uid, namespace }) => [uid, namespace]);
  }

  protected override onChange(change: ChangeNotice): void {
    if (change.topic === 'schedule') this.wake(change.uid, change.namespace);
  }

  protected async reconcile(uid: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    const schedule = await this.schedules.find({ uid });
    if (!schedule?.spec.continuous) return void this.scanned.delete(uid);
    const [{ generation }, last] = [schedule, this.scanned.get(uid)];
    if (last?.generation === generation && last.dueAt > Date.now()) return last.dueAt - Date.now();
    const trouble = await withDeadline(SCAN_TIMEOUT_MS, leaseSignal, (signal) =>
      this.folders.use(logPlaceOf(schedule), signal, (folder) => this.scan(schedule, folder)),
    ).catch(messageOf);
    leaseSignal.throwIfAborted();
    const logScan = { generation, trouble: trouble && storableText(sentence(trouble)) };
    const delayMs = trouble ? RETRY_MS : RESCAN_MS;
    this.scanned.set(uid, { generation, dueAt: Date.now() + delayMs });
    if (!sameJson(logScan, schedule.logScan)) await this.schedules.save(schedule, { logScan });
    return delayMs;
  }

  /** Resolves to what is wrong with a window that cannot be read. The others are noted all the same. */
  private async scan(schedule: ScheduleRecord, folder: LogFolder): Promise<string | undefined> {
    const place = logPlaceOf(schedule);
    // The database is read first, so that whatever it has of the store is in the listing too.
    const known = await this.windows.all({
      namespace: schedule.namespace,
      cluster: schedule.spec.backupTemplate.source.cluster,
    });
    const listed = windowsIn(await folder.index());
    for (const window of known)
      if (!window.clusterUid && isSamePlace(window, place) && !listed.get(window.uid)?.baseUids.length)
        await this.windows.forget(window);
    let trouble: string | undefined;
    for (const [uid, indexed] of listed) {
      const window = known.find((one) => one.uid === uid);
      const isOthers =
        window &&
        window.scheduleUid !== schedule.uid &&
        (await this.schedules.find({ uid: window.scheduleUid }))?.spec.continuous;
      if (isOthers) continue;
      try {
        if (window?.clusterUid && isSamePlace(window, place)) await this.refresh(window, indexed, schedule, folder);
        // A window that is still open is ended by its stream first.
        else if (window && !window.ending) trouble ??= 'Its last window has yet to end';
        else await this.takeUp(uid, indexed, schedule, folder, window);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        trouble ??= `The window ${place.url}${uid}/ cannot be read. ${error.message}`;
      }
    }
    return trouble;
  }

  /** For a window of this hub's own: gives it the schedule's credentials, and the segments and bases that the store has. */
  private async refresh(
    window: WindowRecord,
    { baseUids }: IndexedWindow,
    schedule: ScheduleRecord,
    folder: LogFolder,
  ): Promise<void> {
    const { access, secretNamespace } = logPlaceOf(schedule);
    const { encryption, compression } = window.access;
    if (window.ending && secretNamespace === window.secretNamespace)
      await this.windows.save(window, { scheduleUid: schedule.uid, access: { ...access, encryption, compression } });
    const noted = window.head.index;
    // A dump, or a hub that was killed, knows too few segments. A cluster that is gone has no stream to find them.
    if (window.ending?.fault !== 'Unsound') await takeOverSegments(window, folder, this.windows);
    const unknown = baseUids.filter((uid) => !window.bases.some(({ backupUid }) => backupUid === uid));
    for (const base of await readBases(window.uid, unknown, folder)) await this.windows.saveBase(base);
    for (const base of window.bases)
      if (base.isStored && !baseUids.includes(base.backupUid)) await this.windows.forgetBase(base);
    if (unknown.length > 0 || window.head.index > noted) await this.reporter.report(window);
  }

  private async takeUp(
    uid: string,
    { baseUids, verifiedRevision }: IndexedWindow,
    schedule: ScheduleRecord,
    folder: LogFolder,
    earlier: WindowRecord | undefined,
  ): Promise<void> {
    const manifest = await folder.readRecord(INDEX_NAMES.manifest(uid), windowManifestSchema);
    const bases = await readBases(uid, baseUids, folder);
    const [first, last] = [bases[0]?.record, bases.at(-1)?.record];
    if (!manifest || !first || !last) return;
    const window = Object.assign(new WindowRecord(), logPlaceOf(schedule), {
      uid,
      cluster: schedule.spec.backupTemplate.source.cluster,
      clusterUid: null,
      scheduleUid: schedule.uid,
      manifest,
      length: schedule.spec.continuous?.window,
      createdAt: new Date(manifest.startTime),
      firstSegment: first.segment,
      head: { index: last.segment - 1, hash: '', revision: last.facts.revision },
      toTime: last.time,
      proof: { verifiedRevision: verifiedRevision || undefined },
      isProofDue: false,
      ending: { time: new Date().toISOString(), cause: 'This hub found it in the store, and only reads it.' },
      bases,
    });
    const lastSegment = await folder.lastSegmentAfter(window, last.segment - 1);
    if (lastSegment) {
      const { head, toTime } = checkpointOf(await folder.readSegment(window, lastSegment));
      Object.assign(window, { head, toTime: [toTime, last.time].sort()[1] });
    }
    await this.windows.manager.transaction(async (manager) => {
      if (earlier) await this.windows.forget(earlier, manager);
      // This hub's own stream may have begun the window since the database was read.
      if (!(await this.windows.find(uid, manager))) await this.windows.insert(window, manager);
    });
    await this.reporter.report(window);
  }
}
