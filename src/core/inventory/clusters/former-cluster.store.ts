import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { ObjectName } from '../../../api/metadata.js';
import { DRILL_LABEL } from '../../../api/restore.js';
import { ContextsService } from '../contexts/contexts.service.js';
import { hasBegun, type ClusterRecord } from './cluster.entity.js';
import { ClusterStore } from './cluster.store.js';
import { FormerCluster, type EndCause } from './former-cluster.entity.js';
import { PlacementStore } from './placement.store.js';

const NOTE = `
  INSERT INTO former_clusters (namespace, name, cause, ended_at, cluster_uid, spec) VALUES ($1, $2, $3, $4, $5, $6)
  ON CONFLICT (namespace, name) DO UPDATE
  SET cause = excluded.cause, ended_at = excluded.ended_at, cluster_uid = excluded.cluster_uid, spec = excluded.spec
  WHERE former_clusters.ended_at < excluded.ended_at`;

/** Remembers how each name's last cluster ended, so that an accident is not taken for a deletion. */
@Injectable()
export class FormerClusterStore {
  constructor(
    private readonly dataSource: DataSource,
    private readonly store: ClusterStore,
    contexts: ContextsService,
    // Injected so that its listener runs first, and moves the clusters that can go on elsewhere out of the context.
    _placements: PlacementStore,
  ) {
    contexts.beforeForcedRemoval(async (manager, context) => {
      for (const record of await store.all({ context }, manager))
        await this.noteEnd(manager, record, record.deletionRequestedAt ? 'Deleted' : 'ContextRemoved');
    });
  }

  find({ namespace, name }: ObjectName, manager = this.dataSource.manager): Promise<FormerCluster | null> {
    return manager.findOneBy(FormerCluster, { namespace, name });
  }

  /** Drops a cluster's record, and stores how the cluster ended. */
  forget(record: ClusterRecord, cause: EndCause): Promise<void> {
    return this.dataSource.transaction(async (manager) => {
      await this.store.forget(manager, record);
      await this.noteEnd(manager, record, cause);
    });
  }

  /** Does nothing if a later end of that name is known. */
  async note(manager: EntityManager, former: FormerCluster): Promise<void> {
    const { namespace, name, cause, endedAt, clusterUid, spec } = former;
    await manager.query(NOTE, [namespace, name, cause, endedAt, clusterUid, spec]);
  }

  /** A cluster that never ran says nothing about the data of its name. */
  private async noteEnd(manager: EntityManager, record: ClusterRecord, cause: EndCause): Promise<void> {
    const { namespace, name, uid: clusterUid, spec, labels, reading } = record;
    const counts = cause === 'Deleted' ? hasBegun(record) : reading?.detail.everHadQuorum;
    if (counts && !labels[DRILL_LABEL])
      await this.note(manager, { namespace, name, cause, endedAt: new Date(), clusterUid, spec });
  }
}
