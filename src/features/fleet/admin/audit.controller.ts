import { Controller, Get } from '@nestjs/common';
import { auditQuerySchema, type AuditEntry, type AuditQuery } from '../../../api/access.js';
import type { Page } from '../../../api/listing.js';
import { CurrentCaller, NeedsSomewhere } from '../../../platform/auth/access.guard.js';
import { AuditStore } from '../../../platform/auth/audit.store.js';
import type { Caller } from '../../../platform/auth/caller.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { QueryOf } from '../../../platform/http/request-input.js';

@Controller('api/v1/audit')
export class AuditController {
  constructor(private readonly audit: AuditStore) {}

  @Get()
  @NeedsSomewhere('admin')
  @Documented('List who changed what and who read keys, oldest first', { query: auditQuerySchema, lists: 'AuditEntry' })
  list(@CurrentCaller() caller: Caller, @QueryOf(auditQuerySchema) query: AuditQuery): Promise<Page<AuditEntry>> {
    return this.audit.list({ ...query, within: caller.within('admin') });
  }
}
