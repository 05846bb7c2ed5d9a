import { readMetrics, revisionIn } from '../../etcd/metrics.js';
import { withDeadline } from '../../support/time.js';
import type { Recovery } from '../repair.js';
import { METRICS_PORT } from './names.js';
import { PORT_TIMEOUT_MS, portOf } from './ports.js';
import { abandonClaims, fillClaims } from './seeding.js';

/**
 * The recovered peer's data is made by etcdutl, never by --force-new-cluster. So the survivor's volume stays as it was,
 * the revision can be bumped, and an old member that comes back belongs to another cluster.
 */
export const recovery: Recovery = {
  revisionOf: (scope, peer) =>
    withDeadline(PORT_TIMEOUT_MS, scope.signal, async (signal) =>
      revisionIn(await readMetrics(await portOf(scope, peer, METRICS_PORT), signal)),
    ).catch(() => undefined),
  seed: (scope, recovered, source) => fillClaims(scope, [recovered], source),
  abandon: (scope, recovered) => abandonClaims(scope, [recovered]),
};
