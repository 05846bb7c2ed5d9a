import { Controller, Get, HttpCode, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { SourceDocument } from '../../api/documents.js';
import type { Page } from '../../api/listing.js';
import type { ObjectName } from '../../api/metadata.js';
import {
  fleetOperationQuerySchema,
  operationQuerySchema,
  parseOperationRequest,
  type Operation,
  type OperationQuery,
} from '../../api/operation.js';
import { CurrentCaller, Needs, NeedsSomewhere } from '../../platform/auth/access.guard.js';
import { Audited } from '../../platform/auth/audit.interceptor.js';
import { AuditStore, SUCCEEDED, type AuditedAction } from '../../platform/auth/audit.store.js';
import type { Caller } from '../../platform/auth/caller.js';
import { Documented } from '../../platform/http/api-docs.js';
import {
  BodyDocument,
  noQuerySchema,
  Path,
  QueryOf,
  withLineNumbers,
  writeQuerySchema,
  type WriteQuery,
} from '../../platform/http/request-input.js';
import { ReachGuard } from '../inventory/reach-guard.js';
import { OperationsService } from './operations.service.js';

const OF_CLUSTER = 'namespaces/:namespace/clusters/:name/operations';

function describe({ namespace, cluster: name, type, id, request }: Operation): Partial<AuditedAction> {
  // The audit log gets only the names of a spec's fields, since `pod.env` may hold a secret.
  const spec = 'spec' in request && request.spec ? Object.keys(request.spec) : undefined;
  return { namespace, name, detail: `${type} ${id} ${JSON.stringify({ ...request, type: undefined, spec })}` };
}

@Controller('api/v1')
export class OperationsController {
  constructor(
    private readonly operations: OperationsService,
    private readonly reach: ReachGuard,
    private readonly audit: AuditStore,
  ) {}

  @Post(OF_CLUSTER)
  @Needs('operator')
  @Audited('start operation', 'EtcdCluster', describe)
  @Documented('Start an operation, or with dryRun show its plan', {
    query: writeQuerySchema,
    body: 'OperationRequest',
    statuses: [202, 200],
    returns: 'Operation',
  })
  async start(
    @CurrentCaller() caller: Caller,
    @Path() path: ObjectName,
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyDocument() body: SourceDocument,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Operation> {
    const operation = await withLineNumbers(body, async () => {
      const request = parseOperationRequest(body.value);
      const start = (): Promise<Operation> =>
        this.operations.start(path, request, {
          ...query,
          authorize: (fields) => this.reach.checkRequest(caller, fields),
        });
      if (request.type !== 'RestoreKeys') return start();
      // Its plan tells which keys there were, so even a dry run is a read of keys.
      caller.require('keys', path.namespace);
      const read = {
        action: 'read keys',
        kind: 'EtcdCluster',
        ...path,
        detail: `dry run of ${JSON.stringify(request)}`,
      };
      if (query.dryRun) await this.audit.record(caller, read, SUCCEEDED);
      return start();
    });
    reply.status(query.dryRun ? 200 : 202);
    return operation;
  }

  @Get(OF_CLUSTER)
  @Needs('viewer')
  @Documented("List a cluster's operations, oldest first", { query: operationQuerySchema, lists: 'Operation' })
  list(@Path() path: ObjectName, @QueryOf(operationQuerySchema) query: OperationQuery): Promise<Page<Operation>> {
    return this.operations.list(query, path);
  }

  @Get('operations')
  @NeedsSomewhere('viewer')
  @Documented("List the fleet's operations, oldest first", { query: fleetOperationQuerySchema, lists: 'Operation' })
  fleet(
    @CurrentCaller() caller: Caller,
    @QueryOf(fleetOperationQuerySchema) query: OperationQuery,
  ): Promise<Page<Operation>> {
    return this.operations.list({ ...query, within: caller.within('viewer') });
  }

  @Get('operations/:id')
  @NeedsSomewhere('viewer')
  @Documented('Get an operation', { returns: 'Operation' })
  get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Operation> {
    return this.operations.get(id, { within: caller.within('viewer') });
  }

  @Post('operations/:id/cancel')
  @NeedsSomewhere('operator')
  @Audited('cancel operation', 'EtcdCluster', describe)
  @HttpCode(202)
  @Documented('Stop an operation before its next step', { statuses: [202], returns: 'Operation' })
  async cancel(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @QueryOf(noQuerySchema) _query: object,
  ): Promise<Operation> {
    caller.require('operator', (await this.get(caller, id)).namespace);
    return this.operations.cancel(id);
  }

  @Post('operations/:id/resume')
  @NeedsSomewhere('operator')
  @Audited('resume operation', 'EtcdCluster', describe)
  @HttpCode(202)
  @Documented('Let an operation go past its pause', { statuses: [202], returns: 'Operation' })
  async resume(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @QueryOf(noQuerySchema) _query: object,
  ): Promise<Operation> {
    caller.require('operator', (await this.get(caller, id)).namespace);
    return this.operations.resume(id);
  }
}
