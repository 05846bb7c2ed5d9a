import { Controller, HttpCode, Post } from '@nestjs/common';
import type { EtcdCluster } from '../../../api/cluster.js';
import { fleetQuerySchema } from '../../../api/listing.js';
import type { ObjectName } from '../../../api/metadata.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { Path, QueryOf, writeQuerySchema, type WriteQuery } from '../../../platform/http/request-input.js';
import { objectRoutePath, objectRoutes } from '../object-routes.js';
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

  @Post(`${objectRoutePath('EtcdCluster')}/confirm`)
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
