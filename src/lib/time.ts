import { setTimeout as sleep } from 'node:timers/promises';
import { stalledMs } from './stall-clock.js';

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads `500ms`, `10s`, `1h30m` or `30d`. */
export function parseDurationMs(text: string): number | undefined {
  if (!/^(\d+(\.\d+)?(ms|s|m|h|d))+$/.test(text)) return undefined;
  const parts = [...text.matchAll(/([\d.]+)([a-z]+)/g)];
  return Math.round(parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0));
}

/** For a duration that has already been validated. */
export function durationMs(text: string): number {
  return parseDurationMs(text) ?? 0;
}

/** Doubles with each failure. Half of the delay is jitter, so that many callers do not retry in step. */
export function backoffMs(failures: number, firstMs: number, longestMs: number): number {
  const ceiling = Math.min(longestMs, firstMs * 2 ** Math.max(0, failures - 1));
  return Math.round(ceiling / 2 + (Math.random() * ceiling) / 2);
}

/** Sleeps, and returns early and quietly when aborted. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}

export class DeadlineExceeded extends Error {
  constructor(timeoutMs: number) {
    super(`no answer within ${timeoutMs / 1000}s`);
  }
}

const LONGEST_EXTENSION_MS = 5000;

/** A time limit that several steps share. It costs far less than an AbortSignal, which matters in a poll. */
export class Deadline {
  private readonly startedAt = Date.now();
  private readonly stalledBefore = stalledMs();

  constructor(
    private readonly timeoutMs: number,
    private readonly longestExtensionMs = LONGEST_EXTENSION_MS,
  ) {}

  /** Returns a function that stops watching. Time for which the hub has stalled extends the deadline, up to a limit. */
  onExpiry(listener: (error: DeadlineExceeded) => void): () => void {
    const leftMs = Math.min(this.timeoutMs, Math.max(0, this.startedAt + this.timeoutMs - Date.now()));
    const expire = (givenMs: number): void => {
      const owedMs = Math.min(Math.round(stalledMs() - this.stalledBefore), this.timeoutMs, this.longestExtensionMs);
      if (owedMs > givenMs) timer = setTimeout(expire, owedMs - givenMs, owedMs);
      else listener(new DeadlineExceeded(this.timeoutMs));
    };
    let timer = setTimeout(expire, leftMs, 0);
    return () => clearTimeout(timer);
  }

  /** Stops waiting for `work` at the deadline. The work itself is not cancelled. */
  limit<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => void work.finally(this.onExpiry(reject)).then(resolve, reject));
  }
}

export interface DeadlineOptions {
  /** The error to fail with at the deadline. Such a limit is the user's, so no stall of the hub extends it. */
  timeout?: Error;
  /** Waits for aborted work to end, so that no part of it is still running afterwards. */
  drain?: boolean;
}

/**
 * Runs `work` with a signal that fires at the deadline or with `parent`, and then rejects with that signal's reason.
 * `AbortSignal.any` would do, but on Node 20 it can lose a timeout to the garbage collector.
 */
export async function withDeadline<T>(
  timeoutMs: number,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
  { timeout, drain }: DeadlineOptions = {},
): Promise<T> {
  parent?.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const followParent = (): void => controller.abort(parent?.reason);
  const unwatch = new Deadline(timeoutMs, timeout && 0).onExpiry((error) => controller.abort(timeout ?? error));
  parent?.addEventListener('abort', followParent);
  try {
    return await new Promise<T>((resolve, reject) => {
      if (!drain) signal.addEventListener('abort', () => reject(signal.reason as Error));
      work(signal).then(resolve, reject);
    });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    unwatch();
    parent?.removeEventListener('abort', followParent);
  }
}
