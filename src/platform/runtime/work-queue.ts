import { backoffMs } from '../../lib/time.js';

export interface WorkQueueOptions {
  /** Keys of one group share this many workers, so a group that hangs holds up no other. */
  workersPerGroup: number;
  /** Resolves to the delay before the key should run again, if it should. A rejection is retried with backoff. */
  work(key: string): Promise<number | undefined>;
  onError(key: string, error: unknown): void;
  /** An urgent key waits for no other key of its group. */
  isUrgent?(key: string): boolean;
}

interface Entry {
  group: string;
  state: 'idle' | 'ready' | 'running';
  wokenWhileRunning: boolean;
  failures: number;
  timer?: NodeJS.Timeout;
}

interface Group {
  ready: string[];
  running: number;
}

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;

/** Holds keys only. Repeated wake-ups merge, and one key never runs twice at once. */
export class WorkQueue {
  private readonly entries = new Map<string, Entry>();
  private readonly groups = new Map<string, Group>();
  private readonly inFlight = new Set<Promise<void>>();
  private stopped = false;

  constructor(private readonly options: WorkQueueOptions) {}

  /** Runs the key as soon as a worker is free, cutting short any delay or backoff. */
  wake(key: string, group = ''): void {
    if (this.stopped) return;
    const entry = this.entries.get(key) ?? { group, state: 'idle', wokenWhileRunning: false, failures: 0 };
    this.entries.set(key, entry);
    if (entry.state === 'running') entry.wokenWhileRunning = true;
    if (entry.state !== 'idle') return;
    clearTimeout(entry.timer);
    entry.state = 'ready';
    entry.group = group;
    const line = this.options.isUrgent?.(key) ? `urgent ${key}` : group;
    const queue = this.groups.get(line) ?? { ready: [], running: 0 };
    this.groups.set(line, queue);
    queue.ready.push(key);
    this.dispatch(line, queue);
  }

  /** How many keys wait for a worker. */
  get depth(): number {
    return [...this.groups.values()].reduce((sum, { ready }) => sum + ready.length, 0);
  }

  /** Whether the key is running, or has a run ahead of it. */
  has(key: string): boolean {
    return this.entries.has(key);
  }

  /** Drops the waiting keys, and resolves when the running ones have ended. */
  async stop(): Promise<void> {
    this.stopped = true;
    for (const entry of this.entries.values()) clearTimeout(entry.timer);
    await Promise.all(this.inFlight);
  }

  private dispatch(group: string, queue: Group): void {
    while (!this.stopped && queue.running < this.options.workersPerGroup) {
      const key = queue.ready.shift();
      const entry = key === undefined ? undefined : this.entries.get(key);
      if (key === undefined || !entry) break;
      queue.running += 1;
      const run = this.run(key, entry).finally(() => {
        this.inFlight.delete(run);
        queue.running -= 1;
        this.dispatch(group, queue);
      });
      this.inFlight.add(run);
    }
    if (queue.running === 0) this.groups.delete(group);
  }

  private async run(key: string, entry: Entry): Promise<void> {
    entry.state = 'running';
    entry.wokenWhileRunning = false;
    let delayMs: number | undefined;
    try {
      delayMs = await this.options.work(key);
      entry.failures = 0;
    } catch (error) {
      entry.failures += 1;
      delayMs = backoffMs(entry.failures, FIRST_RETRY_MS, LONGEST_RETRY_MS);
      this.options.onError(key, error);
    }
    entry.state = 'idle';
    if (this.stopped) return;
    if (entry.wokenWhileRunning) this.wake(key, entry.group);
    else if (delayMs === undefined) this.entries.delete(key);
    else entry.timer = setTimeout(() => this.wake(key, entry.group), delayMs);
  }
}
