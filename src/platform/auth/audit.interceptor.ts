import {
  Injectable,
  SetMetadata,
  type CallHandler,
  type CustomDecorator,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { from, lastValueFrom, type Observable } from 'rxjs';
import { Refusal } from '../../lib/errors.js';
import { AuditStore, SUCCEEDED, type AuditedAction } from './audit.store.js';
import type { AuthRequest } from './authenticator.js';
import type { Caller } from './caller.js';

const AUDITED = 'audited';

export interface AuditedRequest extends AuthRequest {
  method: string;
  url: string;
  params: { namespace?: string; name?: string };
  query: Record<string, unknown>;
  /** The request already has an audit entry. */
  isAudited?: true;
}

interface Auditing<Reply = unknown> {
  action: string;
  kind: string;
  /** Reads the fields of the audit entry that only the reply has. */
  learn?: (reply: Reply) => Partial<AuditedAction>;
}

/** For a route that changes something, or gives out keys. Routes that write manifests use `recordWrites`. */
export function Audited<Reply>(action: string, kind: string, learn?: Auditing<Reply>['learn']): CustomDecorator {
  return SetMetadata<string, Auditing<Reply>>(AUDITED, { action, kind, learn });
}

/** Makes the entry first, so that nothing happens unrecorded, and adds the outcome afterwards. */
@Injectable()
export class AuditInterceptor implements NestInterceptor {
  constructor(
    private readonly audit: AuditStore,
    private readonly reflector: Reflector,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const auditing = this.reflector.get<Auditing | undefined>(AUDITED, context.getHandler());
    const request = context.switchToHttp().getRequest<AuditedRequest>();
    const isDryRun = request.method !== 'GET' && request.method !== 'HEAD' && request.query.dryRun === 'true';
    return auditing && request.caller && !isDryRun
      ? from(this.run(auditing, request, request.caller, next))
      : next.handle();
  }

  private async run(auditing: Auditing, request: AuditedRequest, caller: Caller, next: CallHandler): Promise<unknown> {
    const { action, kind } = auditing;
    const { namespace, name } = request.params;
    const detail = Object.entries(request.query)
      .map(([field, value]) => `${field}=${String(value)}`)
      .join(' ');
    const id = await this.audit.record(caller, { action, kind, namespace, name, detail }, 'Unknown');
    request.isAudited = true;
    // A request that succeeded is reported so, even if its outcome cannot be stored.
    const conclude = (outcome: string, learnt?: Partial<AuditedAction>): Promise<void> =>
      this.audit.conclude(id, outcome, learnt).catch(() => undefined);
    try {
      const reply: unknown = await lastValueFrom(next.handle(), { defaultValue: undefined });
      await conclude(SUCCEEDED, auditing.learn?.(reply));
      return reply;
    } catch (error) {
      if (error instanceof Refusal) await conclude(error.code);
      throw error;
    }
  }
}
