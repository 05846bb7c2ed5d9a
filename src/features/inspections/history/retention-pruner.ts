import { Inject, Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { SchedulerRegistry } from '@nestjs/schedule';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { EventsService } from '../../../core/inventory/events/event.store.js';
import { AuditLog } from '../../../platform/auth/audit-log.store.js';
import { LOG, type Log } from '../../../platform/config/log.js';
import { inspectionRoundMsOf, SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { Ownership } from '../../../platform/runtime/ownership.js';
import { HistoryStore } from './history.store.js';

const ROUNDS_BETWEEN_SCANS = 15;
const CLUSTERS_AT_ONCE = 200;

/** Keeps the history, the events and the audit log bounded. */
@Injectable()
export class RetentionPruner implements OnModuleInit, BeforeApplicationShutdown {
  private pruning?: Promise<void>;
  private scannedAt = 0;

  constructor(
    private readonly clusters: ClusterStore,
    private readonly history: HistoryStore,
    private readonly events: EventsService,
    private readonly audit: AuditLog,
    private readonly ownership: Ownership,
    private readonly scheduler: SchedulerRegistry,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onModuleInit(): void {
    const roundMs = inspectionRoundMsOf(this.settings);
    const tick = (): void => {
      this.pruning ??= this.ownership
        .run('pruning', () => this.prune(roundMs))
        .catch((err: unknown) => this.log.warn({ err }, 'Cannot prune the history, the events and the audit log'))
        .finally(() => (this.pruning = undefined));
    };
    this.scheduler.addInterval('prune', setInterval(tick, roundMs));
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.pruning;
  }

  private async prune(roundMs: number): Promise<void> {
    if (Date.now() - this.scannedAt >= ROUNDS_BETWEEN_SCANS * roundMs) await this.scan();
    await this.audit.prune(new Date(Date.now() - this.settings.auditRetention));
  }

  /** Reads whole tables, and so runs less often than the pruning of the audit log. */
  private async scan(): Promise<void> {
    this.scannedAt = Date.now();
    const uids = (await this.clusters.keys()).map(({ uid }) => uid);
    while (uids.length > 0 && this.ownership.leaseSignal('pruning'))
      await this.history.prune(uids.splice(0, CLUSTERS_AT_ONCE));
    await this.events.prune(new Date(Date.now() - this.settings.eventRetention));
  }
}
