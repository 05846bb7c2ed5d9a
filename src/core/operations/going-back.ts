import type { ClusterSpec } from '../../api/cluster.js';
import { qualifiedName } from '../../api/metadata.js';
import { DeadlineExceeded, withDeadline } from '../../lib/time.js';
import { invalid, messageOf } from '../../lib/errors.js';
import { sentence } from '../../lib/words.js';
import { REVISION_MARGIN, type Restorer } from '../contract/seed.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { OperationBackups, PastData } from './operation-backups.js';
import { notSafe } from './procedure.js';

// What the operations share that start a cluster again on earlier data.

const TRIAL_MS = 15_000;

/** Throws a refusal unless the request names the cluster. A dry run may leave that out. */
export function checkConfirmed(cluster: ClusterRecord, confirm: string | undefined, dryRun: boolean, loss = ''): void {
  const isConfirmed = [cluster.name, qualifiedName(cluster)].includes(confirm ?? '');
  if (!isConfirmed && !(dryRun && confirm === undefined))
    throw invalid('confirm', `Must be the cluster's name, ${cluster.name}. ${loss}`);
}

/** etcdutl adds `bump` to the revision of the last change that the data holds, whatever that revision is. */
export function bumpPast(
  highestRevision: number,
  spec: ClusterSpec,
  restorer: Restorer | undefined,
): { bump: number; warnings: string[] } {
  const obstacle = restorer?.bumpObstacle(spec);
  if (!obstacle) return { bump: highestRevision + REVISION_MARGIN, warnings: [] };
  return { bump: 0, warnings: [`The revision is not bumped (${obstacle}), so restart whatever watches the cluster.`] };
}

/** Verifies the data, unless it is too large for a request to wait for. Throws a refusal that ends in `remedy`. */
export function tried(backups: OperationBackups, data: PastData, remedy = ''): Promise<PastData> {
  return withDeadline(TRIAL_MS, undefined, (signal) => backups.verifyPast(data, signal)).then(
    (facts) => ({ ...data, facts }),
    (error: unknown) => {
      if (error instanceof DeadlineExceeded) return data;
      throw notSafe(`${sentence(messageOf(error))} ${remedy}`.trim());
    },
  );
}
