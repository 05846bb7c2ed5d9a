import { Controller, Get, HttpCode, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { SourceDocument } from '../../../api/documents.js';
import { evacuationRequestSchema, type Evacuation } from '../../../api/evacuation.js';
import { parseWith, withoutNulls } from '../../../api/validation.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import { Documented } from '../../../platform/http/api-docs.js';
import {
  BodyDocument,
  noQuerySchema,
  Path,
  QueryOf,
  writeQuerySchema,
  type WriteQuery,
} from '../../../platform/http/request-input.js';
import { EvacuationsService } from './evacuations.service.js';

function describe({ request, message }: Evacuation): { detail: string } {
  return { detail: `to ${request.to}. ${message}` };
}

/** An evacuation reaches the clusters of every tenant, so only an admin may start or see one. */
@Controller('api/v1/contexts/:name/evacuation')
export class EvacuationsController {
  constructor(private readonly evacuations: EvacuationsService) {}

  @Post()
  @Needs('admin')
  @Audited('evacuate', 'Context', describe)
  @Documented("Move or fail over all of a context's clusters, or with dryRun show the plan", {
    query: writeQuerySchema,
    body: 'EvacuationRequest',
    statuses: [202, 200],
    returns: 'Evacuation',
  })
  async start(
    @Path() { name }: { name: string },
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyDocument() body: SourceDocument,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Evacuation> {
    const request = parseWith(evacuationRequestSchema, withoutNulls(body.value));
    const evacuation = await this.evacuations.start(name, request, query);
    reply.status(query.dryRun ? 200 : 202);
    return evacuation;
  }

  @Get()
  @Needs('admin')
  @Documented("Get a context's last evacuation", { returns: 'Evacuation' })
  get(@Path() { name }: { name: string }): Promise<Evacuation> {
    return this.evacuations.get(name);
  }

  @Post('cancel')
  @Needs('admin')
  @Audited('cancel evacuation', 'Context', describe)
  @HttpCode(202)
  @Documented('Begin no further cluster of an evacuation', { statuses: [202], returns: 'Evacuation' })
  cancel(@Path() { name }: { name: string }, @QueryOf(noQuerySchema) _query: object): Promise<Evacuation> {
    return this.evacuations.cancel(name);
  }
}
