import { Controller, Get, Inject } from '@nestjs/common';
import { Needs, NeedsSomewhere, NeedsToken, Who } from '../auth/access.guard.js';
import type { Caller } from '../auth/caller.js';
import { ClustersService } from '../clusters/clusters.service.js';
import { paceMsOf, SETTINGS, type Settings } from '../config/settings.js';
import { mapPage } from '../database/paging.js';
import { STALE_AFTER_INTERVALS } from '../health/reading.js';
import { Documented } from '../http/api-docs.js';
import { pathOfOne } from '../http/object-routes.js';
import { Path, QueryOf } from '../http/request-input.js';
import type { EtcdCluster } from '../resources/cluster.js';
import { fleetQuerySchema, pageQuerySchema, type FleetQuery, type Page, type PageQuery } from '../resources/listing.js';
import type { ObjectName } from '../resources/metadata.js';
import type { ClusterSummary, DownstreamObject, HubFacts, Reading } from '../resources/overview.js';
import { HUB_VERSION } from '../support/version.js';
import { DownstreamObjects } from './downstream-objects.js';
import { Readings } from './readings.js';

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
    private readonly readings: Readings,
    private readonly downstream: DownstreamObjects,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  @Get('hub')
  @NeedsToken()
  @Documented("The hub's version, and the settings that a client must know", { returns: 'Hub' })
  hub(): HubFacts {
    const staleAfterSeconds = (STALE_AFTER_INTERVALS * paceMsOf(this.settings)) / 1000;
    return { version: HUB_VERSION, staleAfterSeconds, defaultContext: this.settings.defaultContext };
  }

  @Get('fleet')
  @NeedsSomewhere('viewer')
  @Documented('List every cluster in brief', { query: fleetQuerySchema, lists: 'ClusterSummary' })
  async fleet(@Who() caller: Caller, @QueryOf(fleetQuerySchema) query: FleetQuery): Promise<Page<ClusterSummary>> {
    return mapPage(await this.clusters.list({ ...query, within: caller.within('viewer') }), summarize);
  }

  @Get('readings')
  @NeedsSomewhere('viewer')
  @Documented('List when each cluster was last polled, with its health and worst finding', {
    query: pageQuerySchema,
    lists: 'Reading',
  })
  lastReadings(@Who() caller: Caller, @QueryOf(pageQuerySchema) query: PageQuery): Promise<Page<Reading>> {
    return this.readings.list({ ...query, within: caller.within('viewer') });
  }

  @Get(`${pathOfOne('EtcdCluster')}/objects`)
  @Needs('viewer')
  @Documented('List the objects that the hub keeps for a cluster in its context', { lists: 'DownstreamObject' })
  async objects(@Who() caller: Caller, @Path() path: ObjectName): Promise<Page<DownstreamObject>> {
    // Bodies need the operator role, as a dry run does: an adopted object may hold values that the spec does not.
    const withBodies = caller.may('operator', path.namespace);
    return { items: await this.downstream.list(await this.clusters.require(path), { withBodies }), continue: null };
  }
}
