import { STATUS_CODES } from 'node:http';
import type { Problem } from '../../api/problem.js';
import type { FieldProblem } from '../../lib/errors.js';

export const PROBLEM_TYPE = 'application/problem+json';

export const NO_SUCH_ROUTE = 'There is no such route. See /api/docs.';

export function problem(status: number, code: string, detail: string, errors: FieldProblem[] = []): Problem {
  const title = STATUS_CODES[status] ?? 'Error';
  return { type: 'about:blank', title, status, code, detail, errors: errors.length > 0 ? errors : undefined };
}
