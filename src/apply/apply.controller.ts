import { Controller, HttpCode, Post } from '@nestjs/common';
import { NeedsSomewhere, Who } from '../auth/access.guard.js';
import type { Caller } from '../auth/caller.js';
import { Documented } from '../http/api-docs.js';
import { BodyBytes, QueryOf, flag, writeQuerySchema } from '../http/request-input.js';
import type { ApplyResult } from '../resources/apply-result.js';
import { readManifests } from '../resources/documents.js';

import { ApplyService, type ApplyOptions } from './apply.service.js';

const applyQuerySchema = writeQuerySchema.extend({
  createOnly: flag.describe('Refuse every document whose object exists already.'),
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
    @Who() caller: Caller,
    @QueryOf(applyQuerySchema) options: ApplyOptions,
    @BodyBytes() body: Uint8Array,
  ): Promise<ApplyResult> {
    return this.service.apply(caller, await readManifests(body), options);
  }
}
