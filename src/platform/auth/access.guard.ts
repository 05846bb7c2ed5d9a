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
import { Refusal } from '../../lib/errors.js';
import { Authenticator, type AuthRequest } from './authenticator.js';
import type { Caller, Need } from './caller.js';

const RULE = 'access rule';

type Rule = 'public' | ((caller: Caller, namespace: string | undefined) => void);

type RuleDecorator = ReturnType<typeof applyDecorators>;

/** The rule is also put in Fastify's own record of the route, to be checked before a body is read. */
function WithRule(rule: Rule): RuleDecorator {
  return applyDecorators(SetMetadata(RULE, rule), RouteConfig({ [RULE]: rule }));
}

/** Reads the rule from Fastify's route config, which has a method's rule but not its controller's. */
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
  return WithRule('public');
}

/**
 * The caller must meet each need in the route's `:namespace`, or in the whole hub if the route has none.
 * With no need, any valid token will do.
 */
export function Needs(...needs: Need[]): RuleDecorator {
  return WithRule((caller, namespace) => {
    for (const need of needs) caller.require(need, namespace);
  });
}

/** For a route that spans namespaces. The handler must limit the caller to the caller's own namespaces. */
export function NeedsSomewhere(need: Need): RuleDecorator {
  return WithRule((caller) => caller.requireSomewhere(need));
}

export const CurrentCaller = createParamDecorator(
  (_data: unknown, context) => context.switchToHttp().getRequest<AuthRequest>().caller,
);

/** Authenticates each request, and enforces its route's `@Needs`, `@NeedsSomewhere` or `@Public`. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const rule = this.reflector.getAllAndOverride<Rule | undefined>(RULE, [context.getHandler(), context.getClass()]);
    if (rule === 'public') return true;
    const request = context.switchToHttp().getRequest<AuthRequest & { params: { namespace?: string } }>();
    checkAccess(rule, await this.authenticator.callerOf(request), request.params);
    return true;
  }
}
