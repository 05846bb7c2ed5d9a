import { Controller, Get } from '@nestjs/common';
import type { ClusterEvent } from '../../../api/cluster-status.js';
import { fleetEventQuerySchema, type FleetEvent, type FleetEventQuery } from '../../../api/fleet-event.js';
import { logQuerySchema, type LogQuery, type Page } from '../../../api/listing.js';
import type { ObjectName } from '../../../api/metadata.js';
import { CurrentCaller, Needs, NeedsSomewhere } from '../../../platform/auth/access.guard.js';
import type { Caller } from '../../../platform/auth/caller.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { Path, QueryOf } from '../../../platform/http/request-input.js';
import { objectRoutePath } from '../object-routes.js';
import { EventStore } from './event.store.js';

const LIST = { query: logQuerySchema, lists: 'Event' } as const;

@Controller('api/v1')
@Needs('viewer')
export class EventsController {
  constructor(private readonly events: EventStore) {}

  @Get('events')
  @NeedsSomewhere('viewer')
  @Documented("List the fleet's events, oldest first", { query: fleetEventQuerySchema, lists: 'FleetEvent' })
  ofFleet(
    @CurrentCaller() caller: Caller,
    @QueryOf(fleetEventQuerySchema) query: FleetEventQuery,
  ): Promise<Page<FleetEvent>> {
    return this.events.listFleet({ ...query, within: caller.within('viewer') });
  }

  @Get(`${objectRoutePath('EtcdCluster')}/events`)
  @Documented("List a cluster's events, oldest first", LIST)
  ofCluster(@Path() path: ObjectName, @QueryOf(logQuerySchema) query: LogQuery): Promise<Page<ClusterEvent>> {
    return this.events.list('cluster', path, query);
  }

  @Get(`${objectRoutePath('EtcdBackup')}/events`)
  @Documented("List a backup's events, oldest first", LIST)
  ofBackup(@Path() path: ObjectName, @QueryOf(logQuerySchema) query: LogQuery): Promise<Page<ClusterEvent>> {
    return this.events.list('backup', path, query);
  }

  @Get(`${objectRoutePath('EtcdBackupSchedule')}/events`)
  @Documented("List a schedule's events, oldest first", LIST)
  ofSchedule(@Path() path: ObjectName, @QueryOf(logQuerySchema) query: LogQuery): Promise<Page<ClusterEvent>> {
    return this.events.list('schedule', path, query);
  }

  @Get(`${objectRoutePath('EtcdRestore')}/events`)
  @Documented("List a restore's events, oldest first", LIST)
  ofRestore(@Path() path: ObjectName, @QueryOf(logQuerySchema) query: LogQuery): Promise<Page<ClusterEvent>> {
    return this.events.list('restore', path, query);
  }
}
