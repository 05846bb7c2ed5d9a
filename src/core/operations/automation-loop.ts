import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { DataSource } from 'typeorm';
import { isWindowOpen, maintenancePolicyOf, type Maintenance } from '../../api/maintenance.js';
import type { OperationRequest } from '../../api/operation.js';
import { Refusal } from '../../lib/errors.js';
import { canonicalJson } from '../../lib/json.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { ChangeFeed } from '../../platform/database/change-feed.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import { WorkQueue } from '../../platform/runtime/work-queue.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { isTooSoon } from './automation-backoff.js';
import { isFragmented } from './fragmentation.js';
import { OperationStore } from './operation.store.js';
import { OperationsService } from './operations.service.js';

const SWEEP_MS = 10_000;
const DEFRAGMENTATIONS_AT_ONCE = 4;

interface Candidate extends Pick<ClusterRecord, 'uid' | 'context'> {
  isDue: boolean | null;
  maintenance: Maintenance | null;
}

const CANDIDATES = `
  SELECT * FROM (
    SELECT uid, context, spec -> 'maintenance' AS maintenance,
      progress #> '{members,wanted}' IS NOT NULL OR progress #>> '{published,rotationDueAt}' <= $1
        OR other_placement ->> 'role' = 'Target' OR other_placement ? 'unfinished' AS "isDue"
    FROM clusters WHERE operation IS NULL
      AND (deletion_requested_at IS NULL AND spec -> 'paused' <> 'true' OR other_placement ->> 'role' = 'Target')
  ) AS idle
  WHERE "isDue" OR maintenance ? 'window'`;

const DEFRAGMENTING = `
  SELECT context FROM operations JOIN clusters ON clusters.uid = cluster_uid
  WHERE completed_at IS NULL AND automatic AND type = 'Defragment'`;

function neededBy({ progress, reading, spec, other }: ClusterRecord, now: Date): OperationRequest | undefined {
  const { wanted } = progress.members ?? {};
  // A move may have ended without undoing, or finishing, all that it began.
  if (other?.role === 'Target' && (other.stoppedAt || !wanted)) return { type: 'Release', keepData: true };
  if (wanted) return wanted;
  if (other?.role === 'Source' && other.unfinished) return { type: 'Move' };
  if (reading?.health !== 'Healthy' || now > reading.staleAt) return undefined;
  // The old CA stays trusted for the rest of its life.
  if (Date.parse(progress.published.rotationDueAt ?? '') <= +now)
    return { type: 'RotateCertificates', overlap: '3650d' };
  const isWorthIt = reading.detail.members.some((member) => isFragmented(member, maintenancePolicyOf(spec)));
  return isWorthIt && isWindowOpen(spec.maintenance?.window, now) ? { type: 'Defragment' } : undefined;
}

/** Starts the automatic operations. They pass the same checks as those that users request. */
@Injectable()
export class AutomationLoop implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly queue: WorkQueue;
  /** By cluster UID, the context of each defragmentation that is being planned. */
  private readonly planning = new Map<string, string | null>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly clusters: ClusterStore,
    private readonly store: OperationStore,
    private readonly operations: OperationsService,
    private readonly changes: ChangeFeed,
    ownership: Ownership,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.queue = new WorkQueue({
      workersPerGroup: 2,
      // One hub does this for every cluster, since the limit on defragmentations is fleet-wide.
      work: (uid) => ownership.run('automation', () => this.consider(uid)),
      onError: (uid, err) => log.warn({ err, uid }, 'Cannot start an operation'),
    });
  }

  onApplicationBootstrap(): void {
    this.changes.subscribe((change) => {
      if (change.topic === 'cluster' && (change.what === 'progress' || change.what === 'edited'))
        this.queue.wake(change.uid, change.context);
    });
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.queue.stop();
  }

  @Interval('sweep for maintenance', SWEEP_MS)
  async sweep(): Promise<void> {
    try {
      const now = new Date();
      const rows = await this.dataSource.query<Candidate[]>(CANDIDATES, [now.toISOString()]);
      // Most clusters share a few windows.
      const windows = new Map(rows.map(({ maintenance }) => [canonicalJson(maintenance?.window), maintenance?.window]));
      const open = new Set([...windows].filter(([, window]) => isWindowOpen(window, now)).map(([key]) => key));
      for (const { uid, context, isDue, maintenance } of rows)
        if (isDue || open.has(canonicalJson(maintenance?.window))) this.queue.wake(uid, context ?? undefined);
    } catch (err) {
      this.log.debug({ err }, 'Cannot list the clusters that need maintenance');
    }
  }

  private async consider(uid: string): Promise<undefined> {
    const cluster = await this.clusters.find({ uid });
    const request = cluster && !cluster.operation && !cluster.standing ? neededBy(cluster, new Date()) : undefined;
    if (!cluster || !request || isTooSoon(cluster, await this.store.history(uid, request.type), Date.now())) return;
    try {
      if (request.type === 'Defragment' && !(await this.claimDefragmentationSlot(cluster))) return;
      await this.operations.start(cluster, request, { automatic: true });
    } catch (err) {
      if (!(err instanceof Refusal)) throw err;
      this.log.debug({ err, uid }, 'An operation has to wait');
    } finally {
      this.planning.delete(uid);
    }
  }

  /** Allows one defragmentation at a time in each context, whose clusters may share their disks. */
  private async claimDefragmentationSlot({ uid, context }: ClusterRecord): Promise<boolean> {
    const earlier = [...this.planning.values()];
    this.planning.set(uid, context);
    const running = await this.dataSource.query<Pick<ClusterRecord, 'context'>[]>(DEFRAGMENTING);
    const busy = [...earlier, ...running.map((row) => row.context)];
    return busy.length < DEFRAGMENTATIONS_AT_ONCE && !busy.includes(context);
  }
}
