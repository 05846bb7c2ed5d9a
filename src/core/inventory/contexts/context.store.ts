import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type FindManyOptions, type FindOptionsWhere } from 'typeorm';
import type { ListQuery, Page } from '../../../api/listing.js';
import type { ObjectName } from '../../../api/metadata.js';
import { batchLoader } from '../../../platform/database/batch-loader.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';
import { readPage } from '../../../platform/database/paging.js';
import { ContextRecord } from './context.entity.js';

type ContextAccess = Pick<ContextRecord, 'name' | 'allowedNamespaces'>;

/** A cluster that has objects in a context. Read by SQL, since `clusters/` imports this folder. */
export interface HostedCluster extends ObjectName {
  uid: string;
  provider: string;
  targetNamespace: string | null;
}

/** The clusters that run in the context, and then those for which a move or a failover has made or left objects there. */
export function clustersHostedIn(manager: EntityManager, context: string): Promise<HostedCluster[]> {
  return manager.query(
    `SELECT uid, namespace, name, placements.provider, placements.target_namespace AS "targetNamespace"
     FROM placements JOIN clusters ON uid = cluster_uid
     WHERE placements.context = $1 AND NOT state ? 'lost' AND (role = 'Home' OR clusters.context IS DISTINCT FROM $1)
       AND coalesce(state ->> 'identity' = (SELECT identity FROM contexts WHERE name = $1), true)
     ORDER BY role <> 'Home', namespace, name`,
    [context],
  );
}

/** Deletes the rows of the clusters that run in the context, and resolves to their UIDs. */
export async function forgetClustersIn(manager: EntityManager, context: string): Promise<string[]> {
  const sql = 'DELETE FROM clusters WHERE context = $1 RETURNING uid';
  const [rows] = await manager.query<[{ uid: string }[]]>(sql, [context]);
  return rows.map(({ uid }) => uid);
}

/** One result per name, in the same order. `undefined` for a context that does not exist. */
async function findAccess(manager: EntityManager, names: readonly string[]): Promise<(ContextAccess | undefined)[]> {
  const sql = 'SELECT name, allowed_namespaces AS "allowedNamespaces" FROM contexts WHERE name = ANY($1)';
  const rows = await manager.query<ContextAccess[]>(sql, [names]);
  return names.map((name) => rows.find((row) => row.name === name));
}

@Injectable()
export class ContextStore {
  private readonly findAccessBatched = batchLoader((names: readonly string[]) =>
    findAccess(this.dataSource.manager, names),
  );

  constructor(
    private readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
  ) {}

  find(where: FindOptionsWhere<ContextRecord>, manager = this.dataSource.manager): Promise<ContextRecord | null> {
    return manager.findOneBy(ContextRecord, where);
  }

  all(options: FindManyOptions<ContextRecord>, manager = this.dataSource.manager): Promise<ContextRecord[]> {
    return manager.find(ContextRecord, options);
  }

  page({ within, ...query }: ListQuery): Promise<Page<ContextRecord>> {
    const rows = this.dataSource.manager.createQueryBuilder(ContextRecord, 'context');
    if (within) rows.where('(context.allowedNamespaces IS NULL OR context.allowedNamespaces && :within)', { within });
    return readPage(rows, ['name'], query);
  }

  async accessOf(name: string, manager?: EntityManager): Promise<ContextAccess | undefined> {
    return manager ? (await findAccess(manager, [name]))[0] : this.findAccessBatched(name);
  }

  async aliasesOf(name: string, manager = this.dataSource.manager): Promise<string[]> {
    const sql =
      'SELECT name FROM contexts WHERE name = $1 OR identity = (SELECT identity FROM contexts WHERE name = $1)';
    const rows = await manager.query<{ name: string }[]>(sql, [name]);
    return rows.map((row) => row.name);
  }

  /** Stores a probe's result, unless the kubeconfig has been replaced since. */
  async saveStatus(
    { name, kubeconfigVersion }: ContextRecord,
    columns: Pick<ContextRecord, 'status' | 'staleAt' | 'identity'>,
    { announce }: { announce: boolean },
  ): Promise<void> {
    await this.dataSource.manager.update(ContextRecord, { name, kubeconfigVersion }, columns);
    if (announce) await this.changes.publish(this.dataSource.manager, { topic: 'reach' });
  }
}
