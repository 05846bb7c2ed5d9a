import { Injectable } from '@nestjs/common';
import { HistoryCompacted, watchChanges } from '../../../clients/etcd/change-watch.js';
import { isDenied } from '../../../clients/etcd/errors.js';
import { historyOf } from '../../../clients/etcd/history.js';
import { decodeKeyRecord, type KeyRecord } from '../../../clients/etcd/key-record.js';
import type { RevisionTime } from '../../../clients/snapshots/log/segment.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { Refusal } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { invalidContinueToken } from '../../../platform/database/paging.js';
import { isLive, LogReader, PointFinder, type WindowSpan } from '../../backups/index.js';
import { LiveKeys } from '../live-keys.js';
import { isOfThisEtcd, PastKeys, type KeyOwner } from './past-keys.js';

/** Times are in milliseconds. A side that is open has 0 or `Infinity`. */
export interface ScanBounds {
  since: number;
  until: number;
  fromRevision: number;
  toRevision: number;
}

/** Where a scan goes on: the stretch's name, a revision, and how many of its changes have been seen. */
export interface ScanCursor {
  stretch: string;
  revision: number;
  place: number;
}

export type ScannedChange = KeyRecord & Partial<RevisionTime> & { isDelete: boolean };

/** Returns false to stop before this change. */
type Visitor = (change: ScannedChange) => boolean;

/** Consecutive revisions from one source: a window, or with none etcd's own history. */
interface Stretch {
  name: string;
  span?: WindowSpan;
  from: number;
  to: number;
}

const SCAN_TIMEOUT_MS = 90_000;
const UNDATED =
  'Some of these revisions are in no log, and etcd keeps no times. Their changes have no time, and may be from before or after the times asked for.';

function explainDenial(error: unknown): never {
  if (!isDenied(error) && !(error instanceof Refusal && error.code === 'EtcdDenied')) throw error;
  throw new Refusal(
    'EtcdDenied',
    "To list changes under any prefix, the hub's user in etcd must be able to read every key. Grant it that.",
  );
}

/** Two schedules of one cluster have the same revisions. */
function withoutRepeats(oldestFirst: WindowSpan[]): Stretch[] {
  const reached = new Map<string, number>();
  return oldestFirst.map((span) => {
    const { clusterId, lineage } = span.window.manifest;
    const seen = reached.get(clusterId + lineage) ?? 0;
    reached.set(clusterId + lineage, Math.max(seen, span.to.revision));
    return { name: span.window.uid, span, from: Math.max(seen, span.from.revision) + 1, to: span.to.revision };
  });
}

/** Goes through a cluster's changes in order: the log's, and around those what etcd itself still has. */
@Injectable()
export class ChangeScanner {
  constructor(
    private readonly finder: PointFinder,
    private readonly log: LogReader,
    private readonly live: LiveKeys,
    private readonly past: PastKeys,
  ) {}

  /** Resolves to where it stopped, unless it came to the end, and to what the changes may lack. */
  scan(
    owner: KeyOwner,
    bounds: ScanBounds,
    cursor: ScanCursor | undefined,
    parent: AbortSignal,
    visit: Visitor,
  ): Promise<{ next?: ScanCursor; notes: string[] }> {
    return withDeadline(SCAN_TIMEOUT_MS, parent, async (signal) => {
      const { stretches, notes } = await this.stretchesOf(owner, bounds, signal, !cursor);
      const first = cursor ? stretches.findIndex(({ name }) => name === cursor.stretch) : 0;
      if (first < 0) throw invalidContinueToken();
      for (const stretch of stretches.slice(first)) {
        const start = stretch.name === cursor?.stretch ? cursor : { revision: 0, place: 0 };
        const at = { stretch: stretch.name, revision: 0, place: 0 };
        let isStopped = false;
        const visitNew: Visitor = (change) => {
          if (change.modRevision !== at.revision) [at.revision, at.place] = [change.modRevision, 0];
          isStopped = (at.revision > start.revision || at.place >= start.place) && !visit(change);
          if (!isStopped) at.place += 1;
          return !isStopped;
        };
        const rest = { ...stretch, from: Math.max(stretch.from, start.revision) };
        if (stretch.span) await this.readLog(stretch.span, rest, bounds, signal, visitNew);
        else if (owner.cluster) await this.readEtcd(owner.cluster, rest, signal, visitNew);
        if (isStopped) return { next: at, notes };
      }
      return { notes };
    });
  }

