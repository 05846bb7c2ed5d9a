import { Injectable } from '@nestjs/common';
import type {
  ChangePage,
  ChangeQuery,
  Deletion,
  DeletionList,
  DeletionQuery,
  KeyChange,
} from '../../../api/changes.js';
import type { ObjectName } from '../../../api/metadata.js';
import { bytesOfKey, displayKey, sharedLength } from '../../../clients/etcd/key-bytes.js';
import { lineageOf } from '../../../core/inventory/clusters/cluster-lineage.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { invalid } from '../../../lib/errors.js';
import { momentOf } from '../../../lib/moment.js';
import { invalidContinueToken } from '../../../platform/database/paging.js';
import { otherHistoryWith, PointFinder } from '../../backups/index.js';
import { LiveKeys } from '../live-keys.js';
import { ChangeScanner, type ScanBounds, type ScanCursor, type ScannedChange } from './change-scanner.js';

/** Deletions of one run, as far as the scan has come. */
interface Run {
  count: number;
  prefix: Buffer;
  first: Pick<ScannedChange, 'modRevision' | 'time'>;
  last: Pick<ScannedChange, 'modRevision' | 'time'>;
}

const [PAGE_BUDGET_MS, DELETIONS_BUDGET_MS] = [3000, 20_000];
/** Deletions belong to one run unless this much lies between them: time, or without a log revisions. */
const RUN_GAP = { ms: 5000, revisions: 100 };
const RUNS_LISTED = 10;
const TOKEN = /^([-\w]{1,50})\.(\d{1,16})\.(\d{1,10})\.(\d{1,15})$/;

function isoOf(time: number | undefined): string | undefined {
  return time && time < Infinity ? new Date(time).toISOString() : undefined;
}

function boundsOf({ since, until, fromRevision = 0, toRevision = Infinity }: DeletionQuery, now: Date): ScanBounds {
  const bounds = {
    since: since ? +momentOf(since, now) : 0,
    until: until ? +momentOf(until, now) : +now,
    fromRevision,
    toRevision,
  };
  if (bounds.since > bounds.until)
    throw invalid('since', `Is ${isoOf(bounds.since)}, which is after ${isoOf(bounds.until)}.`);
  if (fromRevision > toRevision) throw invalid('fromRevision', `Is ${fromRevision}, which is after ${toRevision}.`);
  return bounds;
}

function filterOf(query: DeletionQuery): (change: ScannedChange) => boolean {
  const [exact, prefix] = [bytesOfKey(query.key, query.keyBase64), bytesOfKey(query.prefix, query.prefixBase64)];
  if (exact) return ({ key }) => key.equals(exact);
  return ({ key }) => !prefix || key.subarray(0, prefix.length).equals(prefix);
}

/** The token holds the time of the first page, so that "1h" means the same on each. */
function readToken(token: string | undefined): { cursor?: ScanCursor; now: Date } {
  if (!token) return { now: new Date() };
  const [, stretch, revision, place, now] = TOKEN.exec(token) ?? [];
  if (!stretch) throw invalidContinueToken();
  return { cursor: { stretch, revision: Number(revision), place: Number(place) }, now: new Date(Number(now)) };
}

function presentChange({ key, modRevision, isDelete, version, value, time, uncertaintyMs }: ScannedChange): KeyChange {
  const times = { time: isoOf(time), earliestTime: time && uncertaintyMs ? isoOf(time - uncertaintyMs) : undefined };
  const name = { key: displayKey(key), keyBase64: key.toString('base64') };
  return {
    revision: modRevision,
    ...times,
    type: isDelete ? 'Delete' : 'Put',
    ...name,
    ...(!isDelete && { version, sizeBytes: value.length }),
  };
}

function continues({ last }: Run, { modRevision, time }: ScannedChange): boolean {
  if (modRevision < last.modRevision) return false;
  return time && last.time ? time - last.time <= RUN_GAP.ms : modRevision - last.modRevision <= RUN_GAP.revisions;
}

function presentRun({ count, prefix, first, last }: Run, isUnclear: (revision: number) => boolean): Deletion {
  const name = { prefix: displayKey(prefix), prefixBase64: prefix.toString('base64') };
  const timeBefore = first.time && isUnclear(first.modRevision - 1) ? isoOf(first.time - 1) : undefined;
  return {
    count,
    ...name,
    time: isoOf(first.time),
    timeBefore,
    fromRevision: first.modRevision,
    toRevision: last.modRevision,
  };
}

/** Lists what has happened to a cluster's keys. */
@Injectable()
export class ChangesService {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly live: LiveKeys,
    private readonly scanner: ChangeScanner,
    private readonly finder: PointFinder,
  ) {}

  async list(name: ObjectName, query: ChangeQuery, signal: AbortSignal): Promise<ChangePage> {
    const { cursor, now } = readToken(query.continue);
    const [bounds, matches, items] = [boundsOf(query, now), filterOf(query), [] as KeyChange[]];
    const { next, notes } = await this.scan(name, bounds, cursor, PAGE_BUDGET_MS, signal, (change) => {
      if (!matches(change)) return true;
      return items.length < query.limit && items.push(presentChange(change)) > 0;
    });
    const token = next ? [next.stretch, next.revision, next.place, +now].join('.') : null;
    return { items, continue: token, since: isoOf(bounds.since), until: isoOf(bounds.until), notes };
  }

  async deletions(name: ObjectName, query: DeletionQuery, signal: AbortSignal): Promise<DeletionList> {
    const [bounds, matches] = [boundsOf(query, new Date()), filterOf(query)];
    let [largest, run] = [[] as Run[], undefined as Run | undefined];
    const endRun = (): Run[] =>
      (largest = [...largest, ...(run ? [run] : [])].sort((a, b) => b.count - a.count).slice(0, RUNS_LISTED));
    const { next, notes } = await this.scan(name, bounds, undefined, DELETIONS_BUDGET_MS, signal, (change) => {
      if (!change.isDelete || !matches(change)) return true;
      const { key, modRevision, time } = change;
      if (!run || !continues(run, change)) {
        endRun();
        run = { count: 0, prefix: Buffer.from(key), first: { modRevision, time }, last: { modRevision, time } };
      }
      Object.assign(run, {
        count: run.count + 1,
        last: { modRevision, time },
        prefix: run.prefix.subarray(0, sharedLength(run.prefix, key)),
      });
      return true;
    });
    const cut = next
      ? [
          `There were too many changes to read them all. This covers those before revision ${next.revision}. Narrow the times.`,
        ]
      : [];
    const [spans, cluster] = [await this.finder.spans(name), await this.clusters.find(name)];
    const isUnclear = (revision: number): boolean =>
      !!otherHistoryWith(spans, revision, cluster ? lineageOf(cluster).id : undefined);
    return {
      items: endRun().map((one) => presentRun(one, isUnclear)),
      since: isoOf(bounds.since),
      until: isoOf(bounds.until),
      notes: [...notes, ...cut],
    };
  }

  /** The budget counts from the first change, so that each page gets somewhere. */
  private async scan(
    name: ObjectName,
    bounds: ScanBounds,
    cursor: ScanCursor | undefined,
    budgetMs: number,
    signal: AbortSignal,
    visit: (change: ScannedChange) => boolean,
  ): ReturnType<ChangeScanner['scan']> {
    const owner = { ...name, cluster: await this.clusters.find(name) };
    let endsAt: number | undefined;
    const inTime = (change: ScannedChange): boolean => Date.now() < (endsAt ??= Date.now() + budgetMs) && visit(change);
    return this.live.limited(name, () => this.scanner.scan(owner, bounds, cursor, signal, inTime));
  }
}
