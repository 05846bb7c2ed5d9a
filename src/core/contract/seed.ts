import type { StoreAccess } from '../../api/destination.js';

/** A snapshot that has been verified. */
export interface Seed {
  objectURL: string;
  access: StoreAccess;
  /** The snapshot's size without compression or encryption. */
  sizeBytes: number;
  /** How far etcdutl must bump the revision. 0 means no bump. */
  bump: number;
  helperImage: string;
  /** The plain snapshot. It fails before its last bytes if the object has changed. `stage` is shown as progress. */
  read(stage: string): AsyncIterable<Buffer>;
}
