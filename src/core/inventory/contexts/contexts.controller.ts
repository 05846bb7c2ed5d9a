import { Controller, Delete, Get, Param, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { contextRequestSchema, type Context, type ContextRemoval } from '../../../api/context.js';
import type { SourceDocument } from '../../../api/documents.js';
import { listQuerySchema, type ListQuery, type Page } from '../../../api/listing.js';
import { dnsLabel } from '../../../api/metadata.js';
import { parseWith } from '../../../api/validation.js';
import { Refusal } from '../../../lib/errors.js';
import { CurrentCaller, Needs, NeedsSomewhere } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import type { Caller } from '../../../platform/auth/caller.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { BodyDocument, booleanQueryParam, Path, QueryOf } from '../../../platform/http/request-input.js';
import { ContextsService } from './contexts.service.js';

const putQuerySchema = z.strictObject({
  createOnly: booleanQueryParam.describe('Refuse if the context exists already.'),
});

const removeQuerySchema = z.strictObject({
  force: booleanQueryParam.describe('Forget the context and its clusters, without touching them.'),
});

/** A tenant is not told who else may use a context. */
function asSeenBy(caller: Caller, context: Context): Context {
  const allowedNamespaces = context.allowedNamespaces?.filter((namespace) => caller.may('viewer', namespace)) ?? null;
  return { ...context, allowedNamespaces };
}

function describe({ server, allowedNamespaces }: Context): { detail: string } {
  return { detail: `${server}, open to ${allowedNamespaces?.join(', ') ?? 'every namespace'}` };
}

@Controller('api/v1/contexts')
export class ContextsController {
  constructor(private readonly contexts: ContextsService) {}

  @Get()
  @NeedsSomewhere('viewer')
  @Documented('List the contexts', { query: listQuerySchema, lists: 'Context' })
  async list(@CurrentCaller() caller: Caller, @QueryOf(listQuerySchema) query: ListQuery): Promise<Page<Context>> {
    const page = await this.contexts.list({ ...query, within: caller.within('viewer') });
    return { ...page, items: page.items.map((context) => asSeenBy(caller, context)) };
  }

  @Get(':name')
  @NeedsSomewhere('viewer')
  @Documented('Get a context, without its kubeconfig', { returns: 'Context' })
  async get(@CurrentCaller() caller: Caller, @Path() { name }: { name: string }): Promise<Context> {
    const context = asSeenBy(caller, await this.contexts.get(name));
    if (context.allowedNamespaces?.length === 0 && !caller.may('viewer'))
      throw new Refusal('NotFound', `There is no context ${name}.`);
    return context;
  }

  @Put(':name')
  @Needs('admin')
  @Audited('register', 'Context', describe)
  @Documented('Register, relabel or rotate a context', {
    query: putQuerySchema,
    body: 'ContextRequest',
    statuses: [200, 201],
    returns: 'Context',
  })
  async put(
    @Param('name') name: string,
    @QueryOf(putQuerySchema) query: { createOnly: boolean },
    @BodyDocument() body: SourceDocument,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Context> {
    const request = parseWith(contextRequestSchema, body.value);
    const { context, created } = await this.contexts.put(parseWith(dnsLabel, name, ['name']), request, query);
    reply.status(created ? 201 : 200);
    return context;
  }

  @Delete(':name')
  @Needs('admin')
  @Audited('delete', 'Context')
  @Documented('Remove a context', { query: removeQuerySchema, returns: 'ContextRemoval' })
  remove(
    @Path() { name }: { name: string },
    @QueryOf(removeQuerySchema) { force }: { force: boolean },
  ): Promise<ContextRemoval> {
    return this.contexts.remove(name, force);
  }
}
