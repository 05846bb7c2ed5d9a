import {
  createParamDecorator,
  Injectable,
  SetMetadata,
  type CanActivate,
  type CustomDecorator,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Refusal } from '../support/errors.js';
import { Authenticator, type Knock } from './authenticator.js';
import type { Caller, Need } from './caller.js';

const RULE = 'access rule';

type Rule = 'public' | ((caller: Caller, namespace: string | undefined) => void);

/** Opens a route to callers without a token. */
export function Public(): CustomDecorator {
  return SetMetadata<string, Rule>(RULE, 'public');
}

/** Any valid token will do, even one with no role. */
export function NeedsToken(): CustomDecorator {
  return Needs();
}

/** Each must be met in the route's `:namespace`. For a route that has none, in the whole hub. */
export function Needs(...needs: Need[]): CustomDecorator {
  return SetMetadata<string, Rule>(RULE, (caller, namespace) => {
    for (const need of needs) caller.require(need, namespace);
  });
}

/** For a route that spans namespaces. Its handler must keep the caller to its own. */
export function NeedsSomewhere(need: Need): CustomDecorator {
  return SetMetadata<string, Rule>(RULE, (caller) => caller.requireSomewhere(need));
}

export const Who = createParamDecorator((_data: unknown, context) => context.switchToHttp().getRequest<Knock>().caller);

/** A route without a rule is closed to everyone. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const rule = this.reflector.getAllAndOverride<Rule | undefined>(RULE, [context.getHandler(), context.getClass()]);
    if (rule === 'public') return true;
    const request = context.switchToHttp().getRequest<Knock & { params: { namespace?: string } }>();
    const caller = await this.authenticator.callerOf(request);
    if (!rule) throw new Refusal('Forbidden', 'This route does not say who may use it, so nobody may.');
    rule(caller, request.params.namespace);
    return true;
  }
}
