import { Controller, Get, Inject } from '@nestjs/common';
import type { EtcdCluster } from '../../api/cluster.js';
import { fleetQuerySchema, pageQuerySchema, type FleetQuery, type Page, type PageQuery } from '../../api/listing.js';
import type { ObjectName } from '../../api/metadata.js';
import type { ClusterSummary, DownstreamObject, HubFacts, Reading } from '../../api/overview.js';
import { STALE_AFTER_INTERVALS } from '../../core/health/reading.js';
import { ClustersService } from '../../core/inventory/clusters/clusters.service.js';
import { objectRoutePath } from '../../core/inventory/object-routes.js';
import { HUB_VERSION } from '../../lib/version.js';
import { CurrentCaller, Needs, NeedsSomewhere } from '../../platform/auth/access.guard.js';
import type { Caller } from '../../platform/auth/caller.js';
import { deadlineBaseMsOf, SETTINGS, type Settings } from '../../platform/config/settings.js';
import { mapPage } from '../../platform/database/paging.js';
import { Documented } from '../../platform/http/api-docs.js';
import { Path, QueryOf } from '../../platform/http/request-input.js';
import { DownstreamObjectReader } from './downstream-object-reader.js';
import { FleetStore } from './fleet.store.js';

function summarize({ metadata: { namespace, name, uid, labels }, spec, status }: EtcdCluster): ClusterSummary {
  const { phase, health, placement, observedAt, clusterId, faultTolerance, lastBackup, lastDrill, operation } = status;
  const members = status.members.map(({ role, healthy, version }) => ({ role, healthy, version }));
  const conditions = status.conditions
    .filter((condition) => condition.type === 'Ready' && condition.status !== 'True')
    .map((condition) => ({ type: condition.type, status: condition.status, message: condition.message }));
  const verdicts = { phase, health, faultTolerance, conditions };
  return {
    metadata: { namespace, name, uid, labels },
    spec: { version: spec.version, paused: spec.paused },
    status: { ...verdicts, placement, observedAt, clusterId, lastBackup, lastDrill, operation, members },
  };
}

/** What a client needs to show a large fleet live, and one cluster in depth. */
@Controller('api/v1')
export class OverviewController {
  constructor(
    private readonly clusters: ClustersService,
    private readonly store: FleetStore,
    private readonly downstream: DownstreamObjectReader,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  @Get('hub')
  @Needs()
  @Documented("The hub's version, and the settings that a client must know", { returns: 'Hub' })
  hub(): HubFacts {
    const staleAfterSeconds = (STALE_AFTER_INTERVALS * deadlineBaseMsOf(this.settings)) / 1000;
    return { version: HUB_VERSION, staleAfterSeconds, defaultContext: this.settings.defaultContext };
  }

  @Get('fleet')
  @NeedsSomewhere('viewer')
  @Documented('List every cluster in brief', { query: fleetQuerySchema, lists: 'ClusterSummary' })
  async fleet(
    @CurrentCaller() caller: Caller,
    @QueryOf(fleetQuerySchema) query: FleetQuery,
  ): Promise<Page<ClusterSummary>> {
    return mapPage(await this.clusters.list({ ...query, within: caller.within('viewer') }), summarize);
  }

  @Get('readings')
  @NeedsSomewhere('viewer')
  @Documented('List when each cluster was last polled, with its health and worst finding', {
    query: pageQuerySchema,
    lists: 'Reading',
  })
  lastReadings(@CurrentCaller() caller: Caller, @QueryOf(pageQuerySchema) query: PageQuery): Promise<Page<Reading>> {
    return this.store.readings({ ...query, within: caller.within('viewer') });
  }

  @Get(`${objectRoutePath('EtcdCluster')}/objects`)
  @Needs('viewer')
  @Documented('List the objects that the hub keeps for a cluster in its context', { lists: 'DownstreamObject' })
  async objects(@CurrentCaller() caller: Caller, @Path() path: ObjectName): Promise<Page<DownstreamObject>> {
    // Bodies need the operator role, as a dry run does: an adopted object may hold values that the spec does not.
    const withBodies = caller.may('operator', path.namespace);
    const cluster = await this.clusters.store.require(path);
    return { items: await this.downstream.list(cluster, { withBodies }), continue: null };
  }
}
