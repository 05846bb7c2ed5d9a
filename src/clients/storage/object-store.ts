import { Failure } from '../../lib/errors.js';

/** An object that is being written. Nobody can see it until it is committed. */
export interface DraftObject {
  /** Enough to discard the draft, even after a crash. */
  id: string;
  write(content: AsyncIterable<Buffer>): Promise<void>;
  /** Fails with `objectExists` if the key is taken. */
  commit(): Promise<void>;
}

/** Completes the sentence "The object ...", for one whose bytes the store keeps although it was removed. */
export type NotErased = string;

/** One bucket, or the backup folder. A `Failure` is permanent, and any other error may be transient. */
export interface ObjectStore {
  /** Returns `undefined` only if the store says that there is no such object. */
  sizeOf(key: string, signal: AbortSignal): Promise<number | undefined>;
  read(key: string, signal: AbortSignal): AsyncIterable<Buffer>;
  /** `writer` is unique to the caller. */
  begin(key: string, writer: string, signal: AbortSignal): Promise<DraftObject>;
  /** Writes a small object whole. Like a draft, it never replaces an existing object. */
  create(key: string, content: Buffer, signal: AbortSignal): Promise<void>;
  /** `discard` and `remove` succeed if the draft or the object has already gone. */
  discard(key: string, draftId: string, signal: AbortSignal): Promise<void>;
  remove(key: string, signal: AbortSignal): Promise<NotErased | undefined>;
  /** The keys that start with `prefix` and come after `after`, in order. */
  list(prefix: string, after: string, signal: AbortSignal): AsyncIterable<string>;
  close(): void;
}

export const OBJECT_EXISTS = 'ObjectExists';
export const OBJECT_MISSING = 'ObjectMissing';

export function objectExists(url: string): Failure {
  const remedy = 'Choose another name, or put {{ .CreationTimestamp }} in the template.';
  return new Failure(OBJECT_EXISTS, `${url} already exists, and is left as it is. ${remedy}`);
}

export function objectMissing(url: string): Failure {
  return new Failure(OBJECT_MISSING, `There is no object at ${url}.`);
}
