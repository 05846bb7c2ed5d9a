import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Replica } from '../../api/access.js';
import type { NamespaceScope, Page, PageQuery } from '../../api/listing.js';
import type { Reading } from '../../api/overview.js';
import { isUuid } from '../../lib/uuid.js';
import { invalidContinueToken } from '../../platform/database/paging.js';

// A finding counts only while the reading is fresh, as in `presentFindings`. Among equals, the newest comes first.
const READINGS = `
  SELECT uid, observed_at, CASE WHEN stale_at >= $1 THEN health ELSE 'Unknown' END AS health, to_json(worst) AS finding,
    CASE WHEN stale_at >= $1 AND health <> 'Healthy' THEN detail ->> 'message' END AS message
  FROM readings JOIN clusters ON uid = cluster_uid
  LEFT JOIN LATERAL (
    SELECT type, severity, message FROM findings
    WHERE cluster_uid = uid AND severity IN ('critical', 'warning') AND health <> 'Unknown' AND stale_at >= $1
    ORDER BY severity, type <> 'healthy', since DESC, type LIMIT 1) AS worst ON true
  WHERE ($2::uuid IS NULL OR uid > $2) AND ($3::text[] IS NULL OR namespace = ANY($3))
  ORDER BY uid LIMIT $4`;

// A UID's shard is its first byte.
const REPLICAS = `
  SELECT epoch, host, version, joined_at, expires_at, (
    SELECT count(*)::int FROM clusters JOIN shards ON number = get_byte(uuid_send(uid), 0) WHERE shards.epoch = replicas.epoch
  ) AS clusters
  FROM replicas ORDER BY epoch`;

type ReplicaRow = Omit<Replica, 'joinTime' | 'leaseExpiryTime'> & { joined_at: Date; expires_at: Date };

interface ReadingRow {
  uid: string;
  observed_at: Date;
  health: Reading['health'];
  message: string | null;
  finding: Reading['finding'] | null;
}

@Injectable()
export class FleetStore {
  constructor(private readonly dataSource: DataSource) {}

  /** Lists what changes with no message on the watch. Cheap enough to read for the whole fleet on every poll. */
  async readings({ limit, continue: after, within }: PageQuery & NamespaceScope): Promise<Page<Reading>> {
    if (after && !isUuid(after)) throw invalidContinueToken();
    const rows = await this.dataSource.query<ReadingRow[]>(READINGS, [new Date(), after || null, within, limit + 1]);
    const items = rows.slice(0, limit).map(({ uid, observed_at, health, message, finding }) => ({
      uid,
      health,
      message: message ?? undefined,
      observedAt: observed_at.toISOString(),
      finding: finding ?? undefined,
    }));
    return { items, continue: rows.length > limit ? (items.at(-1)?.uid ?? null) : null };
  }

  async replicas(): Promise<Replica[]> {
    const rows = await this.dataSource.query<ReplicaRow[]>(REPLICAS);
    return rows.map(({ joined_at: joinedAt, expires_at: expiresAt, ...rest }) => ({
      ...rest,
      joinTime: joinedAt.toISOString(),
      leaseExpiryTime: expiresAt.toISOString(),
    }));
  }
}
