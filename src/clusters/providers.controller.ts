import { Controller, Get } from '@nestjs/common';
import type { z } from 'zod';
import { NeedsSomewhere } from '../auth/access.guard.js';
import { Documented, type providerSchema } from '../http/api-docs.js';
import { QueryOf } from '../http/request-input.js';
import { resourceName } from '../kube/objects.js';
import { fieldsOf } from '../providers/admission.js';
import { operationsOf } from '../providers/operations.js';
import { ProviderRegistry } from '../providers/provider-registry.js';
import { pageQuerySchema, type Page, type PageQuery } from '../resources/listing.js';

@Controller('api/v1/providers')
export class ProvidersController {
  constructor(private readonly providers: ProviderRegistry) {}

  @Get()
  @NeedsSomewhere('viewer')
  @Documented('List the providers and what each supports', { query: pageQuerySchema, lists: 'Provider' })
  list(@QueryOf(pageQuerySchema) { limit, continue: after = '' }: PageQuery): Page<z.output<typeof providerSchema>> {
    const remaining = this.providers.all().filter(({ type }) => type > after);
    const items = remaining.slice(0, limit).map((provider) => {
      const { type, description, operator, supports, members, restorer } = provider;
      const abilities = { managesMembers: members !== undefined, restores: restorer !== undefined };
      return {
        type,
        description,
        operator: operator && resourceName(operator),
        supports: { ...supports, fields: fieldsOf(provider), ...abilities, operations: operationsOf(provider) },
      };
    });
    return { items, continue: remaining.length > limit ? (items.at(-1)?.type ?? null) : null };
  }
}
