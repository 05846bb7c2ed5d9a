import { Controller, Get } from '@nestjs/common';
import { historyQuerySchema, type HistoryPoint, type HistoryQuery } from '../../../api/history.js';
import type { Page } from '../../../api/listing.js';
import type { ObjectName } from '../../../api/metadata.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { objectRoutePath } from '../../../core/inventory/object-routes.js';
import { durationMs } from '../../../lib/time.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { Path, QueryOf } from '../../../platform/http/request-input.js';
import { HistoryStore } from './history.store.js';

@Controller('api/v1')
export class HistoryController {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly history: HistoryStore,
  ) {}

  @Get(`${objectRoutePath('EtcdCluster')}/history`)
  @Needs('viewer')
  @Documented("List a cluster's size, writes, latency, leader and health over time, oldest first", {
    query: historyQuerySchema,
    lists: 'HistoryPoint',
  })
  async list(@Path() path: ObjectName, @QueryOf(historyQuerySchema) query: HistoryQuery): Promise<Page<HistoryPoint>> {
    return this.history.read((await this.clusters.require(path)).uid, durationMs(query.range), query);
  }
}
