import { contextFaultTolerance } from '../../../clients/etcd/quorum.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { presentSpread } from '../../../core/inventory/clusters/spread-view.js';
import { count, listOf } from '../../../lib/words.js';
import { ok, type Inspection } from '../inspection.js';

export const spread: Inspection = {
  cost: 'free',
  appliesTo: ({ spreadPlacements }) => spreadPlacements.length > 0,
  inspect({ cluster, members }) {
    const { spread: status, contextFaultTolerance: now = 0 } = presentSpread(cluster, members, true);
    const contexts = status?.contexts ?? [];
    const wanted = contexts.filter(({ size }) => size > 0);
    const left = contexts.filter(({ size, voters }) => size === 0 && voters === 0).map(({ context }) => context);
    const planned = contextFaultTolerance(
      cluster.spec.size ?? 0,
      wanted.map(({ size }) => size),
    );
    if (wanted.length > 1 && planned === 0) {
      const [largest] = wanted.toSorted((a, b) => b.size - a.size);
      const message = `Losing context ${largest?.context} would stop all writes: it holds ${largest?.size} of ${count(cluster.spec.size ?? 0, 'voter')}.`;
      return {
        severity: 'warning',
        message,
        remedy: 'Spread it over three contexts, such as 1, 1 and 1, or 2, 2 and 1.',
      };
    }
    if (cluster.reading && !hasQuorum(cluster.reading))
      return { severity: 'unknown', message: 'Without quorum, the hub cannot tell how many contexts it may lose.' };
    const short = wanted.filter(({ size, healthy }) => healthy < size).map(({ context }) => context);
    if (planned > 0 && now === 0 && cluster.reading?.detail.everWhole) {
      const message = `It cannot lose a further context now: members in ${listOf(short)} are down, out of sight, or yet to join.`;
      const remedy = 'Bring them back. If a context is gone for good, give its voters to others in spec.spread.';
      return { severity: 'warning', message, remedy };
    }
    if (left.length > 0) {
      const message = `Its former members in ${listOf(left)} have been removed from etcd, and their objects are still there.`;
      const remedy = `The hub removes them once the context answers. If it is gone for good, run "etcdhub context remove ${left[0]} --force".`;
      return { severity: 'warning', message, remedy };
    }
    return wanted.length > 1 ? ok(`It may lose ${count(now, 'context')} of ${wanted.length}.`) : undefined;
  },
};
