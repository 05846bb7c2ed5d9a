import { Controller, Delete, Get, HttpCode, Patch, Post, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Needs, NeedsSomewhere, Who } from '../auth/access.guard.js';
import { Audited } from '../auth/audit.interceptor.js';
import type { Caller } from '../auth/caller.js';
import { Inventory } from '../database/inventory.js';
import { Documented } from '../http/api-docs.js';
import { ObjectWrites } from '../http/object-writes.js';
import { BodyDocument, Path, QueryOf, writeQuerySchema, type WriteQuery } from '../http/request-input.js';
import type { EtcdCluster } from '../resources/cluster.js';
import type { SourceDocument } from '../resources/documents.js';
import { fleetQuerySchema, type FleetQuery, type Page } from '../resources/listing.js';
import type { ObjectName } from '../resources/metadata.js';
import { ClustersService } from './clusters.service.js';

const MANY = 'namespaces/:namespace/clusters';
const ONE = `${MANY}/:name`;
const WRITE = { query: writeQuerySchema, body: 'EtcdClusterManifest', returns: 'EtcdCluster' } as const;

@Controller('api/v1')
export class ClustersController {
  constructor(
    private readonly clusters: ClustersService,

    private readonly writes: ObjectWrites,
    private readonly inventory: Inventory,
  ) {}

  @Get('clusters')
  @NeedsSomewhere('viewer')
  @Documented('List the fleet', { query: fleetQuerySchema, lists: 'EtcdCluster' })
  fleet(@Who() caller: Caller, @QueryOf(fleetQuerySchema) query: FleetQuery): Promise<Page<EtcdCluster>> {
    return this.clusters.list({ ...query, within: caller.within('viewer') });
  }

  @Get(MANY)
  @Needs('viewer')
  @Documented("List a namespace's clusters", { query: fleetQuerySchema, lists: 'EtcdCluster' })
  list(@Path() { namespace }: ObjectName, @QueryOf(fleetQuerySchema) query: FleetQuery): Promise<Page<EtcdCluster>> {
    return this.clusters.list({ ...query, namespace });
  }

  @Post(MANY)
  @Needs('operator')
  @Documented('Create a cluster', { ...WRITE, statuses: [201] })
  create(
    @Path() path: Pick<ObjectName, 'namespace'>,
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyDocument() body: SourceDocument,
    @Who() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<EtcdCluster> {
    return this.writes.put(this.clusters, { caller, path, query, body }, reply);
  }

  @Get(ONE)
  @Needs('viewer')
  @Documented('Get a cluster', { returns: 'EtcdCluster' })
  get(@Path() path: ObjectName): Promise<EtcdCluster> {
    return this.clusters.get(path);
  }

  @Put(ONE)
  @Needs('operator')
  @Documented('Create or replace a cluster', { ...WRITE, statuses: [200, 201] })
  replace(
    @Path() path: ObjectName,
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyDocument() body: SourceDocument,
    @Who() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<EtcdCluster> {
    return this.writes.put(this.clusters, { caller, path, query, body }, reply);
  }

  @Patch(ONE)
  @Needs('operator')
  @Documented('Change part of a cluster', { ...WRITE, body: 'MergePatch' })
  patch(
    @Path() path: ObjectName,
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyDocument() body: SourceDocument,
    @Who() caller: Caller,
  ): Promise<EtcdCluster> {
    return this.writes.patch(this.clusters, { caller, path, query, body });
  }

  @Delete(ONE)
  @Needs('operator')
  @Audited('delete', 'EtcdCluster')
  @HttpCode(202)
  @Documented('Ask for a cluster to be deleted', { query: writeQuerySchema, statuses: [202], returns: 'EtcdCluster' })
  delete(@Path() path: ObjectName, @QueryOf(writeQuerySchema) query: WriteQuery): Promise<EtcdCluster> {
    return this.inventory.change((manager) => this.clusters.delete(manager, path), query);
  }

  @Post(`${ONE}/confirm`)
  @Needs('operator')
  @Audited('confirm', 'EtcdCluster')
  @HttpCode(202)
  @Documented('Have the hub manage a cluster again that is ahead of its database', {
    query: writeQuerySchema,
    statuses: [202],
    returns: 'EtcdCluster',
  })
  confirm(@Path() path: ObjectName, @QueryOf(writeQuerySchema) query: WriteQuery): Promise<EtcdCluster> {
    return this.inventory.change((manager) => this.clusters.confirm(manager, path), query);
  }
}
