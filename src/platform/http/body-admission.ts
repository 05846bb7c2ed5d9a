import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '../../lib/errors.js';
import { withoutLease } from '../../lib/fence.js';
import { MAX_INPUT_BYTES } from '../../lib/input-limits.js';
import { checkAccess, ruleInConfig } from '../auth/access.guard.js';
import type { Authenticator } from '../auth/authenticator.js';
import { BodyBudget, PARSING_LIMITS, READING_LIMITS } from './body-budget.js';
import { NO_SUCH_ROUTE } from './problem.js';

function onClose({ raw: response }: FastifyReply, release: () => void): void {
  if (response.destroyed) release();
  else response.once('close', release);
}

/** Checks access and reserves memory before a body is read. Nest's guards run too late to protect the hub's memory. */
export function admitBodies(fastify: FastifyInstance, authenticator: Authenticator): void {
  const [reading, parsing] = [new BodyBudget(READING_LIMITS), new BodyBudget(PARSING_LIMITS)];
  const releases = new WeakMap<FastifyRequest, () => void>();

  fastify.addHook('preParsing', async (request, reply) => {
    if (request.method === 'GET' || request.method === 'HEAD') return;
    const caller = await withoutLease(() => authenticator.callerOf(request));
    if (request.is404) throw new Refusal('NotFound', NO_SUCH_ROUTE);
    checkAccess(ruleInConfig(request.routeOptions.config), caller, request.params as { namespace?: string });
    const { 'content-length': length, 'transfer-encoding': chunked } = request.headers;
    const bytes = chunked ? MAX_INPUT_BYTES : Number(length ?? 0);
    await reading.take(caller.tenant, bytes, (release) => onClose(reply, release));
  });

  fastify.addHook('preHandler', async (request, reply) => {
    if (!Buffer.isBuffer(request.body)) return;
    const { tenant } = await authenticator.callerOf(request);
    let isAdmitted = false;
    await parsing.take(tenant, request.body.length, (release) => {
      releases.set(request, release);
      // A handler keeps running after its client has gone, so an admitted body is released only in `onSend`.
      onClose(reply, () => isAdmitted || release());
    });
    isAdmitted = true;
  });

  fastify.addHook('onSend', (request, _reply, _payload, done) => {
    releases.get(request)?.();
    done();
  });
}
