import { DiscoveryService } from '@nestjs/core';
import type { SlotRequest } from './slots.js';

/** Names a row that has work left. The row says what that is, so a job that runs twice does no harm. */
export interface Job extends SlotRequest {
  uid: string;
  /** No two jobs with this key run at once, unless the second is urgent. */
  exclusiveKey?: string;
}

export interface JobRun {
  leaseSignal: AbortSignal;
  /** A job that has not called this lately counts as stalled, and holds up no other namespace. */
  onProgress: () => void;
}

/** Bulk work with an end, which any replica may take. */
export interface JobWorker {
  /** The fleet's number of slots, which namespaces share by the rule of `nextToStart`. */
  readonly slots: number;
  /** The rows that have work left: all of them, or the one with this UID. */
  unfinished(uid?: string): Promise<Job[]>;
  /** Does what can be done now. Resolves to the delay before the job should run again, if it should. */
  run(uid: string, run: JobRun): Promise<number | undefined>;
}

/** Marks a Nest provider as the `JobWorker` of the named queue. */
export const WorksOn = DiscoveryService.createDecorator<string>();