  private async stretchesOf(
    owner: KeyOwner,
    bounds: ScanBounds,
    signal: AbortSignal,
    awaitsLog: boolean,
  ): Promise<{ stretches: Stretch[]; notes: string[] }> {
    const { cluster } = owner;
    const { since, until, fromRevision, toRevision } = bounds;
    const spans = await (awaitsLog
      ? this.finder.spansReaching(owner, { time: new Date(Math.min(until, Date.now())) }, signal)
      : this.finder.spans(owner));
    const all = withoutRepeats(spans.toSorted((a, b) => a.from.time - b.from.time));
    const own = all.filter(({ span }) => span && isOfThisEtcd(cluster, span.window.manifest));
    const history = await this.past
      .whileReachable(cluster, (member, serializable) => historyOf(member, { serializable }))
      .catch(explainDenial);
    if (!history && spans.length === 0)
      throw new Refusal(
        cluster ? 'EtcdUnreachable' : 'NotFound',
        cluster
          ? `No member of ${owner.name} can be read, and it has no log.`
          : `There is no EtcdCluster ${owner.namespace}/${owner.name}, and no log of one.`,
      );
    const undated = cluster && history ? await this.undatedAround(own, cluster, history, bounds) : [];
    const logged = all.filter(({ span }) => span && span.to.time >= since && span.from.time <= until);
    const [earlier, later] = [
      logged.filter((one) => !own.includes(one)),
      [...logged.filter((one) => own.includes(one)), ...undated],
    ];
    const stretches = [...earlier, ...later.sort((a, b) => a.from - b.from)]
      .map((stretch) => ({
        ...stretch,
        from: Math.max(stretch.from, fromRevision),
        to: Math.min(stretch.to, toRevision),
      }))
      .filter(({ from, to }) => from <= to);
    const oldest = Math.min(own[0]?.from ?? Infinity, history ? history.oldest + 1 : Infinity);
    const isCut =
      oldest > 2 &&
      oldest < Infinity &&
      fromRevision < oldest &&
      (stretches[0]?.from ?? oldest) === oldest &&
      since < (own[0]?.span?.from.time ?? Infinity);
    const gaps = logged.flatMap(({ span }) => {
      const { ending, toTime } = span?.window ?? {};
      if (!ending || !span?.window.clusterUid || span.to.time >= until) return [];
      return `${ending.fault ? 'The log has a gap after' : 'A window ends at'} ${toTime}. ${ending.cause}`;
    });
    const notes = [
      ...(isCut ? [`The history begins at revision ${oldest}.`] : []),
      ...gaps,
      ...(stretches.some(({ span }) => !span) ? [UNDATED] : []),
    ];
    return { stretches, notes };
  }

  /** What etcd has before, between and after the log's windows, as far as the polls put it within the times. */
  private async undatedAround(
    own: Stretch[],
    cluster: ClusterRecord,
    history: { oldest: number; current: number },
    { since, until }: ScanBounds,
  ): Promise<Stretch[]> {
    const before = since > 0 ? (await this.past.polledAround(cluster, new Date(since))).before?.revision : undefined;
    const after = until < Date.now() ? (await this.past.polledAround(cluster, new Date(until))).after : undefined;
    return [...own, undefined].flatMap((next, index) => {
      const last = own[index - 1];
      const isOutside = (next?.span?.from.time ?? Infinity) <= since || (last?.span?.to.time ?? 0) >= until;
      if (isOutside || (!next && last?.span && isLive(last.span))) return [];
      const from = 1 + Math.max(history.oldest, before ?? 0, last?.to ?? 0);
      return {
        name: `etcd-${last?.name ?? ''}`,
        from,
        to: Math.min(history.current, after ?? Infinity, (next?.from ?? Infinity) - 1),
      };
    });
  }

  private readLog(
    { window }: WindowSpan,
    { from, to }: Stretch,
    { since, until }: ScanBounds,
    signal: AbortSignal,
    visit: Visitor,
  ): Promise<void> {
    return this.log.read(
      window,
      { revision: from, time: since },
      signal,
      ({ revision, time, uncertaintyMs, changes }) => {
        if (revision > to || time - uncertaintyMs > until) return false;
        for (const { isDelete, record } of changes)
          if (!visit({ ...decodeKeyRecord(record), isDelete, time, uncertaintyMs })) return false;
        return true;
      },
    );
  }

  /** It watches every key, since a watch of a few could not tell that it has come to the end. */
  private readEtcd(cluster: ClusterRecord, { from, to }: Stretch, signal: AbortSignal, visit: Visitor): Promise<void> {
    return this.live.use(cluster, async (member) => {
      try {
        for await (const parts of watchChanges(member, from, signal))
          for (const { revision, changes, isLast } of parts)
            if (revision > to || !changes.every(visit) || (revision === to && isLast)) return;
      } catch (error) {
        if (error instanceof HistoryCompacted)
          throw new Refusal('EtcdUnreachable', `${error.message} meanwhile. Try again.`);
        explainDenial(error);
      }
    });
  }
}
