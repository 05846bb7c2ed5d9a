import { Controller, Delete, Get, Patch, Post, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { listQuerySchema, type ListQuery, type Page } from '../../../api/listing.js';
import type { ObjectName } from '../../../api/metadata.js';
import type { Secret } from '../../../api/secret.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { Documented } from '../../../platform/http/api-docs.js';
import {
  booleanQueryParam,
  Path,
  QueryOf,
  writeQuerySchema,
  type WriteQuery,
} from '../../../platform/http/request-input.js';
import { CurrentWrite, ObjectWriter, type WriteRequest } from '../object-writer.js';
import { SecretsService } from './secrets.service.js';

const deleteQuerySchema = writeQuerySchema.extend({
  force: booleanQueryParam.describe('Even if backups are encrypted with its key.'),
});

const WRITE = { query: writeQuerySchema, body: 'SecretManifest', returns: 'Secret' } as const;

@Controller('api/v1/namespaces/:namespace/secrets')
export class SecretsController {
  constructor(
    private readonly secrets: SecretsService,
    private readonly writes: ObjectWriter,
    private readonly inventory: Inventory,
  ) {}

  @Get()
  @Needs('viewer')
  @Documented("List a namespace's secrets, without their values", { query: listQuerySchema, lists: 'Secret' })
  list(@Path() { namespace }: ObjectName, @QueryOf(listQuerySchema) query: ListQuery): Promise<Page<Secret>> {
    return this.secrets.list(namespace, query);
  }

  @Post()
  @Needs('operator')
  @Documented('Create a secret', { ...WRITE, statuses: [201] })
  create(@CurrentWrite() request: WriteRequest, @Res({ passthrough: true }) reply: FastifyReply): Promise<Secret> {
    return this.writes.put(this.secrets, request, reply);
  }

  @Get(':name')
  @Needs('viewer')
  @Documented('Get a secret, without its values', { returns: 'Secret' })
  get(@Path() path: ObjectName): Promise<Secret> {
    return this.secrets.get(path);
  }

  @Put(':name')
  @Needs('operator')
  @Documented('Create or replace a secret', { ...WRITE, statuses: [200, 201] })
  replace(@CurrentWrite() request: WriteRequest, @Res({ passthrough: true }) reply: FastifyReply): Promise<Secret> {
    return this.writes.put(this.secrets, request, reply);
  }

  @Patch(':name')
  @Needs('operator')
  @Documented('Change part of a secret', { ...WRITE, body: 'MergePatch' })
  patch(@CurrentWrite() request: WriteRequest<ObjectName>): Promise<Secret> {
    return this.writes.patch(this.secrets, request);
  }

  @Delete(':name')
  @Needs('operator')
  @Audited('delete', 'Secret')
  @Documented('Delete a secret', { query: deleteQuerySchema, returns: 'Secret' })
  delete(
    @Path() path: ObjectName,
    @QueryOf(deleteQuerySchema) query: WriteQuery & { force: boolean },
  ): Promise<Secret> {
    return this.inventory.change(path, (manager) => this.secrets.delete(manager, path, query.force), query);
  }
}
