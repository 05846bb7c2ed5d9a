import { Injectable } from '@nestjs/common';
import { isWindowOpen, maintenancePolicyOf } from '../../api/maintenance.js';
import type { OperationRequest } from '../../api/operation.js';
import { Refusal } from '../../lib/errors.js';
import { canonicalJson } from '../../lib/json.js';
import type { ChangeNotice } from '../../platform/database/change-feed.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../platform/runtime/control-loop.js';
import { reportOf } from '../engine/orders.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { isTooSoon } from './automation-backoff.js';
import { isFragmented } from './fragmentation.js';
import { OperationStore } from './operation.store.js';
import { OperationsService } from './operations.service.js';

const DEFRAGMENTATIONS_AT_ONCE = 4;

function neededBy(cluster: ClusterRecord, now: Date): OperationRequest | undefined {
  const { progress, reading, spec, other } = cluster;
  const { wanted } = reportOf(cluster);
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
export class AutomationLoop extends ControlLoop {
  /** By cluster UID, the context of each defragmentation that is being planned. */
  private readonly planning = new Map<string, string | null>();

  constructor(
    runtime: LoopRuntime,
    private readonly clusters: ClusterStore,
    private readonly store: OperationStore,
    private readonly operations: OperationsService,
  ) {
    // One hub does this for all, since defragmentations take turns across the fleet.
    super(runtime, { name: 'automation', ownerKey: 'automation', workersPerGroup: 2, sweepMs: 10_000 });
  }

  protected override onChange(change: ChangeNotice): void {
    if (change.topic === 'cluster' && (change.what === 'progress' || change.what === 'edited'))
      this.wake(change.uid, change.context);
  }

  protected override async keys(): Promise<LoopKey[]> {
    const now = new Date();
    const rows = await this.store.automationCandidates(now);
    // Most clusters share a few windows.
    const windows = new Map(rows.map(({ maintenance }) => [canonicalJson(maintenance?.window), maintenance?.window]));
    const open = new Set([...windows].filter(([, window]) => isWindowOpen(window, now)).map(([key]) => key));
    const due = rows.filter(({ isDue, maintenance }) => isDue || open.has(canonicalJson(maintenance?.window)));
    return due.map(({ uid, context }) => [uid, context ?? undefined]);
  }

  protected async reconcile(uid: string): Promise<undefined> {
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
    const busy = [...earlier, ...(await this.store.defragmentingContexts())];
    return busy.length < DEFRAGMENTATIONS_AT_ONCE && !busy.includes(context);
  }
}
