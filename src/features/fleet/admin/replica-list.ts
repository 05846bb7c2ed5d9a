import type { EntityManager } from 'typeorm';
import type { Replica } from '../../../api/access.js';

// A UID's shard is its first byte.
const REPLICAS = `
  SELECT epoch, host, version, joined_at, expires_at, (
    SELECT count(*)::int FROM clusters JOIN shards ON number = get_byte(uuid_send(uid), 0) WHERE shards.epoch = replicas.epoch
  ) AS clusters
  FROM replicas ORDER BY epoch`;

type Row = Omit<Replica, 'joinTime' | 'leaseExpiryTime'> & { joined_at: Date; expires_at: Date };

export async function listReplicas(manager: EntityManager): Promise<Replica[]> {
  return (await manager.query<Row[]>(REPLICAS)).map(({ joined_at: joinedAt, expires_at: expiresAt, ...rest }) => ({
    ...rest,
    joinTime: joinedAt.toISOString(),
    leaseExpiryTime: expiresAt.toISOString(),
  }));
}
