import { histogramsIn, quantileOf, type Histogram } from '../../clients/etcd/histograms.js';
import { gaugeIn } from '../../clients/etcd/metrics.js';

const LATENCIES = {
  fsync: 'etcd_disk_wal_fsync_duration_seconds',
  commit: 'etcd_disk_backend_commit_duration_seconds',
  peer: 'etcd_network_peer_round_trip_time_seconds',
};

export type Latency = keyof typeof LATENCIES;

/** In rounds. With a round of a minute, these are the windows of etcd's own alerts. */
const LATENCY_ROUNDS = 5;
export const ELECTION_ROUNDS = 15;
/** The missed scrapes that a member's window survives. A member with a slow disk is the likeliest to miss one. */
const MISSED_ROUNDS = 3;

interface Sample {
  leaderChanges?: number;
  /** Dropped once the sample is older than the latency window. */
  latencies?: Record<Latency, Map<string, Histogram>>;
}

interface MemberWindow {
  /** The process's start time. Counters reset when it changes. */
  startedAt?: number;
  quotaBytes?: number;
  samples: Sample[];
  /** The rounds since the member last gave metrics. */
  missed: number;
}

/** The last few samples of each member's own metrics. */
export class MetricsWindow {
  private readonly members = new Map<string, MemberWindow>();
  /** By member ID: why the member gave no metrics in the last round. */
  failures = new Map<string, string>();

  /** Adds one round. `texts` has the /metrics reply of each member that gave one. */
  add(texts: Map<string, Buffer>, failures: Map<string, string>): void {
    this.failures = failures;
    for (const [id, known] of this.members)
      if (!texts.has(id) && (known.missed += 1) > MISSED_ROUNDS) this.members.delete(id);
    for (const [id, text] of texts) {
      const [known, startedAt] = [this.members.get(id), gaugeIn(text, 'process_start_time_seconds')];
      const samples = known?.startedAt === startedAt ? (known?.samples.slice(-ELECTION_ROUNDS) ?? []) : [];
      const read = (latency: Latency): Map<string, Histogram> => histogramsIn(text, LATENCIES[latency]);
      samples.push({
        leaderChanges: gaugeIn(text, 'etcd_server_leader_changes_seen_total'),
        latencies: { fsync: read('fsync'), commit: read('commit'), peer: read('peer') },
      });
      delete samples.at(-LATENCY_ROUNDS - 2)?.latencies;
      const quotaBytes = gaugeIn(text, 'etcd_server_quota_backend_bytes');
      this.members.set(id, { startedAt, samples, missed: 0, quotaBytes });
    }
  }

  get memberIds(): string[] {
    return [...this.members.keys()];
  }

  /** How many rounds the longest window spans. */
  get rounds(): number {
    return Math.max(0, ...this.memberIds.map((id) => this.roundsOf(id)));
  }

  roundsOf(id: string): number {
    return (this.members.get(id)?.samples.length ?? 1) - 1;
  }

  /** `undefined` if the member has no quota, or does not report it. */
  quotaOf(id: string): number | undefined {
    const quota = this.members.get(id)?.quotaBytes ?? 0;
    return quota > 0 && Number.isSafeInteger(quota) ? quota : undefined;
  }

  /** The slowest series' p99 in ms, or `undefined` with no observations. A first sample covers the member's life. */
  p99Of(id: string, latency: Latency): number | undefined {
    const samples = this.members.get(id)?.samples.filter(({ latencies }) => latencies) ?? [];
    const [earlier, latest] = [samples.length > 1 ? samples[0] : undefined, samples.at(-1)];
    const quantiles = [...(latest?.latencies?.[latency] ?? [])].flatMap(
      ([series, histogram]) => quantileOf(0.99, histogram, earlier?.latencies?.[latency].get(series)) ?? [],
    );
    return quantiles.length > 0 ? Math.max(...quantiles) * 1000 : undefined;
  }

  /** The highest p99 of any member, in milliseconds. */
  worstP99(latency: Latency): number | undefined {
    const all = this.memberIds.flatMap((id) => this.p99Of(id, latency) ?? []);
    return all.length > 0 ? Math.max(...all) : undefined;
  }

  /** The most leader changes that any member has seen within its window. */
  get leaderChanges(): number {
    const seen = [...this.members.values()].map(
      ({ samples }) => (samples.at(-1)?.leaderChanges ?? 0) - (samples[0]?.leaderChanges ?? 0),
    );
    return Math.max(0, ...seen);
  }
}
