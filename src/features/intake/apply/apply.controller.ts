import { Controller, HttpCode, Post } from '@nestjs/common';
import type { ApplyResult } from '../../../api/apply-result.js';
import { readManifests } from '../../../api/documents.js';
import { CurrentCaller, NeedsSomewhere } from '../../../platform/auth/access.guard.js';
import type { Caller } from '../../../platform/auth/caller.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { BodyBytes, booleanQueryParam, QueryOf, writeQuerySchema } from '../../../platform/http/request-input.js';
import { ApplyService, type ApplyOptions } from './apply.service.js';

const applyQuerySchema = writeQuerySchema.extend({
  createOnly: booleanQueryParam.describe('Refuse every document whose object exists already.'),
});

@Controller('api/v1/apply')
export class ApplyController {
  constructor(private readonly service: ApplyService) {}

  @Post()
  @NeedsSomewhere('operator')
  @HttpCode(200)
  @Documented('Create or replace many objects, all or nothing', {
    query: applyQuerySchema,
    body: 'Manifests',
    returns: 'ApplyResult',
  })
  async apply(
    @CurrentCaller() caller: Caller,
    @QueryOf(applyQuerySchema) options: ApplyOptions,
    @BodyBytes() body: Uint8Array,
  ): Promise<ApplyResult> {
    return this.service.apply(caller, await readManifests(body), options);
  }
}
