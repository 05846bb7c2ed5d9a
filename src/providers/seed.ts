import type { StoreAccess } from '../resources/destination.js';

/** A snapshot that has been verified. */
export interface Seed {
  objectURL: string;
  access: StoreAccess;
  /** Without compression or encryption. */
  sizeBytes: number;
  /** How far etcdutl must bump the revision. With 0, it does not. */
  bump: number;
  helperImage: string;
  /** The plain snapshot. It fails before its last bytes if the object has changed. `stage` is shown as progress. */
  read(stage: string): AsyncIterable<Buffer>;
}
