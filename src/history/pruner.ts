import { Inject, Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { SchedulerRegistry } from '@nestjs/schedule';
import { AuditLog } from '../auth/audit-log.js';
import { ClusterStore } from '../clusters/cluster-store.js';
import { LOG, type Log } from '../config/log.js';
import { roundMsOf, SETTINGS, type Settings } from '../config/settings.js';
import { Ownership } from '../database/ownership.js';
import { EventsService } from '../events/events.service.js';
import { HistoryStore } from './history-store.js';

const ROUNDS_BETWEEN = 15;
const CLUSTERS_AT_ONCE = 200;

/** Keeps the history, the events and the audit log bounded. */
@Injectable()
export class Pruner implements OnModuleInit, BeforeApplicationShutdown {
  private pruning?: Promise<void>;
  private prunedAt = 0;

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
    const roundMs = roundMsOf(this.settings);
    const tick = (): void => {
      if (Date.now() - this.prunedAt < ROUNDS_BETWEEN * roundMs) return;
      this.pruning ??= this.ownership
        .run('pruning', () => this.prune())
        .catch((err: unknown) => this.log.warn({ err }, 'Cannot prune the history and the events'))
        .finally(() => (this.pruning = undefined));
    };
    this.scheduler.addInterval('prune', setInterval(tick, roundMs));
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.pruning;
  }

  private async prune(): Promise<void> {
    this.prunedAt = Date.now();
    const uids = (await this.clusters.keys()).map(({ uid }) => uid);
    while (uids.length > 0 && this.ownership.tenure('pruning'))
      await this.history.prune(uids.splice(0, CLUSTERS_AT_ONCE));
    await this.events.prune(new Date(Date.now() - this.settings.eventRetention));
    await this.audit.prune(new Date(Date.now() - this.settings.auditRetention));
  }
}
