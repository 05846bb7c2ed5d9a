import { isObject } from '../../lib/json.js';

/** A call to an API server that failed. Without a status code there was no answer, so the outcome is unknown. */
export class KubeError extends Error {
  constructor(
    message: string,
    readonly statusCode?: number,
    /** From a Kubernetes Status. A proxy's error page has none. */
    readonly reason?: string,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, statusCode: number): error is KubeError {
  return error instanceof KubeError && error.statusCode === statusCode;
}

/** Validation, admission or authorisation turned the request down, and would again. */
export function isRefusal(error: unknown): boolean {
  return [400, 403, 422].some((statusCode) => hasStatus(error, statusCode));
}

export function errorFromReply(action: string, statusCode: number, reply: unknown): KubeError {
  if (!isObject(reply) || reply.kind !== 'Status') return new KubeError(`${action}: HTTP ${statusCode}`, statusCode);
  const message =
    statusCode === 401 ? 'the API server refused the credentials (401 Unauthorized)' : String(reply.message);
  return new KubeError(`${action}: ${message.slice(0, 1000)}`, statusCode, String(reply.reason));
}
