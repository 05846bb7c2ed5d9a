import { Controller, Get } from '@nestjs/common';
import { findingQuerySchema, type Finding, type FindingQuery, type FleetFinding } from '../../api/inspection.js';
import { pageQuerySchema, type Page, type PageQuery } from '../../api/listing.js';
import type { ObjectName } from '../../api/metadata.js';
import { compareSeverities } from '../../api/severity.js';
import { presentFindings } from '../../core/findings/finding-view.js';
import { FindingStore } from '../../core/findings/finding.store.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { objectRoutePath } from '../../core/inventory/object-routes.js';
import { CurrentCaller, Needs, NeedsSomewhere } from '../../platform/auth/access.guard.js';
import type { Caller } from '../../platform/auth/caller.js';
import { invalidContinueToken } from '../../platform/database/paging.js';
import { Documented } from '../../platform/http/api-docs.js';
import { Path, QueryOf } from '../../platform/http/request-input.js';

@Controller('api/v1')
export class InspectionsController {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly findings: FindingStore,
  ) {}

  @Get(`${objectRoutePath('EtcdCluster')}/inspections`)
  @Needs('viewer')
  @Documented("List a cluster's findings, worst first", { query: pageQuerySchema, lists: 'Finding' })
  async ofCluster(@Path() path: ObjectName, @QueryOf(pageQuerySchema) query: PageQuery): Promise<Page<Finding>> {
    if (!/^\d{0,3}$/.test(query.continue ?? '')) throw invalidContinueToken();
    const cluster = await this.clusters.require(path);
    const stored = await this.findings.byCluster([cluster.uid]);
    const all = presentFindings(cluster, stored.get(cluster.uid) ?? [], new Date());
    const end = Number(query.continue ?? 0) + query.limit;
    return { items: all.slice(end - query.limit, end), continue: end < all.length ? String(end) : null };
  }

  @Get('inspections')
  @NeedsSomewhere('viewer')
  @Documented("List the fleet's findings, cluster by cluster", { query: findingQuerySchema, lists: 'FleetFinding' })
  async ofFleet(
    @CurrentCaller() caller: Caller,
    @QueryOf(findingQuerySchema) query: FindingQuery,
  ): Promise<Page<FleetFinding>> {
    const now = new Date();
    const page = await this.clusters.page({ ...query, within: caller.within('viewer') });
    const stored = await this.findings.byCluster(page.items.map(({ uid }) => uid));
    const items = page.items.flatMap((cluster) =>
      presentFindings(cluster, stored.get(cluster.uid) ?? [], now)
        .filter(({ severity }) => compareSeverities(severity, query.severity) <= 0)
        .map((finding) => ({
          namespace: cluster.namespace,
          cluster: cluster.name,
          context: cluster.context ?? undefined,
          ...finding,
        })),
    );
    return { items, continue: page.continue };
  }
}
