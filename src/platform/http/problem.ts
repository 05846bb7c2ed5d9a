import { STATUS_CODES } from 'node:http';
import type { Problem } from '../../api/problem.js';
import type { FieldProblem, RefusalCode } from '../../lib/errors.js';

export const PROBLEM_TYPE = 'application/problem+json';

export const NO_SUCH_ROUTE = 'There is no such route. See /api/docs.';

export const STATUS_BY_REFUSAL: Record<RefusalCode, number> = {
  Malformed: 400,
  Unauthorized: 401,
  Forbidden: 403,
  NotFound: 404,
  AlreadyExists: 409,
  StaleResourceVersion: 409,
  ManagedByResource: 409,
  ManagedBySet: 409,
  BeingDeleted: 409,
  BeingRestored: 409,
  BackupNotUsable: 409,
  MaintenanceNotAllowed: 409,
  OperationInProgress: 409,
  OperationEnded: 409,
  NotSafe: 409,
  NotHeld: 409,
  NotPaused: 409,
  SecretInUse: 409,
  PlacementTaken: 409,
  ContextInUse: 409,
  ContextRepointed: 409,
  TooLarge: 413,
  Invalid: 422,
  TooManyRequests: 429,
  ContextUnreachable: 502,
  EtcdUnreachable: 502,
  EtcdDenied: 502,
  StoreFailed: 502,
  IssuerUnavailable: 503,
};

export function problem(status: number, code: string, detail: string, errors: FieldProblem[] = []): Problem {
  const title = STATUS_CODES[status] ?? 'Error';
  return { type: 'about:blank', title, status, code, detail, errors: errors.length > 0 ? errors : undefined };
}
