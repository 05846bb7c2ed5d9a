import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Health } from '../../../api/cluster-status.js';
import type { HistoryPoint } from '../../../api/history.js';
import type { Page, PageQuery } from '../../../api/listing.js';
import { durationMs } from '../../../lib/time.js';
import { invalidContinueToken } from '../../../platform/database/paging.js';
import { SAMPLE_LATEST, SAMPLE_PEAKS, SAMPLE_SUMS, type HistorySample } from './sample.js';

/** Every sample goes into each tier, so nothing has to be downsampled later. A cluster has at most 1,395 rows. */
const TIERS = [
  { step: 60, keptMs: durationMs('6h') },
  { step: 900, keptMs: durationMs('7d') },
  { step: 21_600, keptMs: durationMs('90d') },
] as const;

const MERGE = `
  INSERT INTO history (cluster_uid, step, time, ${[...SAMPLE_SUMS, ...SAMPLE_PEAKS, ...SAMPLE_LATEST].join(', ')})
  SELECT cluster_uid, tier, to_timestamp(floor(extract(epoch FROM time) / tier) * tier), ${[
    ...SAMPLE_SUMS.map((column) => `sum(${column})`),
    ...SAMPLE_PEAKS.map((column) => `max(${column})`),
    ...SAMPLE_LATEST.map(
      (column) => `(array_agg(${column} ORDER BY time DESC) FILTER (WHERE ${column} IS NOT NULL))[1]`,
    ),
  ].join(', ')}
  FROM jsonb_populate_recordset(NULL::history, $1), unnest($2::int[]) AS tier
  WHERE cluster_uid IN (SELECT uid FROM clusters WHERE uid = ANY($3) FOR KEY SHARE)
  GROUP BY 1, 2, 3
  ON CONFLICT (cluster_uid, step, time) DO UPDATE SET ${[
    ...SAMPLE_SUMS.map((column) => `${column} = history.${column} + excluded.${column}`),
    ...SAMPLE_PEAKS.map((column) => `${column} = greatest(history.${column}, excluded.${column})`),
    ...SAMPLE_LATEST.map((column) => `${column} = coalesce(excluded.${column}, history.${column})`),
  ].join(', ')}`;

const PRUNE = 'DELETE FROM history WHERE cluster_uid = ANY($1) AND step = $2 AND time <= $3';

// A row has the revision of the last poll in its step. So that poll is known to be before a time only if the step is.
const AROUND = `
  SELECT (
      SELECT jsonb_build_object('revision', revision, 'time', time) FROM history
      WHERE cluster_uid = $1 AND revision IS NOT NULL AND time >= $3 AND time + step * interval '1 second' <= $2
      ORDER BY time DESC LIMIT 1) AS before,
    (SELECT min(revision)::float8 FROM history WHERE cluster_uid = $1 AND time >= $2 AND time >= $3) AS after`;

export interface PolledRevisions {
  /** The cluster was at this revision at some moment between `time` and the time that was asked about. */
  before: { revision: number; time: string } | null;
  after: number | null;
}

const WORST_FIRST: Health[] = ['Unavailable', 'Degraded', 'Unknown', 'Healthy'];

/** pg gives a bigint as text. */
type Row = Record<Exclude<keyof HistorySample, 'time' | 'leader'>, number | string | null> & {
  time: Date;
  leader: string | null;
};

function presentRow(row: Row, stepSeconds: number): HistoryPoint {
  const whole = (value: Row['quota']): number | undefined => (value === null ? undefined : Number(value));
  const rounded = (value: Row['fsync'], per: Row['seconds'] = 1): number | undefined =>
    value === null || !per ? undefined : Number((Number(value) / Number(per)).toPrecision(4));
  const polls = {
    Healthy: Number(row.healthy),
    Degraded: Number(row.degraded),
    Unavailable: Number(row.unavailable),
    Unknown: Number(row.unknown),
  };
  return {
    time: row.time.toISOString(),
    stepSeconds,
    health: WORST_FIRST.find((health) => polls[health] > 0) ?? 'Unknown',
    polls,
    dbSizeBytes: whole(row.db_size),
    dbSizeInUseBytes: whole(row.db_size_in_use),
    quotaBytes: whole(row.quota),
    revision: whole(row.revision),
    revisionsPerSecond: rounded(row.revisions, row.seconds),
    latencyMs: rounded(row.latency_sum, row.latency_polls),
    fsyncP99Ms: rounded(row.fsync),
    commitP99Ms: rounded(row.commit),
    peerP99Ms: rounded(row.peer),
    leader: row.leader ?? undefined,
    leaderChanges: Number(row.leader_changes),
  };
}

@Injectable()
export class HistoryStore {
  constructor(private readonly dataSource: DataSource) {}

  async add(samples: HistorySample[]): Promise<void> {
    const uids = samples.map(({ cluster_uid }) => cluster_uid);
    await this.dataSource.query(MERGE, [JSON.stringify(samples), TIERS.map(({ step }) => step), uids]);
  }

  /** Returns points oldest first, in the finest step that covers the range. A step with no poll is left out. */
  async read(clusterUid: string, rangeMs: number, { limit, continue: token }: PageQuery): Promise<Page<HistoryPoint>> {
    if (token && !/^\d{1,11}$/.test(token)) throw invalidContinueToken();
    const { step } = TIERS.find(({ keptMs }) => rangeMs <= keptMs) ?? TIERS[2];
    const after = new Date(token ? Number(token) * 1000 : Date.now() - rangeMs - step * 1000);
    const rows = await this.dataSource.query<Row[]>(
      'SELECT * FROM history WHERE cluster_uid = $1 AND step = $2 AND time > $3 ORDER BY time LIMIT $4',
      [clusterUid, step, after, limit + 1],
    );
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return {
      items: rows.slice(0, limit).map((row) => presentRow(row, step)),
      continue: last ? String(+last.time / 1000) : null,
    };
  }

  /** The revisions that the polls saw on either side of a time. Polls from before `since` do not count. */
  async revisionsAround(clusterUid: string, time: Date, since: Date): Promise<PolledRevisions> {
    return (await this.dataSource.query<[PolledRevisions]>(AROUND, [clusterUid, time, since]))[0];
  }

  async prune(clusterUids: string[]): Promise<void> {
    for (const { step, keptMs } of TIERS) {
      const before = new Date(Date.now() - keptMs - step * 1000);
      await this.dataSource.query(PRUNE, [clusterUids, step, before]);
    }
  }
}
