export type Progress = (line: string) => void;

export const silent: Progress = () => {};

const HEARTBEAT_MS = 20_000;

/** Reports a slow step when it starts, while it lasts and when it ends. */
export async function step<T>(progress: Progress, title: string, work: () => Promise<T>): Promise<T> {
  const started = Date.now();
  const elapsed = () => `${Math.round((Date.now() - started) / 1000)} s`;
  progress(title);
  const heartbeat = setInterval(() => progress(`${title}: ${elapsed()} so far`), HEARTBEAT_MS);
  try {
    const result = await work();
    progress(`${title}: done in ${elapsed()}`);
    return result;
  } finally {
    clearInterval(heartbeat);
  }
}
