import { Inject, Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { isDenied } from '../../../clients/etcd/errors.js';
import { lineageOf } from '../../../core/inventory/clusters/cluster-lineage.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { LineageTracer } from '../../../core/lineage/lineage-tracer.js';
import { messageOf } from '../../../lib/errors.js';
import { sentence, storableText } from '../../../lib/words.js';
import { LOG, type Log } from '../../../platform/config/log.js';
import type { ChangeNotice } from '../../../platform/database/change-feed.js';
import { logLevelOf } from '../../../platform/database/outage.js';
import { Batch } from '../../../platform/runtime/batch.js';
import { LoopRuntime } from '../../../platform/runtime/control-loop.js';
import { SoftSemaphore } from '../../../platform/runtime/soft-semaphore.js';
import { StreamLoop, type WantedStream } from '../../../platform/runtime/stream-loop.js';
import type { ScheduleRecord } from '../schedules/schedule.entity.js';
import { ScheduleStore } from '../schedules/schedule.store.js';
import { SnapshotSourcePicker } from '../snapshot-source-picker.js';
import { LogFolderOpener } from './log-folder-opener.js';
import { SegmentTaken } from './log-folder.js';
import { LogProver } from './log-prover.js';
import { heartbeatOf, LogRecorder, WindowBroken } from './log-recorder.js';
import type { HeldBytes } from './segment-buffer.js';
import { packingOf, WindowOpener, type StreamStart } from './window-opener.js';
import { WindowReporter } from './window-reporter.js';
import { WindowUpkeep } from './window-upkeep.js';
import type { WindowRecord } from './window.entity.js';
import { WindowStore, type QuietWindow } from './window.store.js';

type Extension = QuietWindow & { leaseSignal: AbortSignal };

/** An election or a restart breaks a stream once or twice, and is no trouble. */
const FAILURES_BEFORE_TROUBLE = 2;
/** A start costs several handshakes, so a fleet's logs start a few at a time. One that waits for a remote gives way. */
const [STARTS_AT_ONCE, START_HOLD_MS] = [8, 1000];

/** Runs the log of each continuous schedule, at the owner of its cluster. */
@Injectable()
export class LogStreamer extends StreamLoop<WantedStream> {
  /** By the window's UID. */
  private readonly recorders = new Map<string, LogRecorder>();
  private readonly held: HeldBytes = { total: 0 };
  private readonly starts = new SoftSemaphore(STARTS_AT_ONCE, START_HOLD_MS);
  private readonly extensions: Batch<Extension>;

  constructor(
    runtime: LoopRuntime,
    private readonly schedules: ScheduleStore,
    private readonly clusters: ClusterStore,
    private readonly lineages: LineageTracer,
    private readonly sources: SnapshotSourcePicker,
    private readonly opener: WindowOpener,
    private readonly windows: WindowStore,
    private readonly folders: LogFolderOpener,
    private readonly reporter: WindowReporter,
    private readonly prover: LogProver,
    @Inject(LOG) private readonly log: Log,
  ) {
    super(runtime, 'logs');
    this.extensions = new Batch({
      keyOf: ({ uid }) => uid,
      merge: (earlier, later) => (earlier.toTime > later.toTime ? earlier : later),
      write: (items) => runtime.ownership.store(items, (kept) => windows.extend(kept)),
    });
  }

  /** A quiet cluster's window grows with no object written, and the whole fleet's with one statement. */
  @Interval('extend quiet windows', 1000)
  async extendQuietWindows(): Promise<void> {
    await this.extensions
      .flush()
      .catch((err: unknown) => this.log[logLevelOf(err)]({ err }, 'Cannot extend the windows'));
  }

  protected wanted(): Promise<WantedStream[]> {
    return this.schedules.streams();
  }

  protected onChange(change: ChangeNotice): boolean {
    if (change.topic === 'window' && change.hurry) this.recorders.get(change.uid)?.hurry();
    return change.topic === 'schedule' || (change.topic === 'cluster' && change.what !== 'event');
  }

  protected async stream({ id, ownerKey }: WantedStream, signal: AbortSignal, failures: number): Promise<void> {
    const schedule = await this.schedules.find({ uid: id });
    if (!schedule?.spec.continuous) return;
    try {
      const [cluster, open] = await this.starts.run(async () => {
        signal.throwIfAborted();
        // It comes first, since the last segments matter most when the cluster is dead.
        const caughtUp = await this.opener.catchUp(schedule, ownerKey, signal);
        const traced = await this.lineages.trace(ownerKey);
        const found = await this.clusters.find({ uid: ownerKey });
        if (!found || !traced.isCurrent || traced.id !== lineageOf(found).id)
          throw new Error("The hub does not see the cluster's quorum");
        return [found, caughtUp] as const;
      });
      await this.sources.use(cluster, failures, signal, async (source) => {
        const start = { schedule, cluster, source, beat: await heartbeatOf(source.client) };
        await this.record(await this.opener.open(open, start, signal), start, signal);
      });
    } catch (error) {
      const cause = isDenied(error) ? "etcd's user may not read every key. Grant it the root role" : messageOf(error);
      if (!signal.aborted && failures >= FAILURES_BEFORE_TROUBLE) await this.noteTrouble(schedule, cause);
      throw error;
    }
  }

  private async record(
    window: WindowRecord,
    { schedule, source, beat }: StreamStart,
    signal: AbortSignal,
  ): Promise<void> {
    const upkeep = new WindowUpkeep(window, source.client, this.windows, this.prover);
    let beats = 0;
    const recorder = new LogRecorder(window, source.client, beat, {
      windows: this.windows,
      folders: this.folders,
      held: this.held,
      checkFolder: async (folder) => {
        if (window.packing !== (await packingOf(window.uid, window, folder)))
          throw new SegmentTaken('its key has changed');
      },
      onTrouble: (trouble) => this.noteTrouble(schedule, trouble),
      onComplete: (time, isUrgent) => {
        this.extensions.add({ uid: window.uid, toTime: new Date(time).toISOString(), leaseSignal: signal });
        if (isUrgent) void this.extendQuietWindows();
      },
      upkeep: async () => {
        // A watch that etcd refuses has failed by the second heartbeat.
        if ((beats += 1) === 2 && window.head.revision >= beat.revision) await this.noteTrouble(schedule, undefined);
        await upkeep.run();
      },
    });
    this.recorders.set(window.uid, recorder);
    try {
      await recorder.run(signal);
    } catch (error) {
      if (!(error instanceof WindowBroken)) throw error;
      await this.reporter.end(window, error.message, 'Gap');
    } finally {
      this.recorders.delete(window.uid);
    }
  }

  private async noteTrouble(schedule: ScheduleRecord, trouble: string | undefined): Promise<void> {
    const logTrouble = trouble ? storableText(sentence(trouble)) : null;
    if (logTrouble !== schedule.logTrouble) await this.schedules.save(schedule, { logTrouble });
  }
}
