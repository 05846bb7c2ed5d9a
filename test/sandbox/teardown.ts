/** Undoes steps in reverse order, once, and goes on past a step that fails. */
export class Teardown {
  private readonly steps: (() => Promise<unknown>)[] = [];
  private outcome?: Promise<void>;

  add(undo: () => Promise<unknown>): void {
    this.steps.unshift(undo);
  }

  run(): Promise<void> {
    return (this.outcome ??= this.undoAll());
  }

  private async undoAll(): Promise<void> {
    const failures: unknown[] = [];
    for (const undo of this.steps) await undo().catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw new AggregateError(failures, failures.map(String).join('\n'));
  }
}
