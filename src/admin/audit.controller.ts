import { Controller, Get } from '@nestjs/common';
import { NeedsSomewhere, Who } from '../auth/access.guard.js';
import { AuditLog } from '../auth/audit-log.js';
import type { Caller } from '../auth/caller.js';
import { Documented } from '../http/api-docs.js';
import { QueryOf } from '../http/request-input.js';
import { auditQuerySchema, type AuditEntry, type AuditQuery } from '../resources/access.js';
import type { Page } from '../resources/listing.js';

@Controller('api/v1/audit')
export class AuditController {
  constructor(private readonly audit: AuditLog) {}

  @Get()
  @NeedsSomewhere('admin')
  @Documented('List who changed what and who read keys, oldest first', { query: auditQuerySchema, lists: 'AuditEntry' })
  list(@Who() caller: Caller, @QueryOf(auditQuerySchema) query: AuditQuery): Promise<Page<AuditEntry>> {
    return this.audit.list({ ...query, within: caller.within('admin') });
  }
}
