import { Controller, Delete, Get, Post } from '@nestjs/common';
import { NeedsSomewhere, NeedsToken, Who } from '../auth/access.guard.js';
import type { Deed } from '../auth/audit-log.js';
import { Audited } from '../auth/audit.interceptor.js';
import type { Caller } from '../auth/caller.js';
import { TokensService } from '../auth/tokens.service.js';
import { Documented } from '../http/api-docs.js';
import { BodyDocument, noQuerySchema, Path, QueryOf, withLines } from '../http/request-input.js';
import { tokenRequestSchema, type Identity, type Token } from '../resources/access.js';
import type { SourceDocument } from '../resources/documents.js';
import { pageQuerySchema, type Page, type PageQuery } from '../resources/listing.js';
import { parseWith, withoutNulls } from '../resources/validation.js';

function auditDetailsOf({ name, role, namespaces, readKeys, expiryTime }: Token): Partial<Deed> {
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
  @NeedsToken()
  @Documented('Who the token speaks for, and what it may do', { returns: 'Identity' })
  whoami(@Who() { name, grants, more }: Caller): Identity {
    return { name, grants, expiryTime: more.expiresAt?.toISOString() };
  }

  @Get('tokens')
  @NeedsSomewhere('admin')
  @Documented('List the tokens, without their values', { query: pageQuerySchema, lists: 'Token' })
  list(@Who() caller: Caller, @QueryOf(pageQuerySchema) query: PageQuery): Promise<Page<Token>> {
    return this.tokens.list(caller, query);
  }

  @Post('tokens')
  @NeedsSomewhere('admin')
  @Audited('create', 'Token', auditDetailsOf)
  @Documented('Make a token', { body: 'TokenRequest', statuses: [201], returns: 'Token' })
  create(
    @Who() caller: Caller,
    @QueryOf(noQuerySchema) _query: object,
    @BodyDocument() body: SourceDocument,
  ): Promise<Token> {
    return withLines(body, () => this.tokens.create(caller, parseWith(tokenRequestSchema, withoutNulls(body.value))));
  }

  @Delete('tokens/:name')
  @NeedsSomewhere('admin')
  @Audited('delete', 'Token', auditDetailsOf)
  @Documented('Revoke a token', { returns: 'Token' })
  revoke(
    @Who() caller: Caller,
    @Path() { name }: { name: string },
    @QueryOf(noQuerySchema) _query: object,
  ): Promise<Token> {
    return this.tokens.revoke(caller, name);
  }
}
