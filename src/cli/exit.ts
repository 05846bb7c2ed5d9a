export const EXIT = { ok: 0, failed: 1, usage: 2, notReady: 3, critical: 4, closedPipe: 141 } as const;

export const DIFF_EXIT = { same: 0, differs: 1, trouble: 2 } as const;

/** Ends a command with a message and no stack trace. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.failed,
  ) {
    super(message);
  }
}

export function usageError(message: string): CommandError {
  return new CommandError(message, EXIT.usage);
}
