import { Controller, Get, Header, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import {
  changeQuerySchema,
  deletionQuerySchema,
  type ChangePage,
  type ChangeQuery,
  type DeletionList,
  type DeletionQuery,
} from '../../api/changes.js';
import { keyQuerySchema, type KeyPage, type KeyQuery } from '../../api/keys.js';
import type { ObjectName } from '../../api/metadata.js';
import { objectRoutePath } from '../../core/inventory/object-routes.js';
import { Needs } from '../../platform/auth/access.guard.js';
import { Audited } from '../../platform/auth/audit.interceptor.js';
import { Documented } from '../../platform/http/api-docs.js';
import { disconnectOf, Path, QueryOf } from '../../platform/http/request-input.js';
import { ChangesService } from './history/changes.service.js';
import { KeysService } from './keys.service.js';

const CLUSTER = objectRoutePath('EtcdCluster');

@Controller('api/v1')
export class KeysController {
  constructor(
    private readonly keys: KeysService,
    private readonly history: ChangesService,
  ) {}

  @Get(`${CLUSTER}/keys`)
  @Needs('keys')
  @Audited('read keys', 'EtcdCluster')
  @Header('cache-control', 'no-store')
  @Documented(
    "List one level of a cluster's keys, or with key give one and its value: now, or at a time or a revision",
    { query: keyQuerySchema, returns: 'KeyPage' },
  )
  read(
    @Path() path: ObjectName,
    @QueryOf(keyQuerySchema) query: KeyQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<KeyPage> {
    return this.keys.read(path, query, disconnectOf(reply));
  }

  @Get(`${CLUSTER}/changes`)
  @Needs('keys')
  @Audited('read changes', 'EtcdCluster')
  @Header('cache-control', 'no-store')
  @Documented("List the puts and deletes of a cluster's keys, oldest first", {
    query: changeQuerySchema,
    returns: 'ChangePage',
  })
  changes(
    @Path() path: ObjectName,
    @QueryOf(changeQuerySchema) query: ChangeQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ChangePage> {
    return this.history.list(path, query, disconnectOf(reply));
  }

  @Get(`${CLUSTER}/deletions`)
  @Needs('keys')
  @Audited('read changes', 'EtcdCluster')
  @Header('cache-control', 'no-store')
  @Documented('Find the largest runs of deletions', { query: deletionQuerySchema, returns: 'DeletionList' })
  deletions(
    @Path() path: ObjectName,
    @QueryOf(deletionQuerySchema) query: DeletionQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<DeletionList> {
    return this.history.deletions(path, query, disconnectOf(reply));
  }
}
