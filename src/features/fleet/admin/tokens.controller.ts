import { Controller, Delete, Get, Post } from '@nestjs/common';
import { tokenRequestSchema, type Identity, type Token } from '../../../api/access.js';
import type { SourceDocument } from '../../../api/documents.js';
import { pageQuerySchema, type Page, type PageQuery } from '../../../api/listing.js';
import { parseWith, withoutNulls } from '../../../api/validation.js';
import { CurrentCaller, Needs, NeedsSomewhere } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import type { AuditedAction } from '../../../platform/auth/audit.store.js';
import type { Caller } from '../../../platform/auth/caller.js';
import { TokensService } from '../../../platform/auth/tokens.service.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { BodyDocument, noQuerySchema, Path, QueryOf, withLineNumbers } from '../../../platform/http/request-input.js';

function auditDetailsOf({ name, role, namespaces, readKeys, expiryTime }: Token): Partial<AuditedAction> {
  const where = namespaces?.join(', ') ?? 'the whole hub';
  return {
    name,
    namespace: namespaces?.length === 1 ? namespaces[0] : undefined,
    detail: `${role}${readKeys ? ' with readKeys' : ''} in ${where}, until ${expiryTime}`,
  };
}

@Controller('api/v1')
export class TokensController {
  constructor(private readonly tokens: TokensService) {}

  @Get('whoami')
  @Needs()
  @Documented('Who the token speaks for, and what it may do', { returns: 'Identity' })
  whoami(@CurrentCaller() { name, grants, details }: Caller): Identity {
    return { name, grants, expiryTime: details.expiresAt?.toISOString() };
  }

  @Get('tokens')
  @NeedsSomewhere('admin')
  @Documented('List the tokens, without their values', { query: pageQuerySchema, lists: 'Token' })
  list(@CurrentCaller() caller: Caller, @QueryOf(pageQuerySchema) query: PageQuery): Promise<Page<Token>> {
    return this.tokens.list(caller, query);
  }

  @Post('tokens')
  @NeedsSomewhere('admin')
  @Audited('create', 'Token', auditDetailsOf)
  @Documented('Make a token', { body: 'TokenRequest', statuses: [201], returns: 'Token' })
  create(
    @CurrentCaller() caller: Caller,
    @QueryOf(noQuerySchema) _query: object,
    @BodyDocument() body: SourceDocument,
  ): Promise<Token> {
    return withLineNumbers(body, () =>
      this.tokens.create(caller, parseWith(tokenRequestSchema, withoutNulls(body.value))),
    );
  }

  @Delete('tokens/:name')
  @NeedsSomewhere('admin')
  @Audited('delete', 'Token', auditDetailsOf)
  @Documented('Revoke a token', { returns: 'Token' })
  revoke(
    @CurrentCaller() caller: Caller,
    @Path() { name }: { name: string },
    @QueryOf(noQuerySchema) _query: object,
  ): Promise<Token> {
    return this.tokens.revoke(caller, name);
  }
}
