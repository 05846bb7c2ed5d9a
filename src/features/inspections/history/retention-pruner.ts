import { Inject, Injectable } from '@nestjs/common';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import { AuditStore } from '../../../platform/auth/audit.store.js';
import { inspectionRoundMsOf, SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { ControlLoop, LoopRuntime } from '../../../platform/runtime/control-loop.js';
import { HistoryStore } from './history.store.js';

const ROUNDS_BETWEEN_SCANS = 15;
const CLUSTERS_AT_ONCE = 200;

/** Keeps the history, the events and the audit log bounded. */
@Injectable()
export class RetentionPruner extends ControlLoop {
  private scannedAt = 0;

  constructor(
    private readonly clusters: ClusterStore,
    private readonly history: HistoryStore,
    private readonly events: EventStore,
    private readonly audit: AuditStore,
    runtime: LoopRuntime,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    super(runtime, { name: 'pruning' });
  }

  protected async reconcile(_key: string, leaseSignal: AbortSignal): Promise<number> {
    const roundMs = inspectionRoundMsOf(this.settings);
    if (Date.now() - this.scannedAt >= ROUNDS_BETWEEN_SCANS * roundMs) await this.scan(leaseSignal);
    await this.audit.prune(new Date(Date.now() - this.settings.auditRetention));
    return roundMs;
  }

  /** Reads whole tables, and so runs less often than the pruning of the audit log. */
  private async scan(leaseSignal: AbortSignal): Promise<void> {
    this.scannedAt = Date.now();
    const uids = (await this.clusters.keys()).map(({ uid }) => uid);
    while (uids.length > 0 && !leaseSignal.aborted) await this.history.prune(uids.splice(0, CLUSTERS_AT_ONCE));
    await this.events.prune(new Date(Date.now() - this.settings.eventRetention));
  }
}
