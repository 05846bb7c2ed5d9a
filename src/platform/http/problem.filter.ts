import { Catch, HttpException, Inject, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { randomUUID } from 'node:crypto';
import type { Problem } from '../../api/problem.js';
import { messageOf, Overload, Refusal, STATUS_BY_REFUSAL } from '../../lib/errors.js';
import { withoutLease } from '../../lib/fence.js';
import { MAX_INPUT_BYTES } from '../../lib/input-limits.js';
import type { AuditedRequest } from '../auth/audit.interceptor.js';
import { AuditStore } from '../auth/audit.store.js';
import { LOG, type Log } from '../config/log.js';
import { describeOutage } from '../database/outage.js';
import { NO_SUCH_ROUTE, problem, PROBLEM_TYPE } from './problem.js';

/** The status of an error that Nest or Fastify raised about the request itself. */
function frameworkStatus(error: unknown): number | undefined {
  if (error instanceof HttpException) return error.getStatus();
  const { code, statusCode } = error as { code?: unknown; statusCode?: number };
  return String(code).startsWith('FST_') ? statusCode : undefined;
}

export function sendProblem(reply: FastifyReply, body: Problem): void {
  if (body.status === 401) reply.header('www-authenticate', 'Bearer');
  void reply.status(body.status).type(PROBLEM_TYPE).send(body);
}

/** Turns every failure into a problem document. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(
    private readonly audit: AuditStore,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async catch(error: unknown, host: ArgumentsHost): Promise<void> {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const refusal = error instanceof Refusal ? error : undefined;
    if (refusal instanceof Overload) reply.header('retry-after', refusal.retryAfterSeconds);
    if (refusal?.code === 'Forbidden') await this.auditDenial(host.switchToHttp().getRequest(), refusal);
    sendProblem(reply, this.toProblem(error));
  }

  private async auditDenial(request: AuditedRequest, { code, message }: Refusal): Promise<void> {
    const { caller, isAudited, method, url, params } = request;
    if (!caller || isAudited) return;
    const detail = `${method} ${url.split('?')[0]}: ${message}`;
    const deed = { action: 'request', namespace: params.namespace, detail };
    // A denial can come before the route's handler, which is what runs a request without a lease.
    await withoutLease(() => this.audit.record(caller, deed, code)).catch((err: unknown) =>
      this.log.warn({ err }, 'Cannot audit a denial'),
    );
  }

  private toProblem(error: unknown): Problem {
    if (error instanceof Refusal)
      return problem(STATUS_BY_REFUSAL[error.code], error.code, error.message, error.problems);
    const status = frameworkStatus(error) ?? 500;
    if (status === 404) return problem(status, 'NotFound', NO_SUCH_ROUTE);
    if (status === 413) {
      return problem(status, 'TooLarge', `A request may be ${MAX_INPUT_BYTES / 2 ** 20} MiB. Send it in parts.`);
    }
    if (status < 500) return problem(status, 'Malformed', messageOf(error));
    const outage = describeOutage(error);
    if (outage) return problem(503, 'DatabaseUnavailable', `${outage} Try again.`);
    const id = randomUUID();
    this.log.error({ err: error, id }, 'A request failed');
    return problem(500, 'Internal', `The hub failed. Its log has the cause under the ID ${id}.`);
  }
}
