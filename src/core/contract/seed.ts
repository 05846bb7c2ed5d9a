import type { StoreAccess } from '../../api/destination.js';
import { versionParts } from '../../api/version.js';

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

/** The default bump. It covers a week of writes at 1,500 a second. */
export const REVISION_MARGIN = 1_000_000_000;

/** etcd reads the data of its own minor version and of older ones. */
export function refusalOfVersion(version: string | undefined, takenFrom: string | undefined): string | undefined {
  const [[, minor], [, takenMinor]] = [versionParts(version), versionParts(takenFrom)];
  if (!version || minor >= takenMinor) return undefined;
  return `The snapshot is from etcd ${takenFrom}, which ${version} cannot read. Use 3.${takenMinor} or later.`;
}
