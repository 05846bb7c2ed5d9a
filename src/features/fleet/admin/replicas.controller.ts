import { Controller, Get } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Replica } from '../../../api/access.js';
import type { Page } from '../../../api/listing.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { listReplicas } from './replica-list.js';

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
