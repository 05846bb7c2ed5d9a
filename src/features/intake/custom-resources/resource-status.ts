import { dateCondition, findCondition, type Condition, type UndatedCondition } from '../../../api/conditions.js';
import type { Resource, SpecRejection } from './followed-kind.js';

/** Even an unchanged cluster status is written this often, so that its age shows that the hub is alive. */
export const HEARTBEAT_MS = 300_000;

export const INSTALL_CRDS = 'Install the CRD: etcdhub crds | kubectl apply -f -';

function conditionsOf({ status }: Resource): Condition[] | undefined {
  return status?.conditions as Condition[] | undefined;
}

/** The conditions for one of the hub's own resources. Generations are the resource's, which `kubectl wait` compares. */
export function conditionsFor(
  resource: Resource,
  conditions: UndatedCondition[],
  rejection: SpecRejection | undefined,
): Condition[] {
  const rejected = ['Ready', 'Synced'].flatMap((type): UndatedCondition[] =>
    rejection ? [{ type, status: 'False', ...rejection }] : [],
  );
  const judgements = [...rejected, ...conditions.filter(({ type }) => !rejected.some((one) => one.type === type))];
  const now = new Date();
  return judgements.map((one) =>
    dateCondition({ ...one, observedGeneration: resource.metadata.generation }, conditionsOf(resource), now),
  );
}

export function syncedMessageOf(resource: Resource): string | undefined {
  return findCondition(conditionsOf(resource), 'Synced')?.message;
}
