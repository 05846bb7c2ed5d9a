import { Controller, Delete, Get, Param, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Needs, NeedsSomewhere, Who } from '../auth/access.guard.js';
import { Audited } from '../auth/audit.interceptor.js';
import type { Caller } from '../auth/caller.js';
import { Documented } from '../http/api-docs.js';
import { BodyDocument, flag, Path, QueryOf } from '../http/request-input.js';
import { contextRequestSchema, type Context, type ContextRemoval } from '../resources/context.js';
import type { SourceDocument } from '../resources/documents.js';
import { listQuerySchema, type ListQuery, type Page } from '../resources/listing.js';
import { dnsLabel } from '../resources/metadata.js';
import { parseWith } from '../resources/validation.js';
import { Refusal } from '../support/errors.js';
import { ContextsService } from './contexts.service.js';

const putQuerySchema = z.strictObject({ createOnly: flag.describe('Refuse if the context exists already.') });

const removeQuerySchema = z.strictObject({
  force: flag.describe('Forget the context and its clusters, without touching them.'),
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
  async list(@Who() caller: Caller, @QueryOf(listQuerySchema) query: ListQuery): Promise<Page<Context>> {
    const page = await this.contexts.list({ ...query, within: caller.within('viewer') });
    return { ...page, items: page.items.map((context) => asSeenBy(caller, context)) };
  }

  @Get(':name')
  @NeedsSomewhere('viewer')
  @Documented('Get a context, without its kubeconfig', { returns: 'Context' })
  async get(@Who() caller: Caller, @Path() { name }: { name: string }): Promise<Context> {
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
