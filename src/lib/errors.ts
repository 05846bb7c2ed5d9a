/** One thing wrong with an input, and where it is. */
export interface FieldProblem {
  /** Such as `spec.pod.env[0].name`; empty when the whole input is at fault. */
  path: string;
  message: string;
  /** Position among the documents of a request, from 1. */
  document?: number;
  line?: number;
}

/** The codes are stable: clients branch on them. Each has its HTTP status. */
export const STATUS_BY_REFUSAL = {
  Malformed: 400,
  Unauthorized: 401,
  Forbidden: 403,
  NotFound: 404,
  AlreadyExists: 409,
  StaleResourceVersion: 409,
  ManagedByResource: 409,
  ManagedBySet: 409,
  ManagedByPolicy: 409,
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
  UserNotReady: 409,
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

export type RefusalCode = keyof typeof STATUS_BY_REFUSAL;

/** A request that the hub turns down. The message says why, and what to do instead. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly problems: FieldProblem[] = [],
  ) {
    super(message);
  }
}

/** A refusal that tells the client when to try again. */
export class Overload extends Refusal {
  constructor(
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super('TooManyRequests', message);
  }
}

/** Long work cannot succeed, and trying again would not help. `reason` is one CamelCase word. */
export class Failure extends Error {
  constructor(
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}

export function isFailure(error: unknown, reason: string): error is Failure {
  return error instanceof Failure && error.reason === reason;
}

/** The hub cannot start, for a reason that its operator can fix. Shown without a stack trace. */
export class StartupError extends Error {}

const PROBLEMS_IN_SUMMARY = 5;
const PROBLEMS_REPORTED = 100;

/** One problem if `failed`, and otherwise none. */
export function problemIf(failed: unknown, path: string, message: string): FieldProblem[] {
  return failed ? [{ path, message }] : [];
}

export function describeProblem({ document, line, path, message }: FieldProblem): string {
  const place = [document && `document ${document}`, line && `line ${line}`, path].filter(Boolean).join(', ');
  return place ? `${place}: ${message}` : message;
}

export function refuse(code: RefusalCode, problems: FieldProblem[]): Refusal {
  const summary = problems.slice(0, PROBLEMS_IN_SUMMARY).map(describeProblem);
  if (problems.length > summary.length) summary.push(`And ${problems.length - summary.length} more.`);
  return new Refusal(code, summary.join(' '), problems.slice(0, PROBLEMS_REPORTED));
}

/** A refusal, with its problems at the paths that the user wrote. Any other error is returned as it is. */
export function withPaths(error: unknown, pathFor: (path: string) => string): unknown {
  if (!(error instanceof Refusal) || error.problems.length === 0) return error;
  const problems = error.problems.map((problem) => ({ ...problem, path: pathFor(problem.path) }));
  return refuse(error.code, problems);
}

export function messageOf(error: unknown): string {
  // Dialling a name with several addresses fails with an AggregateError that has no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** Whether a file system has nothing at the path. */
export function isAbsence(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}

export function ignoreAbsence(error: unknown): undefined {
  if (isAbsence(error)) return undefined;
  throw error;
}

/** The refusal of one field. */
export function invalid(path: string, message: string): Refusal {
  return refuse('Invalid', [{ path, message }]);
}
