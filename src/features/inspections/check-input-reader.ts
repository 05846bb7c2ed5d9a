import { Injectable } from '@nestjs/common';
import type { MemberStatus } from '../../api/cluster-status.js';
import type { Labels } from '../../api/metadata.js';
import type { OperationType } from '../../api/operation.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import type { Observation } from '../../clients/etcd/survey.js';
import { hasStatus } from '../../clients/kube/errors.js';
import { NODE, ZONE_LABEL } from '../../clients/kube/objects.js';
import { ContextConnectionPool } from '../../core/access/context-connection-pool.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { FindingRecord } from '../../core/findings/finding.entity.js';
import { FindingStore } from '../../core/findings/finding.store.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { SourcePlacement } from '../../core/inventory/clusters/placement.js';
import { offers } from '../../core/operations/offered-operations.js';
import { messageOf } from '../../lib/errors.js';
import { batchLoader } from '../../platform/database/batch-loader.js';
import { BackupSummaryStore } from '../backups/index.js';
import type { SizePoint } from './forecast.js';
import { HistoryRecorder } from './history/history-recorder.js';
import { HistoryStore } from './history/history.store.js';
import type { MetricsWindow } from './metrics-window.js';

const CALL_TIMEOUT_MS = 5000;
/** A long batching window: an inspection is in no hurry, and a large fleet asks many times a second. */
const BATCH_OPTIONS = { waitMs: 250 };

/** Fetches what inspections ask for beyond the poll. */
@Injectable()
export class CheckInputReader {
  readonly findingsOf = batchLoader(async (uids: readonly string[]): Promise<FindingRecord[][]> => {
    const found = await this.findings.byCluster([...uids]);
    return uids.map((uid) => found.get(uid) ?? []);
  });

  readonly backupsOf = batchLoader((uids: readonly string[]) => this.backups.statesOf(uids), BATCH_OPTIONS);

  constructor(
    private readonly providers: ProviderRegistry,
    private readonly backups: BackupSummaryStore,
    private readonly sessions: EtcdSessionPool,
    private readonly connections: ContextConnectionPool,
    private readonly findings: FindingStore,
    private readonly history: HistoryStore,
    private readonly recorder: HistoryRecorder,
  ) {}

  offers({ provider }: ClusterRecord, type: OperationType): boolean {
    return offers(this.providers.find(provider), type);
  }

  clientOf({ uid }: ClusterRecord, { id }: MemberStatus): MemberClient | undefined {
    return this.sessions.memberClient(uid, id);
  }

  observeSource(cluster: ClusterRecord, source: SourcePlacement): Promise<Observation> {
    return this.sessions.observeAt(cluster, source);
  }

  async readMetrics(cluster: ClusterRecord, window: MetricsWindow): Promise<MetricsWindow> {
    const [texts, failures] = [new Map<string, Buffer>(), new Map<string, string>()];
    const reads = (cluster.reading?.detail.members ?? []).map(
      (member) =>
        this.clientOf(cluster, member)
          ?.metrics(CALL_TIMEOUT_MS)
          .then(
            (text) => texts.set(member.id, text),
            (error: unknown) => failures.set(member.id, messageOf(error)),
          ) ?? Promise.resolve(),
    );
    await Promise.all(reads);
    window.add(texts, failures);
    const quotas = window.memberIds.flatMap((id) => window.quotaOf(id) ?? []);
    const [fsync, commit, peer] = [window.worstP99('fsync'), window.worstP99('commit'), window.worstP99('peer')];
    const quota = quotas.length > 0 ? Math.min(...quotas) : undefined;
    this.recorder.note(cluster.uid, { quota, fsync, commit, peer });
    return window;
  }

  async sizesSince({ uid }: ClusterRecord, time: number): Promise<SizePoint[]> {
    const points = await this.history.read(uid, Date.now() - time, { limit: 1000 });
    return points.items.flatMap((point) =>
      point.dbSizeBytes ? { time: Date.parse(point.time) + point.stepSeconds * 500, bytes: point.dbSizeBytes } : [],
    );
  }

  /** The labels that all of the cluster's contexts have. */
  contextLabelsOf({ context, spreadPlacements }: ClusterRecord): Labels {
    const others = spreadPlacements.map(({ spec }) => this.connections.labelsOf(spec.context ?? null));
    const own = Object.entries(this.connections.labelsOf(context));
    return Object.fromEntries(own.filter(([key, value]) => others.every((labels) => labels[key] === value)));
  }

  /** `undefined` if the node has no zone label, or the hub may not read nodes. */
  async zoneOf(cluster: ClusterRecord, name: string): Promise<string | undefined> {
    const connection = await this.connections.get(cluster.context);
    try {
      const node = await connection.client.get(NODE, { name }, { timeoutMs: CALL_TIMEOUT_MS });
      return node?.metadata.labels?.[ZONE_LABEL];
    } catch (error) {
      if (hasStatus(error, 403)) return undefined;
      throw error;
    }
  }
}
