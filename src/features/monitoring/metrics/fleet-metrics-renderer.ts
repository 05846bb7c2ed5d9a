import { Inject, Injectable } from '@nestjs/common';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { presentFindings } from '../../../core/findings/finding-view.js';
import type { FindingRecord } from '../../../core/findings/finding.entity.js';
import { FindingStore } from '../../../core/findings/finding.store.js';
import { presentCluster } from '../../../core/inventory/clusters/cluster-view.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { ContextStore } from '../../../core/inventory/contexts/context.store.js';
import { HUB_VERSION } from '../../../lib/version.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { Telemetry } from '../../../platform/config/telemetry.js';
import { isDatabaseOutage } from '../../../platform/database/outage.js';
import { addClusterSeries, DETAILED_TYPES } from './cluster-series.js';
import { Exposition } from './exposition.js';
import { addKstoneSeries } from './kstone-series.js';

const BUILD = { name: 'etcdhub_build_info', help: "Always 1. It carries the hub's version." };
const DATABASE_UP = {
  name: 'etcdhub_database_up',
  help: "Whether Postgres answered. Without it there are none of the fleet's series.",
};
const CONTEXT_UP = { name: 'etcdhub_context_reachable', help: 'Whether the last probe of the context succeeded.' };
const CONTEXT_WATCHES = { name: 'etcdhub_context_failing_watches', help: 'The watches of the context that fail.' };

const CLUSTERS_AT_ONCE = 300;

/** Renders /metrics from the database. It keeps no state between scrapes, so a cluster's series go with its row. */
@Injectable()
export class FleetMetricsRenderer {
  private rendering?: Promise<string>;

  constructor(
    private readonly contexts: ContextStore,
    private readonly clusters: ClusterStore,
    private readonly findings: FindingStore,
    private readonly telemetry: Telemetry,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Scrapes that overlap share one result. */
  render(): Promise<string> {
    this.rendering ??= Promise.all([this.renderFleet(), this.telemetry.registry.metrics()])
      .then((parts) => parts.join(''))
      .finally(() => (this.rendering = undefined));
    return this.rendering;
  }

  private async renderFleet(): Promise<string> {
    const own = new Exposition();
    own.add(BUILD, { version: HUB_VERSION }, 1);
    const fleet = await this.read().catch((error: unknown) => {
      if (!isDatabaseOutage(error)) throw error;
    });
    own.add(DATABASE_UP, {}, fleet !== undefined);
    return `${own.toString()}${fleet?.toString() ?? ''}`;
  }

  private async read(): Promise<Exposition> {
    const out = new Exposition();
    const select = { name: true, status: true, staleAt: true } as const;
    for (const { name: context, status, staleAt } of await this.contexts.all({ select })) {
      out.add(CONTEXT_UP, { context }, status.reachable && +(staleAt ?? 0) >= Date.now());
      out.add(CONTEXT_WATCHES, { context }, status.failingWatches.length);
    }
    let token: string | undefined;
    do {
      const now = new Date();
      const page = await this.clusters.page({ limit: CLUSTERS_AT_ONCE, continue: token });
      const allStored = await this.findingsOf(page.items, now);
      for (const record of page.items) {
        const [cluster, stored] = [presentCluster(record, now), allStored.get(record.uid) ?? []];
        const findings = presentFindings(record, stored, now);
        addClusterSeries(out, cluster, findings);
        if (this.settings.kstoneMetrics) addKstoneSeries(out, cluster, findings, stored);
      }
      token = page.continue ?? undefined;
      await yieldToEventLoop();
    } while (token);
    return out;
  }

  /** Reads only the findings that make series. Most are ok, and make none unless the health is unknown or stale. */
  private async findingsOf(records: ClusterRecord[], now: Date): Promise<Map<string, FindingRecord[]>> {
    const needsAll = ({ reading }: ClusterRecord): boolean =>
      this.settings.kstoneMetrics || !reading || reading.health === 'Unknown' || now > reading.staleAt;
    const uidsOf = (all: boolean): string[] => records.filter((one) => needsAll(one) === all).map(({ uid }) => uid);
    const parts = await Promise.all([
      this.findings.byCluster(uidsOf(true)),
      this.findings.notableOf(uidsOf(false), DETAILED_TYPES),
    ]);
    return new Map(parts.flatMap((part) => [...part]));
  }
}
