import { Controller, Get } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Needs } from '../auth/access.guard.js';
import { listReplicas } from '../database/leases/replica-list.js';
import { Documented } from '../http/api-docs.js';
import type { Replica } from '../resources/access.js';
import type { Page } from '../resources/listing.js';

@Controller('api/v1/replicas')
export class ReplicasController {
  constructor(private readonly dataSource: DataSource) {}

  @Get()
  @Needs('viewer')
  @Documented('List the hubs that share this database', { lists: 'Replica' })
  async list(): Promise<Page<Replica>> {
    return { items: await listReplicas(this.dataSource.manager), continue: null };
  }
}
