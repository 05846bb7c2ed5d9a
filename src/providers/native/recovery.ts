import { readMetrics, revisionIn } from '../../clients/etcd/metrics.js';
import type { RecoveryHooks } from '../../core/contract/repair.js';
import { withDeadline } from '../../lib/time.js';
import { METRICS_PORT } from './names.js';
import { peerDialTargetOf, PORT_TIMEOUT_MS } from './ports.js';
import { abandonClaims, fillClaims } from './seeding.js';

/**
 * The recovered peer's data is made by etcdutl, never by --force-new-cluster. So the survivor's volume stays as it was,
 * the revision can be bumped, and an old member that comes back belongs to another cluster.
 */
export const recovery: RecoveryHooks = {
  revisionOf: (scope, peer) =>
    withDeadline(PORT_TIMEOUT_MS, scope.signal, async (signal) =>
      revisionIn(await readMetrics(await peerDialTargetOf(scope, peer, METRICS_PORT), signal)),
    ).catch(() => undefined),
  seed: (scope, recovered, source) => fillClaims(scope, [recovered], source),
  abandon: (scope, recovered) => abandonClaims(scope, [recovered]),
};
