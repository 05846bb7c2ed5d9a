import { shareIn } from '../../api/spread.js';
import { VOLUME_CLAIM } from '../../clients/kube/objects.js';
import type { PeerAddress } from '../../core/contract/peer.js';
import type { Declaration } from '../../core/contract/provider.js';
import type { Restorer } from '../../core/contract/seed.js';
import { requireEveryScope } from '../../core/contract/siblings.js';
import { managedSpecOf } from '../operator-kit/managed-spec.js';
import { podDefaultsFor } from '../operator-kit/pod-defaults.js';
import { blockedByRetainedData, EARLIER_CLAIMS_LEAVING, NEVER_WRITES_OVER } from '../operator-kit/retained-data.js';
import { bumpObstacle } from '../operator-kit/seeding.js';
import { sameNameSelectionOf } from './adoption.js';
import { NativeNames } from './names.js';
import { abandonClaims, fillClaims } from './seeding.js';

/** A spread cluster is restored in its home, and grows from there. */
function peersOf(cluster: Declaration): PeerAddress[] {
  const length = shareIn(managedSpecOf(cluster), cluster.spec.context)?.size ?? 0;
  return Array.from({ length }, (_, ordinal) => new NativeNames(cluster).peer(ordinal));
}

/** Fills a claim for each peer. The cluster then starts on those claims as it would on retained ones. */
export const restorer: Restorer = {
  bumpObstacle,

  async seed(scope, seed) {
    const { cluster, signal } = scope;
    const lists = requireEveryScope(scope).map(({ kube }) =>
      kube.list(VOLUME_CLAIM, { ...sameNameSelectionOf(cluster), signal }),
    );
    const others = (await Promise.all(lists)).flatMap(({ items }) => items);
    if (others.some(({ metadata }) => !metadata.deletionTimestamp))
      return blockedByRetainedData(others, NEVER_WRITES_OVER);
    if (others.length > 0) return EARLIER_CLAIMS_LEAVING;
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
