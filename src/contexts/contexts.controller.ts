import { Controller, Delete, Get, Param, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Documented } from '../http/api-docs.js';
import { BodyDocument, flag, Path, QueryOf } from '../http/request-input.js';
import { contextRequestSchema, type Context, type ContextRemoval } from '../resources/context.js';
import type { SourceDocument } from '../resources/documents.js';
import { listQuerySchema, type ListQuery, type Page } from '../resources/listing.js';
import { dnsLabel } from '../resources/metadata.js';
import { parseWith } from '../resources/validation.js';
import { ContextsService } from './contexts.service.js';

const noQuerySchema = z.strictObject({});
const removeQuerySchema = z.strictObject({
  force: flag.describe('Forget the context and its clusters, without touching them.'),
});

@Controller('api/v1/contexts')
export class ContextsController {
  constructor(private readonly contexts: ContextsService) {}

  @Get()
  @Documented('List the contexts', { query: listQuerySchema, lists: 'Context' })
  list(@QueryOf(listQuerySchema) query: ListQuery): Promise<Page<Context>> {
    return this.contexts.list(query);
  }

  @Get(':name')
  @Documented('Get a context, without its kubeconfig', { returns: 'Context' })
  get(@Path() { name }: { name: string }): Promise<Context> {
    return this.contexts.get(name);
  }

  @Put(':name')
  @Documented('Register, relabel or rotate a context', {
    body: 'ContextRequest',
    statuses: [200, 201],
    returns: 'Context',
  })
  async put(
    @Param('name') name: string,
    @QueryOf(noQuerySchema) _query: object,
    @BodyDocument() body: SourceDocument,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Context> {
    const request = parseWith(contextRequestSchema, body.value);
    const { context, created } = await this.contexts.put(parseWith(dnsLabel, name, ['name']), request);
    reply.status(created ? 201 : 200);
    return context;
  }

  @Delete(':name')
  @Documented('Remove a context', { query: removeQuerySchema, returns: 'ContextRemoval' })
  remove(
    @Path() { name }: { name: string },
    @QueryOf(removeQuerySchema) { force }: { force: boolean },
  ): Promise<ContextRemoval> {
    return this.contexts.remove(name, force);
  }
}
