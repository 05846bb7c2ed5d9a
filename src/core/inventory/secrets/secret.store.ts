import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { DECLARED_KINDS, KINDS } from '../../../api/kinds.js';
import type { ListQuery, Page } from '../../../api/listing.js';
import type { ObjectName, Origin } from '../../../api/metadata.js';
import { batchLoader } from '../../../platform/database/batch-loader.js';
import { readPage } from '../../../platform/database/paging.js';
import { hydrateEntity, type Row } from '../../../platform/database/rows.js';
import { SecretRecord } from './secret.entity.js';

// A schedule that a kstone cluster's annotation asks for has the origin of that cluster. What a policy has made in
// another namespace uses the Secrets of the policy's.
const NAMED_SECRETS = `
  WITH declared AS (
    ${DECLARED_KINDS.filter((kind) => kind !== 'EtcdBackupSchedule' && kind !== 'EtcdBackup')
      .map((kind) => `SELECT origin, spec FROM ${KINDS[kind].table} WHERE namespace = $1 UNION ALL`)
      .join('\n')}
    SELECT origin, placements.spec FROM clusters JOIN placements ON cluster_uid = uid WHERE namespace = $1 UNION ALL
    SELECT origin, spec FROM ${KINDS.EtcdBackup.table} WHERE namespace = $1 OR secret_namespace = $1 UNION ALL
    SELECT coalesce(owner.origin, schedule.origin), schedule.spec
    FROM ${KINDS.EtcdBackupSchedule.table} AS schedule LEFT JOIN clusters AS owner ON owner.uid = owner_uid
    WHERE schedule.namespace = $1
  )
  SELECT secret #>> '{}' AS secret, array_agg(DISTINCT origin) AS origins
  FROM declared, unnest('{strict $.**.secretRef.name, strict $.**.caSecretRef.name}'::jsonpath[]) AS path,
    jsonb_path_query(spec, path, silent => true) AS secret
  GROUP BY 1`;

@Injectable()
export class SecretStore {
  /** For reads on the path of polls, which come many at a time. */
  readonly findBatched = batchLoader(async (names: readonly ObjectName[]): Promise<(SecretRecord | null)[]> => {
    const rows = await this.dataSource.query<Row[]>(
      `SELECT * FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS asked (namespace, name, place)
       LEFT JOIN secrets USING (namespace, name) ORDER BY place`,
      [names.map(({ namespace }) => namespace), names.map(({ name }) => name)],
    );
    return rows.map((row) => (row.uid ? hydrateEntity(row, SecretRecord, this.dataSource) : null));
  });

  constructor(private readonly dataSource: DataSource) {}

  find({ namespace, name }: ObjectName, manager = this.dataSource.manager): Promise<SecretRecord | null> {
    return manager.findOneBy(SecretRecord, { namespace, name });
  }

  page(namespace: string, query: ListQuery): Promise<Page<SecretRecord>> {
    const rows = this.dataSource.manager.createQueryBuilder(SecretRecord, 'secret').where({ namespace });
    return readPage(rows, ['name'], query);
  }

  /** By Secret, the origins of the objects that name it. */
  async usersIn(namespace: string, manager: EntityManager): Promise<Map<string, Origin[]>> {
    const rows = await manager.query<{ secret: string; origins: Origin[] }[]>(NAMED_SECRETS, [namespace]);
    return new Map(rows.map(({ secret, origins }) => [secret, origins]));
  }
}
