import type { WorkProgress } from '../resources/backup.js';
import { pause } from '../support/time.js';

/** What long work is given. */
export interface Attempt {
  /** Fires at the deadline, when the work is called off, and when the hub stops. */
  signal: AbortSignal;
  report: (stage: string, doneBytes?: number, totalBytes?: number) => void;
}

export interface AttemptOptions {
  tenure: AbortSignal;
  timeoutMs: number;
  /** What the attempt fails with at its deadline. */
  timeout: Error;
  saveProgress(progress: WorkProgress): Promise<unknown>;
  isCalledOff(): Promise<boolean>;
}

export class CalledOff extends Error {}

const BEAT_MS = 250;

/** Runs `work` to its end, which its signal hastens, so that none of it is still going on afterwards. */
export async function attempt<T>(options: AttemptOptions, work: (attempt: Attempt) => Promise<T>): Promise<T> {
  const { tenure } = options;
  tenure.throwIfAborted();
  const ending = new AbortController();
  const followTenure = (): void => ending.abort(tenure.reason);
  tenure.addEventListener('abort', followTenure);
  const deadline = setTimeout(() => ending.abort(options.timeout), options.timeoutMs);

  let unsaved: WorkProgress | undefined;
  const beat = async (): Promise<void> => {
    const progress = unsaved;
    unsaved = undefined;
    if (progress) await options.saveProgress(progress);
    if (await options.isCalledOff()) ending.abort(new CalledOff('it was called off'));
  };
  const beating = (async () => {
    // A beat that Postgres misses is made up by the next. A lasting outage ends the tenure.
    while (await pause(BEAT_MS, ending.signal).then(() => !ending.signal.aborted)) await beat().catch(() => undefined);
  })();

  try {
    return await work({
      signal: ending.signal,
      report: (stage, doneBytes, totalBytes) => (unsaved = { stage, doneBytes, totalBytes }),
    });
  } catch (error) {
    throw ending.signal.aborted ? ending.signal.reason : error;
  } finally {
    clearTimeout(deadline);
    tenure.removeEventListener('abort', followTenure);
    // This closes whatever stream the work has left unread.
    ending.abort();

    await beating;
  }
}
