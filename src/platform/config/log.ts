import type { LoggerService } from '@nestjs/common';
import { pino, type Logger } from 'pino';
import { messageOf } from '../../lib/errors.js';

export type Log = Logger;
export const LOG = Symbol('Log');

/** A failed query carries its parameters, and a failed request its headers. Neither may reach the log. */
function serializeError(error: unknown): object {
  return { message: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
}

export function createLog(level: string): Log {
  return pino({
    level,
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    serializers: { err: serializeError },
  });
}

/** Nest's start-up chatter is for debugging. */
export function nestLogger(log: Log): LoggerService {
  return {
    log: (message: unknown) => log.debug(messageOf(message)),
    warn: (message: unknown) => log.warn(messageOf(message)),
    error: (message: unknown) => log.error(messageOf(message)),
  };
}
