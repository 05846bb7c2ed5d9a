import { Controller, HttpCode, Post } from '@nestjs/common';
import { contextCheckRequestSchema, type ContextCheck } from '../../../api/context-check.js';
import type { SourceDocument } from '../../../api/documents.js';
import { parseWith, withoutNulls } from '../../../api/validation.js';
import { ContextsService } from '../../../core/inventory/contexts/contexts.service.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { BodyDocument, Path } from '../../../platform/http/request-input.js';
import { ContextChecker } from './context-checker.js';

@Controller('api/v1/contexts/:name/check')
export class ContextChecksController {
  constructor(
    private readonly contexts: ContextsService,
    private readonly checker: ContextChecker,
  ) {}

  @Post()
  @HttpCode(200)
  @Needs('admin')
  @Audited('check', 'Context')
  @Documented('Try what the hub will need in a context, with a trial pod', {
    body: 'ContextCheckRequest',
    returns: 'ContextCheck',
  })
  async check(@Path() { name }: { name: string }, @BodyDocument() body: SourceDocument): Promise<ContextCheck> {
    const request = parseWith(contextCheckRequestSchema, withoutNulls(body.value));
    await this.contexts.get(name);
    return { name, checks: await this.checker.check(name, request) };
  }
}
