import { Controller, Get, HttpCode, Post } from '@nestjs/common';
import { unconfirmedFilterSchema, type UnconfirmedFilter, type UnconfirmedList } from '../../../api/unconfirmed.js';
import { UnconfirmedStore } from '../../../core/inventory/unconfirmed.store.js';
import { listOf } from '../../../lib/words.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import type { AuditedAction } from '../../../platform/auth/audit.store.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { QueryOf } from '../../../platform/http/request-input.js';

function auditDetailsOf({ items }: UnconfirmedList): Partial<AuditedAction> {
  const names = items.map(({ kind, namespace, name }) => `${kind} ${namespace ? `${namespace}/` : ''}${name}`);
  return { detail: listOf(names, 50) };
}

/** Lists and confirms the tokens, deletion policies and retentions that a loaded database dump brought back. */
@Controller('api/v1/unconfirmed')
export class UnconfirmedController {
  constructor(private readonly unconfirmed: UnconfirmedStore) {}

  @Get()
  @Needs('admin')
  @Documented('List what waits for a confirmation since the database was loaded from a dump', {
    query: unconfirmedFilterSchema,
    returns: 'UnconfirmedList',
  })
  async list(@QueryOf(unconfirmedFilterSchema) filter: UnconfirmedFilter): Promise<UnconfirmedList> {
    return { items: await this.unconfirmed.list(filter) };
  }

  @Post('confirm')
  @Needs('admin')
  @Audited('confirm', 'Dump', auditDetailsOf)
  @HttpCode(200)
  @Documented('Say that what matches still holds', { query: unconfirmedFilterSchema, returns: 'UnconfirmedList' })
  async confirm(@QueryOf(unconfirmedFilterSchema) filter: UnconfirmedFilter): Promise<UnconfirmedList> {
    return { items: await this.unconfirmed.confirm(filter) };
  }
}
