import { Controller, Get } from '@nestjs/common';
import type { Replica } from '../../../api/access.js';
import type { Page } from '../../../api/listing.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { FleetStore } from '../fleet.store.js';

@Controller('api/v1/replicas')
export class ReplicasController {
  constructor(private readonly fleet: FleetStore) {}

  @Get()
  @Needs('viewer')
  @Documented('List the hubs that share this database', { lists: 'Replica' })
  async list(): Promise<Page<Replica>> {
    return { items: await this.fleet.replicas(), continue: null };
  }
}
