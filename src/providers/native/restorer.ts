import { shareIn } from '../../api/spread.js';
import { compareVersions, versionParts } from '../../api/version.js';
import { VOLUME_CLAIM } from '../../clients/kube/objects.js';
import { wait } from '../../core/contract/hook-result.js';
import type { PeerAddress } from '../../core/contract/peer.js';
import type { Declaration } from '../../core/contract/provider.js';
import type { Restorer } from '../../core/contract/seed.js';
import { requireEveryScope } from '../../core/contract/siblings.js';
import { managedSpecOf } from '../operator-kit/managed-spec.js';
import { blockedByRetainedData, NEVER_WRITES_OVER } from '../operator-kit/retained-data.js';
import { sameNameSelectionOf } from './adoption.js';
import { NativeNames } from './names.js';
import { podDefaultsFor } from './pod-defaults.js';
import { abandonClaims, fillClaims } from './seeding.js';

/** By minor version: the first release with --bump-revision. */
const FIRST_WITH_BUMP: Record<number, string> = { 4: '3.4.27', 5: '3.5.10' };

/** A spread cluster is restored in its home, and grows from there. */
function peersOf(cluster: Declaration): PeerAddress[] {
  const length = shareIn(managedSpecOf(cluster), cluster.spec.context)?.size ?? 0;
  return Array.from({ length }, (_, ordinal) => new NativeNames(cluster).peer(ordinal));
}

/** Fills a claim for each peer. The cluster then starts on those claims as it would on retained ones. */
export const restorer: Restorer = {
  bumpObstacle({ version }) {
    const first = FIRST_WITH_BUMP[versionParts(version)[1]];
    return first && compareVersions(version, first) < 0 ? `etcd ${version} cannot, and ${first} can` : undefined;
  },

  async seed(scope, seed) {
    const { cluster, signal } = scope;
    const lists = requireEveryScope(scope).map(({ kube }) =>
      kube.list(VOLUME_CLAIM, { ...sameNameSelectionOf(cluster), signal }),
    );
    const others = (await Promise.all(lists)).flatMap(({ items }) => items);
    if (others.some(({ metadata }) => !metadata.deletionTimestamp))
      return blockedByRetainedData(others, NEVER_WRITES_OVER);
    if (others.length > 0)
      return wait('VolumesLeaving', "Waiting for an earlier cluster's volume claims to be removed");
    await scope.objects.ensureNamespace(new NativeNames(cluster).namespace);
    const podDefaults = await podDefaultsFor(scope);
    return fillClaims(
      scope,
      peersOf(cluster).map((peer) => ({ ...peer, podDefaults })),
      seed,
    );
  },

  abandon: (scope) => abandonClaims(scope, peersOf(scope.cluster)),
};
