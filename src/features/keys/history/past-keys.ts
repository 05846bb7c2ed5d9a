import { Injectable } from '@nestjs/common';
import type { PastFields } from '../../../api/going-back.js';
import type { ObjectName } from '../../../api/metadata.js';
import { isDenied } from '../../../clients/etcd/errors.js';
import { atRevision, hasRevision, historyOf } from '../../../clients/etcd/history.js';
import type { EtcdCaller } from '../../../clients/etcd/member-client.js';
import { lineageOf } from '../../../core/inventory/clusters/cluster-lineage.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { OperationBackups, type LogPoint } from '../../../core/operations/operation-backups.js';
import { invalid, Refusal } from '../../../lib/errors.js';
import {
  checkRevisionIsClear,
  outsideEveryWindow,
  PointFinder,
  PointReader,
  spanWith,
  wantedPointOf,
} from '../../backups/index.js';
import { HistoryStore, type PolledRevisions } from '../../inspections/index.js';
import { LiveKeys } from '../live-keys.js';

/** A name, and the cluster that has it now. A log can be read after its cluster is gone. */
export interface KeyOwner extends ObjectName {
  cluster: ClusterRecord | null;
}

/** An earlier state of a cluster's keys. */
export interface PastState {
  revision: number;
  time?: string;
  /** The revision is one of the etcd that runs now, which may still have it. */
  isOfThisEtcd: boolean;
  point?: LogPoint;
  backup?: string;
  /** The backup is of the old side of a failover, which began at this revision. */
  forkRevision?: number;
  notes: string[];
}

export function isOfThisEtcd(cluster: ClusterRecord | null, data: { clusterId: string; lineage?: string }): boolean {
  return !!cluster && data.clusterId === cluster.reading?.detail.clusterId && data.lineage === lineageOf(cluster).id;
}

/** Reads keys as they were: from etcd while it has that history, and otherwise from the log or a backup. */
@Injectable()
export class PastKeys {
  constructor(
    private readonly live: LiveKeys,
    private readonly finder: PointFinder,
    private readonly points: PointReader,
    private readonly backups: OperationBackups,
    private readonly polls: HistoryStore,
  ) {}

  /**
   * Throws a refusal. Without a log, only the hub's polls tie times to revisions. With `mayGuess` that will do.
   * `key` is one that etcd's user may read.
   */
  async find(
    owner: KeyOwner,
    fields: PastFields,
    key: Buffer,
    signal: AbortSignal,
    { mayGuess = false } = {},
  ): Promise<PastState> {
    const { cluster, namespace } = owner;
    if (fields.backup) {
      const { facts, flag } = await this.backups
        .requireCompleted({ namespace, name: fields.backup })
        .catch((error: unknown) => {
          throw error instanceof Refusal ? invalid('backup', error.message) : error;
        });
      const { forkRevision } = facts;
      const flagged = flag && flag.reason !== 'OldSide' ? [`That backup is flagged: ${flag.message}.`] : [];
      const forked = `That backup is of the old side of a failover, so only what that side did after revision ${forkRevision} counts.`;
      const notes = forkRevision === undefined ? flagged : [...flagged, forked];
      return {
        revision: facts.revision,
        time: facts.snapshotTime,
        isOfThisEtcd: isOfThisEtcd(cluster, facts),
        backup: fields.backup,
        forkRevision,
        notes,
      };
    }
    const wanted = wantedPointOf(fields);
    const { time, revision = 0 } = wanted;
    const hasIt = (member: EtcdCaller, serializable: boolean): Promise<boolean> =>
      hasRevision(member, revision, { key, serializable });
    if (cluster && !time && (await this.whileReachable(cluster, hasIt))) {
      checkRevisionIsClear(await this.finder.spans(owner), revision, lineageOf(cluster).id);
      return { revision, isOfThisEtcd: true, notes: [] };
    }
    const spans = await this.finder.spansReaching(owner, wanted, signal);
    if (spanWith(spans, wanted)) {
      const point = await this.finder.find(owner, wanted, signal);
      return {
        revision: point.revision,
        time: point.time,
        isOfThisEtcd: isOfThisEtcd(cluster, point),
        point,
        notes: point.warnings,
      };
    }
    const [{ path, message } = { path: '', message: '' }] = outsideEveryWindow(owner, spans, wanted).problems;
    const history = await this.whileReachable(cluster, (member, serializable) =>
      historyOf(member, { key, serializable }),
    );
    if (!cluster || !history) throw invalid(path, message);
    const { before } = time && +time <= Date.now() ? await this.polledAround(cluster, time) : { before: null };
    const own = `etcd itself has the revisions ${history.oldest} to ${history.current}`;
    if (!time || !before || before.revision < history.oldest)
      throw invalid(path, `${message} ${own}${time ? ', and keeps no times' : ''}.`);
    const polled = `revision ${before.revision}, which a poll saw after ${new Date(before.time).toISOString()} and before ${time.toISOString()}`;
    if (!mayGuess) throw invalid(path, `${message} ${own}. The nearest that the hub can date is ${polled}.`);
    return {
      revision: before.revision,
      time: time.toISOString(),
      isOfThisEtcd: true,
      notes: [`No log has that time, so this is ${polled}.`],
    };
  }

  async use<T>(
    owner: KeyOwner,
    past: PastState,
    key: Buffer,
    signal: AbortSignal,
    work: (keys: EtcdCaller) => Promise<T>,
  ): Promise<T> {
    const { cluster, namespace } = owner;
    const { revision, backup } = past;
    const isInEtcd =
      past.isOfThisEtcd &&
      (await this.whileReachable(cluster, (member, serializable) =>
        hasRevision(member, revision, { key, serializable }),
      ));
    if (cluster && isInEtcd)
      return this.live.use(cluster, (member, isStale) => work(atRevision(member.lean, revision, isStale)));
    if (backup) return this.points.useBackup({ namespace, name: backup }, signal, ({ reader }) => work(reader));
    const point = past.point ?? (await this.finder.find(owner, { revision }, signal));
    if (!past.point && !isOfThisEtcd(cluster, point))
      throw invalid('revision', `etcd has compacted revision ${revision}, and no log of this data has it.`);
    return this.points.use(point, signal, ({ reader }) => work(reader));
  }

  polledAround(cluster: ClusterRecord, time: Date): Promise<PolledRevisions> {
    return this.polls.revisionsAround(cluster.uid, time, new Date(lineageOf(cluster).since ?? 0));
  }

  /** Resolves to `undefined` if no member can be read. The log may still have the answer. */
  async whileReachable<T>(
    cluster: ClusterRecord | null,
    read: (member: EtcdCaller, isStale: boolean) => Promise<T>,
  ): Promise<T | undefined> {
    if (!cluster) return undefined;
    return this.live
      .use(cluster, (member, isStale) => read(member.lean, isStale))
      .catch((error: unknown) => {
        if (isDenied(error)) throw error;
        return undefined;
      });
  }
}
