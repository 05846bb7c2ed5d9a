import { setTimeout as sleep } from 'node:timers/promises';

interface WaitOptions {
  timeoutMs?: number;
  intervalMs?: number;
  /** Throws once waiting has become pointless. */
  failEarly?: () => void;
}

/** Polls until `check` is truthy. A check that throws counts as "not yet". */
export async function waitFor(
  what: string,
  check: () => unknown,
  { timeoutMs = 120_000, intervalMs = 200, failEarly }: WaitOptions = {},
): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  let lastFailure = '';
  while (Date.now() < deadline) {
    failEarly?.();
    try {
      if (await check()) return;
    } catch (error) {
      lastFailure = `: ${error instanceof Error ? error.message : String(error)}`;
    }
    await sleep(intervalMs);
  }
  throw new Error(`Gave up after ${timeoutMs / 1000} s waiting for ${what}${lastFailure}`);
}
