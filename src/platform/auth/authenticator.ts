import { Inject, Injectable } from '@nestjs/common';
import { timingSafeEqual } from 'node:crypto';
import { Refusal } from '../../lib/errors.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { Caller } from './caller.js';
import { LoginLimiter } from './login-limiter.js';
import { OidcVerifier } from './oidc.js';
import { digestOf, grantOf, TOKEN_PREFIX, TokensService } from './tokens.service.js';

/** The parts of an HTTP request that authentication needs. */
export interface AuthRequest {
  ip: string;
  headers: { authorization?: string };
  /** Set once the request is authenticated. */
  caller?: Caller;
}

/** Finds out who sent a request. */
@Injectable()
export class Authenticator {
  private readonly limit = new LoginLimiter();
  private readonly adminDigest: Buffer;
  private readonly scraperDigest?: Buffer;
  private readonly oidc?: OidcVerifier;

  constructor(
    private readonly tokens: TokensService,
    @Inject(SETTINGS) settings: Settings,
  ) {
    const { adminToken, metricsToken, oidcIssuer, oidcAudience } = settings;
    this.adminDigest = digestOf(adminToken);
    if (metricsToken) this.scraperDigest = digestOf(metricsToken);
    if (oidcIssuer && oidcAudience) this.oidc = new OidcVerifier({ ...settings, oidcIssuer, oidcAudience });
  }

  /** Authenticates a request once, and keeps the result on it. Throws a refusal. */
  async callerOf(request: AuthRequest): Promise<Caller> {
    return (request.caller ??= await this.authenticate(request));
  }

  /** Checks the token on every call, as a stream needs, which may outlive its token. */
  async authenticate({ ip: address = '', headers }: Pick<AuthRequest, 'headers'> & { ip?: string }): Promise<Caller> {
    const token = /^Bearer +(\S+) *$/i.exec(headers.authorization ?? '')?.[1];
    if (!token) throw new Refusal('Unauthorized', 'Send a token, as "Authorization: Bearer TOKEN".');
    const digest = digestOf(token);
    const tokenId = digest.toString('base64');
    this.limit.check(address, tokenId);
    // The look-ups of a burst overlap, so the limit is checked again before each result is told.
    const caller = await this.identify(token, digest, address).catch((error: unknown) => {
      this.limit.check(address, tokenId);
      if (error instanceof Refusal && error.code === 'Unauthorized') this.limit.noteFailure(address, tokenId);
      throw error;
    });
    this.limit.check(address, tokenId);
    this.limit.noteSuccess(address, tokenId);
    return caller;
  }

  private async identify(token: string, digest: Buffer, address: string): Promise<Caller> {
    // All digests have the same length, so comparing them does not reveal the token's length.
    if (timingSafeEqual(digest, this.adminDigest))
      return new Caller('admin-token', [{ role: 'admin', readKeys: true }], { address });
    if (this.scraperDigest && timingSafeEqual(digest, this.scraperDigest))
      return new Caller('metrics-token', [], { address, isScraper: true });
    if (token.startsWith(TOKEN_PREFIX)) {
      const record = await this.tokens.use(digest);
      return new Caller(`token:${record.name}`, [grantOf(record)], { address, expiresAt: record.expiresAt });
    }
    if (!this.oidc || token.split('.').length !== 3) throw new Refusal('Unauthorized', 'The token is not valid.');
    const { user, grants, ...details } = await this.oidc.verify(token);
    return new Caller(`oidc:${user}`, grants, { address, ...details });
  }
}
