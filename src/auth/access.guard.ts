import {
  applyDecorators,
  createParamDecorator,
  Injectable,
  SetMetadata,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { RouteConfig } from '@nestjs/platform-fastify';
import { Refusal } from '../support/errors.js';
import { Authenticator, type Knock } from './authenticator.js';
import type { Caller, Need } from './caller.js';

const RULE = 'access rule';

type Rule = 'public' | ((caller: Caller, namespace: string | undefined) => void);

type RuleDecorator = ReturnType<typeof applyDecorators>;

/** The rule is also put in Fastify's own record of the route, to be checked before a body is read. */
function Ruled(rule: Rule): RuleDecorator {
  return applyDecorators(SetMetadata(RULE, rule), RouteConfig({ [RULE]: rule }));
}

/** Only a rule that is on the route's method. */
export function ruleInConfig(config: object): Rule | undefined {
  return (config as { [RULE]?: Rule })[RULE];
}

/** Throws a refusal. A route without a rule is closed to everyone. */
export function checkAccess(rule: Rule | undefined, caller: Caller, params: { namespace?: string }): void {
  if (!rule) throw new Refusal('Forbidden', 'This route does not say who may use it, so nobody may.');
  if (rule !== 'public') rule(caller, params.namespace);
}

/** Opens a route to callers without a token. */
export function Public(): RuleDecorator {
  return Ruled('public');
}

/** Any valid token will do, even one with no role. */
export function NeedsToken(): RuleDecorator {
  return Needs();
}

/** Each must be met in the route's `:namespace`. For a route that has none, in the whole hub. */
export function Needs(...needs: Need[]): RuleDecorator {
  return Ruled((caller, namespace) => {
    for (const need of needs) caller.require(need, namespace);
  });
}

/** For a route that spans namespaces. Its handler must keep the caller to its own. */
export function NeedsSomewhere(need: Need): RuleDecorator {
  return Ruled((caller) => caller.requireSomewhere(need));
}

export const Who = createParamDecorator((_data: unknown, context) => context.switchToHttp().getRequest<Knock>().caller);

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
    checkAccess(rule, await this.authenticator.callerOf(request), request.params);
    return true;
  }
}
