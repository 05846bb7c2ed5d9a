import { Controller, Delete, Get, HttpCode, Patch, Post, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { Inventory } from '../database/inventory.js';
import { Documented } from '../http/api-docs.js';
import { ObjectWrites, type WritableKind } from '../http/object-writes.js';
import { BodyDocument, flag, Path, QueryOf, writeQuerySchema, type WriteQuery } from '../http/request-input.js';
import type { ClusterSetManifest, EtcdClusterSet } from '../resources/cluster-set.js';
import type { SourceDocument } from '../resources/documents.js';
import { listQuerySchema, type ListQuery, type Page } from '../resources/listing.js';
import { parseClusterSetManifest } from '../resources/manifest.js';
import { API_VERSION, type ObjectName } from '../resources/metadata.js';
import { SetsService } from './sets.service.js';

const MANY = 'namespaces/:namespace/clustersets';
const ONE = `${MANY}/:name`;
const LIST = { query: listQuerySchema, lists: 'EtcdClusterSet' } as const;
const WRITE = { query: writeQuerySchema, body: 'EtcdClusterSetManifest', returns: 'EtcdClusterSet' } as const;

const deleteQuerySchema = writeQuerySchema.extend({
  keepClusters: flag.describe('Delete only the set. Its clusters run on, and can be edited one by one.'),
});

@Controller('api/v1')
export class SetsController {
  private readonly kind: WritableKind<ClusterSetManifest, EtcdClusterSet>;

  constructor(
    private readonly sets: SetsService,
    private readonly writes: ObjectWrites,
    private readonly inventory: Inventory,
  ) {
    this.kind = {
      type: { apiVersion: API_VERSION, kind: 'EtcdClusterSet' },
      parse: parseClusterSetManifest,
      service: sets,
    };
  }

  @Get('clustersets')
  @Documented('List every set', LIST)
  all(@QueryOf(listQuerySchema) query: ListQuery): Promise<Page<EtcdClusterSet>> {
    return this.sets.list(query);
  }

  @Get(MANY)
  @Documented("List a namespace's sets", LIST)
  list(@Path() { namespace }: ObjectName, @QueryOf(listQuerySchema) query: ListQuery): Promise<Page<EtcdClusterSet>> {
    return this.sets.list({ ...query, namespace });
  }

  @Post(MANY)
  @Documented('Create a set', { ...WRITE, statuses: [201] })
  create(
    @Path() path: Pick<ObjectName, 'namespace'>,
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyDocument() body: SourceDocument,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<EtcdClusterSet> {
    return this.writes.put(this.kind, { path, query, body }, reply);
  }

  @Get(ONE)
  @Documented('Get a set, with its rollout', { returns: 'EtcdClusterSet' })
  get(@Path() path: ObjectName): Promise<EtcdClusterSet> {
    return this.sets.get(path);
  }

  @Put(ONE)
  @Documented('Create or replace a set', { ...WRITE, statuses: [200, 201] })
  replace(
    @Path() path: ObjectName,
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyDocument() body: SourceDocument,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<EtcdClusterSet> {
    return this.writes.put(this.kind, { path, query, body }, reply);
  }

  @Patch(ONE)
  @Documented('Change part of a set', { ...WRITE, body: 'MergePatch' })
  patch(
    @Path() path: ObjectName,
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyDocument() body: SourceDocument,
  ): Promise<EtcdClusterSet> {
    return this.writes.patch(this.kind, { path, query, body });
  }

  @Delete(ONE)
  @HttpCode(202)
  @Documented('Ask for a set and its clusters to be deleted', {
    query: deleteQuerySchema,
    statuses: [202],
    returns: 'EtcdClusterSet',
  })
  delete(
    @Path() path: ObjectName,
    @QueryOf(deleteQuerySchema) query: z.output<typeof deleteQuerySchema>,
  ): Promise<EtcdClusterSet> {
    return this.inventory.change((manager) => this.sets.delete(manager, path, query.keepClusters), query);
  }
}
