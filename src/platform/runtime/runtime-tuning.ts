import { AsyncResource } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';

type Callback = (this: unknown, ...args: unknown[]) => unknown;

/**
 * Gives `AsyncResource` a `bind` without the deprecated property `asyncResource` (DEP0172). node:http2 binds once for
 * each request. Defining that property makes long-lived hidden classes, which keep the whole request in memory until a
 * full collection: a tenth of the cost of a poll.
 */
function useLightBind(): void {
  AsyncResource.prototype.bind = function (this: AsyncResource, callback: Callback, thisArg?: unknown): Callback {
    const run = (self: unknown, args: unknown[]): unknown => this.runInAsyncScope(callback, thisArg ?? self, ...args);
    const bound: Callback = function (...args) {
      return run(this, args);
    };
    return callback.length > 0 ? Object.defineProperty(bound, 'length', { value: callback.length }) : bound;
  } as AsyncResource['bind'];
}

/** On a large machine V8 would let the heap grow to four times what is in use before it collects. */
function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=60');
}

/**
 * Once enough objects from one place in the code have outlived a quick collection, V8 makes all later ones in the old
 * heap. On Node 24 that happens to node:http2's requests, which then cost more than twice as much to collect.
 */
function keepRequestsYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
}

/**
 * V8 makes a quick collection once new buffers reach four times this figure, and a full one at 64 MiB. Node 24 raised it
 * from 8 to 32, so there every 64 MiB of a snapshot marks the whole heap. The young heap's size is fixed by now.
 */
function freeBuffersQuickly(): void {
  if (process.versions.node.startsWith('24.')) setFlagsFromString('--scavenger-max-new-space-capacity-mb=8');
}

/** Applies to the whole process. */
export function tuneRuntime(): void {
  useLightBind();
  keepHeapSmall();
  keepRequestsYoung();
  freeBuffersQuickly();
}
