import {
  Inject,
  Injectable,
  SetMetadata,
  type CanActivate,
  type CustomDecorator,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { createHash, timingSafeEqual } from 'node:crypto';
import { SETTINGS, type Settings } from '../config/settings.js';
import { Refusal } from '../support/errors.js';

const PUBLIC = 'public';
const FOR_SCRAPERS = 'for scrapers';

/** Opens a route to callers without a token. Routes are closed by default. */
export function Public(): CustomDecorator {
  return SetMetadata(PUBLIC, true);
}

/** Opens a route to the metrics token too. */
export function ForScrapers(): CustomDecorator {
  return SetMetadata(FOR_SCRAPERS, true);
}

/** Digests have one length, so comparing them reveals nothing of the token's. */
function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

@Injectable()
export class TokenGuard implements CanActivate {
  private readonly expected: Buffer;
  private readonly ofScrapers?: Buffer;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly reflector: Reflector,
  ) {
    this.expected = digest(settings.adminToken);
    if (settings.metricsToken) this.ofScrapers = digest(settings.metricsToken);
  }

  canActivate(context: ExecutionContext): boolean {
    const isMarked = (mark: string): boolean =>
      this.reflector.getAllAndOverride<boolean>(mark, [context.getHandler(), context.getClass()]);
    if (isMarked(PUBLIC)) return true;
    const { headers } = context.switchToHttp().getRequest<{ headers: { authorization?: string } }>();
    const token = /^Bearer +(\S+) *$/i.exec(headers.authorization ?? '')?.[1];
    if (!token) throw new Refusal('Unauthorized', 'Send a token, as "Authorization: Bearer TOKEN".');
    const accepted = [this.expected, isMarked(FOR_SCRAPERS) ? this.ofScrapers : undefined];
    if (!accepted.some((one) => one && timingSafeEqual(digest(token), one)))
      throw new Refusal('Unauthorized', 'The token is not valid.');
    return true;
  }
}
