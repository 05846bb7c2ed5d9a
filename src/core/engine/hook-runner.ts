import { messageOf } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import type { DeclaredCluster, HookScope } from '../contract/provider.js';

const HOOK_TIMEOUT_MS = 60_000;

export class HookFailure extends Error {
  constructor(hook: string, cause: unknown) {
    super(`${hook} failed: ${messageOf(cause)}`, { cause });
  }
}

/** Runs the hooks of one pass, each with a deadline, and says which one failed. */
export class HookRunner {
  constructor(
    readonly cluster: DeclaredCluster,
    private readonly scopeFor: (signal: AbortSignal) => HookScope,
    private readonly leaseSignal: AbortSignal,
    private readonly onTimed?: (hook: string, seconds: number) => void,
  ) {}

  async run<T>(hook: string, call: (scope: HookScope) => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    try {
      return await withDeadline(HOOK_TIMEOUT_MS, this.leaseSignal, (signal) => call(this.scopeFor(signal)));
    } catch (error) {
      throw new HookFailure(hook, error);
    } finally {
      this.onTimed?.(hook, (performance.now() - startedAt) / 1000);
    }
  }
}
