import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { z } from 'zod';
import { dnsLabel, type ObjectName } from '../../../api/metadata.js';
import { objectRoutePath } from '../../../core/inventory/object-routes.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { Path, QueryOf } from '../../../platform/http/request-input.js';
import { FleetMetricsRenderer } from './fleet-metrics-renderer.js';
import { MemberRelay, type TargetGroup } from './member-relay.js';

const targetQuerySchema = z.strictObject({ namespace: dnsLabel.optional(), context: dnsLabel.optional() });

async function sendMetrics(reply: FastifyReply, text: string | Buffer): Promise<void> {
  const acceptsGzip = /\bgzip\b/.test(String(reply.request.headers['accept-encoding']));
  const body = acceptsGzip ? await promisify(gzip)(text, { level: 1 }) : text;
  // A member's metrics are untrusted text, so no browser may sniff them as HTML.
  void reply
    .type('text/plain; version=0.0.4; charset=utf-8')
    .header('x-content-type-options', 'nosniff')
    .header('vary', 'accept-encoding');
  if (acceptsGzip) void reply.header('content-encoding', 'gzip');
  await reply.send(body);
}

@Needs('metrics')
@Controller()
export class MetricsController {
  constructor(
    private readonly fleet: FleetMetricsRenderer,
    private readonly relay: MemberRelay,
  ) {}

  @Get('metrics')
  @ApiProduces('text/plain')
  @Documented("The fleet's and the hub's metrics, for Prometheus", {})
  async metrics(@Res() reply: FastifyReply): Promise<void> {
    await sendMetrics(reply, await this.fleet.render());
  }

  @Get('api/v1/prometheus/targets')
  @Documented("Every member, for Prometheus' HTTP service discovery", { query: targetQuerySchema })
  targets(
    @QueryOf(targetQuerySchema) query: z.output<typeof targetQuerySchema>,
    @Req() request: FastifyRequest,
  ): Promise<TargetGroup[]> {
    return this.relay.targets(request.host, query);
  }

  @Get(`api/v1/${objectRoutePath('EtcdCluster')}/members/:member/metrics`)
  @ApiProduces('text/plain')
  @Documented("Relay a member's own metrics", {})
  async ofMember(@Path() path: ObjectName, @Param('member') member: string, @Res() reply: FastifyReply): Promise<void> {
    await sendMetrics(reply, await this.relay.metricsOf(path, member));
  }
}
