import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { ObjectName } from '../../../api/metadata.js';
import { connectQuerySchema, type ConnectQuery } from '../../../api/user.js';
import { objectRoutePath } from '../../../core/inventory/object-routes.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { Path, QueryOf } from '../../../platform/http/request-input.js';
import { acceptWebSocket, requireUpgrade } from '../../../platform/http/web-sockets.js';
import { Tunnels } from './tunnels.js';

@Controller('api/v1')
export class ConnectController {
  constructor(private readonly tunnels: Tunnels) {}

  @Get(`${objectRoutePath('EtcdCluster')}/connect`)
  @Needs('keys')
  @Audited('connect', 'EtcdCluster')
  @Documented("Open a WebSocket that carries one connection of etcd's gRPC API, without TLS or a login", {
    query: connectQuerySchema,
    statuses: [101],
  })
  connect(
    @Path() cluster: ObjectName,
    @QueryOf(connectQuerySchema) { user }: ConnectQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    requireUpgrade(reply);
    const credentials = { ip: reply.request.ip, headers: reply.request.headers };
    return this.tunnels.connect({ cluster, user, credentials, accept: () => acceptWebSocket(reply) });
  }
}
