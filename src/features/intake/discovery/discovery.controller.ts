import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import type { Discovery } from '../../../api/discovery.js';
import { dnsLabel } from '../../../api/metadata.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { Path, QueryOf } from '../../../platform/http/request-input.js';
import { ClusterDiscoveryService, type DiscoveryQuery } from './discovery.service.js';

const querySchema = z.strictObject({
  targetNamespace: dnsLabel.optional().describe('Look only in this namespace of the context.'),
  namespace: dnsLabel.optional().describe('The hub namespace for the manifests. By default, that of the etcd.'),
});

@Controller('api/v1/contexts')
export class DiscoveryController {
  constructor(private readonly discovery: ClusterDiscoveryService) {}

  @Get(':name/discovery')
  @Needs('operator')
  @Documented('Find the etcd in a context, with manifests that adopt or import it', {
    query: querySchema,
    returns: 'Discovery',
  })
  discover(@Path() { name }: { name: string }, @QueryOf(querySchema) query: DiscoveryQuery): Promise<Discovery> {
    return this.discovery.discover(name, query);
  }
}
