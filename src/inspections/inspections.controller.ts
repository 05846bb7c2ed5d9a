import { Controller, Get } from '@nestjs/common';
import { Needs, NeedsSomewhere, Who } from '../auth/access.guard.js';
import type { Caller } from '../auth/caller.js';
import { ClusterStore } from '../clusters/cluster-store.js';
import { foreignToken } from '../database/paging.js';
import { FindingStore } from '../findings/finding-store.js';
import { presentFindings } from '../findings/finding-view.js';
import { Documented } from '../http/api-docs.js';
import { pathOfOne } from '../http/object-routes.js';
import { Path, QueryOf } from '../http/request-input.js';
import { findingQuerySchema, type Finding, type FindingQuery, type FleetFinding } from '../resources/inspection.js';
import { pageQuerySchema, type Page, type PageQuery } from '../resources/listing.js';
import type { ObjectName } from '../resources/metadata.js';
import { compareSeverities } from '../resources/severity.js';

@Controller('api/v1')
export class InspectionsController {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly findings: FindingStore,
  ) {}

  @Get(`${pathOfOne('EtcdCluster')}/inspections`)
  @Needs('viewer')
  @Documented("List a cluster's findings, worst first", { query: pageQuerySchema, lists: 'Finding' })
  async ofCluster(@Path() path: ObjectName, @QueryOf(pageQuerySchema) query: PageQuery): Promise<Page<Finding>> {
    if (!/^\d{0,3}$/.test(query.continue ?? '')) throw foreignToken();
    const cluster = await this.clusters.require(path);
    const all = presentFindings(cluster, (await this.findings.of([cluster.uid])).get(cluster.uid) ?? [], new Date());
    const end = Number(query.continue ?? 0) + query.limit;
    return { items: all.slice(end - query.limit, end), continue: end < all.length ? String(end) : null };
  }

  @Get('inspections')
  @NeedsSomewhere('viewer')
  @Documented("List the fleet's findings, cluster by cluster", { query: findingQuerySchema, lists: 'FleetFinding' })
  async ofFleet(@Who() caller: Caller, @QueryOf(findingQuerySchema) query: FindingQuery): Promise<Page<FleetFinding>> {
    const now = new Date();
    const page = await this.clusters.page({ ...query, within: caller.within('viewer') }, now);
    const stored = await this.findings.of(page.items.map(({ uid }) => uid));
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
