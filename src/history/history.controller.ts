import { Controller, Get } from '@nestjs/common';
import { Needs } from '../auth/access.guard.js';
import { ClusterStore } from '../clusters/cluster-store.js';
import { Documented } from '../http/api-docs.js';
import { pathOfOne } from '../http/object-routes.js';
import { Path, QueryOf } from '../http/request-input.js';
import { historyQuerySchema, type HistoryPoint, type HistoryQuery } from '../resources/history.js';
import type { Page } from '../resources/listing.js';
import type { ObjectName } from '../resources/metadata.js';
import { durationMs } from '../support/time.js';
import { HistoryStore } from './history-store.js';

@Controller('api/v1')
export class HistoryController {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly history: HistoryStore,
  ) {}

  @Get(`${pathOfOne('EtcdCluster')}/history`)
  @Needs('viewer')
  @Documented("List a cluster's size, writes, latency, leader and health over time, oldest first", {
    query: historyQuerySchema,
    lists: 'HistoryPoint',
  })
  async list(@Path() path: ObjectName, @QueryOf(historyQuerySchema) query: HistoryQuery): Promise<Page<HistoryPoint>> {
    return this.history.read((await this.clusters.require(path)).uid, durationMs(query.range), query);
  }
}
