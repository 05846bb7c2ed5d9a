import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../../../api/metadata.js';
import type { PointFields } from '../../../api/recovery-window.js';
import { lineageOf } from '../../../core/inventory/clusters/cluster-lineage.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import type { LogPoint } from '../../../core/operations/operation-backups.js';
import { momentOf } from '../../../lib/moment.js';
import { pause } from '../../../lib/time.js';
import { LogFolderOpener } from './log-folder-opener.js';
import { firstRevisionThat } from './log-search.js';
import { checkLatestIsClear, checkRevisionIsClear } from './other-histories.js';
import {
  isLive,
  outsideEveryWindow,
  spanAwaiting,
  spansOf,
  spanWith,
  type WantedPoint,
  type WindowSpan,
} from './window-choice.js';
import { usableBasesOf, type WindowBase, type WindowRecord } from './window.entity.js';
import { WindowStore } from './window.store.js';

interface FoundPoint {
  revision: number;
  time: number;
  warnings: string[];
}

/** How long a point that has only just passed may take to reach the store. */
const AWAITED_MS = 15_000;
const POLL_MS = 100;

export function wantedPointOf({ time, revision }: PointFields, now = new Date()): WantedPoint {
  return { time: time === undefined ? undefined : momentOf(time, now), revision };
}

/** The newest base that is not after the point. It has the users and roles that the point gets. */
export function baseFor(window: WindowRecord, { time, revision = Infinity }: WantedPoint): WindowBase | undefined {
  const bases = usableBasesOf(window);
  const isBefore = ({ record }: WindowBase): boolean =>
    record.facts.revision <= revision && Date.parse(record.time) <= +(time ?? Infinity);
  return bases.findLast(isBefore) ?? bases[0];
}

export function pointIn(window: WindowRecord, base: WindowBase, { revision, time, warnings }: FoundPoint): LogPoint {
  const { etcdVersion, clusterId, lineage } = base.record.facts;
  const identity = { window: window.uid, base: base.backupUid, etcdVersion, clusterId, lineage };
  return { ...identity, revision, time: new Date(time).toISOString(), warnings };
}

/** Turns a time or a revision into a point of one window. Its methods throw a refusal. */
@Injectable()
export class PointFinder {
  constructor(
    private readonly windows: WindowStore,
    private readonly folders: LogFolderOpener,
    private readonly clusters: ClusterStore,
  ) {}

  /** The window that has the point, or may have it in a moment. It reads no store, so it can run in a transaction. */
  async windowFor(name: ObjectName, wanted: WantedPoint, manager?: EntityManager): Promise<WindowRecord> {
    const spans = await this.spans(name, manager);
    const span = spanAwaiting(spans, wanted) ?? spanWith(spans, wanted);
    if (!span) throw outsideEveryWindow(name, spans, wanted);
    await this.checkIsClear(name, wanted, spans, manager);
    return span.window;
  }

  async spans({ namespace, name }: ObjectName, manager?: EntityManager): Promise<WindowSpan[]> {
    return spansOf(await this.windows.all({ namespace, cluster: name }, manager));
  }

  /** The windows, once the one that is being recorded has reached the point, or has had its time to. */
  async spansReaching(name: ObjectName, wanted: WantedPoint, signal: AbortSignal): Promise<WindowSpan[]> {
    for (const giveUpAt = Date.now() + AWAITED_MS, askedAt = Date.now(); ; await pause(POLL_MS, signal)) {
      signal.throwIfAborted();
      const spans = await this.spans(name);
      const awaiting = spanAwaiting(spans, wanted);
      // A revision that the log lacks once it has passed the present has not been written.
      if (!awaiting || awaiting.to.time >= askedAt || Date.now() > giveUpAt) return spans;
      await this.windows.hurry(awaiting.window);
    }
  }

  async find(name: ObjectName, wanted: WantedPoint, signal: AbortSignal): Promise<LogPoint> {
    const isLatest = !wanted.time && !wanted.revision;
    const spans = await this.spansReaching(name, isLatest ? { time: new Date() } : wanted, signal);
    const span = spanWith(spans, wanted);
    if (!span) throw outsideEveryWindow(name, spans, wanted);
    await this.checkIsClear(name, wanted, spans);
    const { window } = span;
    const found = isLatest ? { ...span.to, warnings: [] } : await this.search(span, wanted, signal);
    const base = baseFor(window, { ...wanted, revision: found.revision }) as WindowBase;
    const { fault, cause } = window.ending ?? {};
    const isUnproven = fault === 'Unsound' && found.revision > (window.proof.verifiedRevision ?? 0);
    const unsound = isUnproven ? [`This window has failed a check, so its data may be wrong. ${cause}`] : [];
    const time = new Date(found.time).toISOString();
    const stale =
      isLatest && !isLive(span) ? [`The log ends at ${time}. Whatever was written later is not in it.`] : [];
    return pointIn(window, base, { ...found, warnings: [...found.warnings, ...unsound, ...stale] });
  }

  private search(
    { window, from, to }: WindowSpan,
    { time, revision = 0 }: WantedPoint,
    signal: AbortSignal,
  ): Promise<FoundPoint> {
    return this.folders.use(window, signal, async (folder) => {
      if (!time) {
        const own =
          revision > from.revision ? await firstRevisionThat((one) => one.revision >= revision, window, folder) : from;
        return { revision, time: own?.time ?? to.time, warnings: [] };
      }
      const next = await firstRevisionThat((one) => one.time > +time, window, folder);
      const found = { revision: next ? next.revision - 1 : to.revision, time: +time, warnings: [] };
      if (!next || next.time - next.uncertaintyMs >= +time) return found;
      const [since, until] = [next.time - next.uncertaintyMs, next.time].map((ms) => new Date(ms).toISOString());
      const doubt = `The hub was not following the cluster from ${since} to ${until}, so it cannot date the writes in between. This is the data as of ${since}, at revision ${found.revision}. To get later writes, give a revision.`;
      return { ...found, warnings: [doubt] };
    });
  }

  private async checkIsClear(
    name: ObjectName,
    { time, revision }: WantedPoint,
    spans: WindowSpan[],
    manager?: EntityManager,
  ): Promise<void> {
    if (revision) checkRevisionIsClear(spans, revision);
    if (time || revision) return;
    const cluster = await this.clusters.find(name, manager);
    checkLatestIsClear(name, spans, cluster ? lineageOf(cluster).previous?.id : undefined);
  }
}
