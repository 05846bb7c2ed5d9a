import { Controller, Get } from '@nestjs/common';
import type { z } from 'zod';
import { Documented, type providerSchema } from '../http/api-docs.js';
import { resourceName } from '../kube/objects.js';
import { ProviderRegistry } from '../providers/provider-registry.js';
import type { Page } from '../resources/listing.js';

@Controller('api/v1/providers')
export class ProvidersController {
  constructor(private readonly providers: ProviderRegistry) {}

  @Get()
  @Documented('List the providers and what each supports', { lists: 'Provider' })
  list(): Page<z.output<typeof providerSchema>> {
    const items = this.providers.all().map(({ type, description, operator, supports, members }) => ({
      type,
      description,
      operator: operator && resourceName(operator),
      supports: { ...supports, managesMembers: members !== undefined },
    }));
    return { items, continue: null };
  }
}
