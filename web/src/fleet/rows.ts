import type { ClusterSummary, Health, Reading } from '../api/types';
import { contextsOf } from '../cluster/contexts-of';

export interface FleetRow {
  /** `namespace/name`. */
  id: string;
  cluster: ClusterSummary;
  /** Unknown when the reading is stale. */
  health: Health;
  isStale: boolean;
  observedAt?: string;
  /** Why the cluster is not Healthy. */
  fault?: string;
  finding?: Reading['finding'];
}

export interface Filters {
  search?: string;
  health?: string;
  context?: string;
  provider?: string;
  namespace?: string;
}

/** Worst first. */
export const HEALTHS: Health[] = ['Unavailable', 'Degraded', 'Unknown', 'Healthy'];

type Named = Pick<FleetRow, 'id' | 'cluster'>;

/** A row that has not changed stays the same object, so that it is not drawn again. */
const lastRows = new WeakMap<ClusterSummary, FleetRow>();

export function inNameOrder(clusters: Iterable<ClusterSummary>): Named[] {
  const named = Array.from(
    clusters,
    (cluster): Named =>
      lastRows.get(cluster) ?? { id: `${cluster.metadata.namespace}/${cluster.metadata.name}`, cluster },
  );
  return named.sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** Health and its age always come from one and the same poll. */
export function rowsOf(named: Named[], readings: ReadonlyMap<string, Reading>, oldestTrusted: number): FleetRow[] {
  const limit = new Date(oldestTrusted).toISOString();
  return named.map(({ id, cluster }) => {
    const reading = readings.get(cluster.metadata.uid ?? '');
    const { health, observedAt } =
      reading && reading.observedAt > (cluster.status.observedAt ?? '') ? reading : cluster.status;
    const isStale = observedAt !== undefined && observedAt < limit;
    const [shown, finding] = isStale ? (['Unknown', undefined] as const) : [health, reading?.finding];
    const fault = reading?.health === shown ? reading.message : undefined;
    const last = lastRows.get(cluster);
    if (
      last?.health === shown &&
      last.observedAt === observedAt &&
      last.isStale === isStale &&
      last.fault === fault &&
      last.finding === finding
    )
      return last;
    const row = { id, cluster, observedAt, isStale, health: shown, fault, finding };
    lastRows.set(cluster, row);
    return row;
  });
}

/** What keeps a cluster from being Ready. */
export function obstacleOf({ status }: ClusterSummary): string | undefined {
  return status.conditions.find((condition) => condition.type === 'Ready' && condition.status !== 'True')?.message;
}

export interface Attention {
  word?: string;
  /** Whether `word` names something that is under way. */
  isBusy: boolean;
  message?: string;
}

const SEVERITY_OF_HEALTH: Partial<Record<Health, string>> = { Unavailable: 'critical', Degraded: 'warning' };

/** A fault of the members comes first. Neither such a fault nor a critical finding gives way to anything else. */
export function attentionOf({ cluster, health, fault, finding: worst }: FleetRow): Attention {
  const { phase, operation } = cluster.status;
  const activity = operation?.type ?? (phase === 'Running' ? undefined : phase);
  const obstacle = obstacleOf(cluster);
  // This finding only repeats the health, and may be a poll behind it.
  const finding = worst?.type === 'healthy' ? undefined : worst;
  const critical = finding?.severity === 'critical' ? finding : undefined;
  // Members are expected to be down while a cluster is made or taken apart.
  const isAiling = health !== 'Healthy' && phase !== 'Pending' && phase !== 'Creating' && phase !== 'Deleting';
  if (isAiling || critical) {
    const parts = [isAiling && (fault ?? obstacle), critical?.message].filter((part) => typeof part === 'string');
    const message = parts.map((part) => part.replace(/\.?$/, '.')).join(' ');
    return { word: critical?.severity ?? SEVERITY_OF_HEALTH[health], isBusy: false, message };
  }
  if (activity) return { word: activity, isBusy: true, message: obstacle ?? finding?.message };
  const word = finding?.severity ?? (cluster.spec.paused ? 'Paused' : undefined);
  return { word, isBusy: false, message: finding?.message ?? obstacle };
}

/** A cluster that takes no writes for want of space is worse off than one with a member down. */
function rankOf({ health, finding, cluster }: FleetRow): number {
  if (health === 'Unavailable') return 0;
  if (finding?.severity === 'critical') return 1;
  if (health !== 'Healthy') return health === 'Degraded' ? 2 : 3;
  if (obstacleOf(cluster)) return 4;
  return finding ? 5 : 6;
}

/** Keeps the order among equals. */
export function troubleFirst(rows: FleetRow[]): FleetRow[] {
  const ranks: FleetRow[][] = [];
  for (const row of rows) (ranks[rankOf(row)] ??= []).push(row);
  return ranks.flat();
}

function hasWord({ id, cluster: { metadata, status } }: FleetRow, word: string): boolean {
  const split = word.indexOf('=');
  if (split > 0) return metadata.labels[word.slice(0, split)] === word.slice(split + 1);
  const part = word.toLowerCase();
  return [id, ...contextsOf(status), status.clusterId].some((text) => text?.includes(part));
}

/** Each word of the search is part of a name, context or cluster ID, or is a label such as `tier=gold`. */
export function matching(rows: FleetRow[], { search = '', health, context, provider, namespace }: Filters): FleetRow[] {
  const words = search.split(/[\s,]+/).filter(Boolean);
  return rows.filter(
    (row) =>
      (!health || row.health === health) &&
      (!context || contextsOf(row.cluster.status).includes(context)) &&
      (!provider || row.cluster.status.placement.provider === provider) &&
      (!namespace || row.cluster.metadata.namespace === namespace) &&
      words.every((word) => hasWord(row, word)),
  );
}

/** What the members run, or else what they are to run. */
export function versionOf({ spec, status }: ClusterSummary): string | undefined {
  const running = new Set(status.members.flatMap(({ version }) => version ?? []));
  return running.size > 0 ? [...running].sort().join(', ') : spec.version;
}
