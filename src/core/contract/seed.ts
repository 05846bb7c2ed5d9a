import type { ClusterSpec } from '../../api/cluster.js';
import { versionParts } from '../../api/version.js';
import type { HookResult } from './hook-result.js';
import type { ClusterScope } from './scope.js';

/** A snapshot that has been verified. */
export interface Seed {
  /** The snapshot's size without compression or encryption. */
  sizeBytes: number;
  /** How far etcdutl must bump the revision. 0 means no bump. */
  bump: number;
  helperImage: string;
  /** The plain snapshot. It fails before its last bytes if the object has changed. `stage` is shown as progress. */
  read(stage: string): AsyncIterable<Buffer>;
}

/**
 * Makes a new cluster's data from a snapshot, before any chain runs. `findExisting` must then find what it made.
 * Like any hook, these may run twice. Unlike other hooks, `seed` may take as long as its data does to arrive.
 */
export interface Restorer {
  /** Pure. Why the provider cannot bump the revision of such a cluster, or `undefined` if it can. */
  bumpObstacle(spec: ClusterSpec): string | undefined;
  /** Makes the cluster's data from the snapshot. `blocked` fails the restore. */
  seed(scope: ClusterScope, seed: Seed): Promise<HookResult>;
  /** Removes only what `seed` has made. */
  abandon(scope: ClusterScope): Promise<HookResult>;
}

/** The default bump. It covers a week of writes at 1,500 a second. */
export const REVISION_MARGIN = 1_000_000_000;

/** etcd reads the data of its own minor version and of older ones. */
export function refusalOfVersion(version: string | undefined, takenFrom: string | undefined): string | undefined {
  const [[, minor], [, takenMinor]] = [versionParts(version), versionParts(takenFrom)];
  if (!version || minor >= takenMinor) return undefined;
  return `The snapshot is from etcd ${takenFrom}, which ${version} cannot read. Use 3.${takenMinor} or later.`;
}
