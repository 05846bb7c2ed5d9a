import { Controller, HttpCode, Post } from '@nestjs/common';
import { Needs } from '../auth/access.guard.js';
import { Audited } from '../auth/audit.interceptor.js';
import { Documented } from '../http/api-docs.js';
import { objectRoutes, pathOfOne } from '../http/object-routes.js';
import { Path, QueryOf, writeQuerySchema, type WriteQuery } from '../http/request-input.js';
import type { EtcdCluster } from '../resources/cluster.js';
import { fleetQuerySchema } from '../resources/listing.js';
import type { ObjectName } from '../resources/metadata.js';
import { ClustersService } from './clusters.service.js';

@Controller('api/v1')
export class ClustersController extends objectRoutes('EtcdCluster', {
  noun: 'cluster',
  deleting: 'Ask for a cluster to be deleted',
  listQuery: fleetQuerySchema,
}) {
  constructor(private readonly clusters: ClustersService) {
    super(clusters);
  }

  @Post(`${pathOfOne('EtcdCluster')}/confirm`)
  @Needs('operator')
  @Audited('confirm', 'EtcdCluster')
  @HttpCode(202)
  @Documented('Have the hub manage a cluster again that is ahead of its database', {
    query: writeQuerySchema,
    statuses: [202],
    returns: 'EtcdCluster',
  })
  confirm(@Path() path: ObjectName, @QueryOf(writeQuerySchema) query: WriteQuery): Promise<EtcdCluster> {
    return this.inventory.change(path, (manager) => this.clusters.confirm(manager, path), query);
  }
}
