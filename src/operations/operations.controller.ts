import { Controller, Get, HttpCode, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Documented } from '../http/api-docs.js';
import { BodyDocument, Path, QueryOf, withLines, writeQuerySchema, type WriteQuery } from '../http/request-input.js';
import type { SourceDocument } from '../resources/documents.js';
import type { Page } from '../resources/listing.js';
import type { ObjectName } from '../resources/metadata.js';
import {
  fleetOperationQuerySchema,
  operationQuerySchema,
  parseOperationRequest,
  type Operation,
  type OperationQuery,
} from '../resources/operation.js';
import { OperationsService } from './operations.service.js';

const OF_CLUSTER = 'namespaces/:namespace/clusters/:name/operations';

@Controller('api/v1')
export class OperationsController {
  constructor(private readonly operations: OperationsService) {}

  @Post(OF_CLUSTER)
  @Documented('Start an operation, or with dryRun show its plan', {
    query: writeQuerySchema,
    body: 'OperationRequest',
    statuses: [202, 200],
    returns: 'Operation',
  })
  async start(
    @Path() path: ObjectName,
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyDocument() body: SourceDocument,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Operation> {
    const operation = await withLines(body, async () =>
      this.operations.start(path, parseOperationRequest(body.value), query),
    );
    reply.status(query.dryRun ? 200 : 202);
    return operation;
  }

  @Get(OF_CLUSTER)
  @Documented("List a cluster's operations, oldest first", { query: operationQuerySchema, lists: 'Operation' })
  list(@Path() path: ObjectName, @QueryOf(operationQuerySchema) query: OperationQuery): Promise<Page<Operation>> {
    return this.operations.list(query, path);
  }

  @Get('operations')
  @Documented("List the fleet's operations, oldest first", { query: fleetOperationQuerySchema, lists: 'Operation' })
  fleet(@QueryOf(fleetOperationQuerySchema) query: OperationQuery): Promise<Page<Operation>> {
    return this.operations.list(query);
  }

  @Get('operations/:id')
  @Documented('Get an operation', { returns: 'Operation' })
  get(@Param('id') id: string): Promise<Operation> {
    return this.operations.get(id);
  }

  @Post('operations/:id/cancel')
  @HttpCode(202)
  @Documented('Stop an operation before its next step', { statuses: [202], returns: 'Operation' })
  cancel(@Param('id') id: string, @QueryOf(z.strictObject({})) _query: object): Promise<Operation> {
    return this.operations.cancel(id);
  }
}
