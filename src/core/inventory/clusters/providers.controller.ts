import { Controller, Get } from '@nestjs/common';
import { pageQuerySchema, type Page, type PageQuery } from '../../../api/listing.js';
import { jsonSchemaOfOptions, type ProviderInfo } from '../../../api/provider.js';
import { resourceName } from '../../../clients/kube/objects.js';
import { NeedsSomewhere } from '../../../platform/auth/access.guard.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { QueryOf } from '../../../platform/http/request-input.js';
import { ProviderRegistry } from '../../contract/provider-registry.js';
import { operationsOf } from '../../operations/offered-operations.js';
import { supportedFieldsOf } from './admission.js';

@Controller('api/v1/providers')
export class ProvidersController {
  constructor(private readonly providers: ProviderRegistry) {}

  @Get()
  @NeedsSomewhere('viewer')
  @Documented('List the providers and what each supports', { query: pageQuerySchema, lists: 'Provider' })
  list(@QueryOf(pageQuerySchema) { limit, continue: after = '' }: PageQuery): Page<ProviderInfo> {
    const remaining = this.providers.all().filter(({ type }) => type > after);
    const items = remaining.slice(0, limit).map((provider) => {
      const { type, description, operator, supports, restorer, options } = provider;
      const abilities = { managesMembers: supports.managesMembers === true, restores: restorer !== undefined };
      return {
        type,
        description,
        operator: operator && resourceName(operator),
        options: options && jsonSchemaOfOptions(options),
        rules: this.providers.rules.get(type) ?? {},
        supports: {
          ...supports,
          fields: supportedFieldsOf(provider),
          ...abilities,
          operations: operationsOf(provider),
        },
      };
    });
    return { items, continue: remaining.length > limit ? (items.at(-1)?.type ?? null) : null };
  }
}
