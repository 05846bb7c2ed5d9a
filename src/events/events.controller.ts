import { Controller, Get } from '@nestjs/common';
import { Needs, NeedsSomewhere, Who } from '../auth/access.guard.js';
import type { Caller } from '../auth/caller.js';
import { Documented } from '../http/api-docs.js';
import { pathOfOne } from '../http/object-routes.js';
import { Path, QueryOf } from '../http/request-input.js';
import type { ClusterEvent } from '../resources/cluster-status.js';
import { fleetEventQuerySchema, type FleetEvent, type FleetEventQuery } from '../resources/fleet-event.js';
import { logQuerySchema, type Page, type LogQuery } from '../resources/listing.js';
import type { ObjectName } from '../resources/metadata.js';
import { EventsService } from './events.service.js';

const LIST = { query: logQuerySchema, lists: 'Event' } as const;

@Controller('api/v1')
@Needs('viewer')
export class EventsController {
  constructor(private readonly events: EventsService) {}

  @Get('events')
  @NeedsSomewhere('viewer')
  @Documented("List the fleet's events, oldest first", { query: fleetEventQuerySchema, lists: 'FleetEvent' })
  ofFleet(@Who() caller: Caller, @QueryOf(fleetEventQuerySchema) query: FleetEventQuery): Promise<Page<FleetEvent>> {
    return this.events.listFleet({ ...query, within: caller.within('viewer') });
  }

  @Get(`${pathOfOne('EtcdCluster')}/events`)
  @Documented("List a cluster's events, oldest first", LIST)
  ofCluster(@Path() path: ObjectName, @QueryOf(logQuerySchema) query: LogQuery): Promise<Page<ClusterEvent>> {
    return this.events.list('cluster', path, query);
  }

  @Get(`${pathOfOne('EtcdBackup')}/events`)
  @Documented("List a backup's events, oldest first", LIST)
  ofBackup(@Path() path: ObjectName, @QueryOf(logQuerySchema) query: LogQuery): Promise<Page<ClusterEvent>> {
    return this.events.list('backup', path, query);
  }

  @Get(`${pathOfOne('EtcdBackupSchedule')}/events`)
  @Documented("List a schedule's events, oldest first", LIST)
  ofSchedule(@Path() path: ObjectName, @QueryOf(logQuerySchema) query: LogQuery): Promise<Page<ClusterEvent>> {
    return this.events.list('schedule', path, query);
  }

  @Get(`${pathOfOne('EtcdRestore')}/events`)
  @Documented("List a restore's events, oldest first", LIST)
  ofRestore(@Path() path: ObjectName, @QueryOf(logQuerySchema) query: LogQuery): Promise<Page<ClusterEvent>> {
    return this.events.list('restore', path, query);
  }
}
