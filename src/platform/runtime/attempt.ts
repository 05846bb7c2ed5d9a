import type { WorkProgress } from '../../api/backup.js';
import { pause, withDeadline } from '../../lib/time.js';

/** What long-running work is given: an abort signal, and a way to report progress. */
export interface Attempt {
  /** Fires at the deadline, when the work is called off, and when the hub stops. */
  signal: AbortSignal;
  report: (stage: string, doneBytes?: number, totalBytes?: number) => void;
}

export interface AttemptOptions {
  leaseSignal: AbortSignal;
  timeoutMs: number;
  /** What the attempt fails with at its deadline. */
  timeout: Error;
  saveProgress(progress: WorkProgress): Promise<unknown>;
  onProgress?: () => void;
  isCalledOff(): Promise<boolean>;
}

/** An attempt fails with this error once `isCalledOff` returns true. */
export class CalledOff extends Error {}

const HEARTBEAT_MS = 250;

/** Awaits `work` to its end even after its signal aborts, so that no part of it is still running afterwards. */
export async function attempt<T>(options: AttemptOptions, work: (attempt: Attempt) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let unsaved: WorkProgress | undefined;
  const heartbeat = async (): Promise<void> => {
    const progress = unsaved;
    unsaved = undefined;
    if (progress) options.onProgress?.();
    if (progress) await options.saveProgress(progress);
    if (await options.isCalledOff()) controller.abort(new CalledOff('it was called off'));
  };
  const heartbeatLoop = (async () => {
    // The next heartbeat makes up for one that fails. A lasting Postgres outage ends the lease.
    while (await pause(HEARTBEAT_MS, controller.signal).then(() => !controller.signal.aborted))
      await heartbeat().catch(() => undefined);
  })();

  const report: Attempt['report'] = (stage, doneBytes, totalBytes) => (unsaved = { stage, doneBytes, totalBytes });
  const run = (limited: AbortSignal): Promise<T> => {
    limited.addEventListener('abort', () => controller.abort(limited.reason));
    return work({ signal: controller.signal, report });
  };
  try {
    return await withDeadline(options.timeoutMs, options.leaseSignal, run, { timeout: options.timeout, drain: true });
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    // This closes whatever stream the work has left unread.
    controller.abort();

    await heartbeatLoop;
  }
}
