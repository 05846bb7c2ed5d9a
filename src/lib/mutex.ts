/** Runs the work of each key one at a time, in the order of asking. */
export class Mutex {
  private readonly lastInLine = new Map<string, Promise<unknown>>();

  isHeld(key = ''): boolean {
    return this.lastInLine.has(key);
  }

  async run<T>(work: () => Promise<T>, key = ''): Promise<T> {
    const start = (): Promise<T> => work();
    const result = (this.lastInLine.get(key) ?? Promise.resolve()).then(start, start);
    this.lastInLine.set(key, result);
    try {
      return await result;
    } finally {
      if (this.lastInLine.get(key) === result) this.lastInLine.delete(key);
    }
  }

  /** Resolves when the work that has been asked for so far has ended. */
  async drained(key = ''): Promise<void> {
    await this.lastInLine.get(key)?.catch(() => undefined);
  }
}
