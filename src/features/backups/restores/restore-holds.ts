import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { qualifiedName } from '../../../api/metadata.js';
import { isDatabaseBehind, type ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { HoldsClusters, type Hold, type HoldSource } from '../../../core/inventory/clusters/holds.js';

/** Keeps a cluster as it is until its restore has put the data in place. A restore that fails removes the cluster. */
@HoldsClusters()
@Injectable()
export class RestoreHolds implements HoldSource {
  constructor(private readonly clusters: ClusterStore) {}

  holdsOn(cluster: ClusterRecord): Hold[] {
    if (cluster.restore?.seeded !== false || isDatabaseBehind(cluster)) return [];
    const by = `EtcdRestore ${cluster.restore.name}`;
    return [
      { by, blocks: ['passes'], reason: 'Restoring', message: `The ${by} is putting its data in place` },
      {
        by,
        blocks: ['spec', 'metadata'],
        reason: 'BeingRestored',
        message: `The ${by} is making ${qualifiedName(cluster)}. Wait until it has ended.`,
      },
    ];
  }

  async onCatchUp(manager: EntityManager, cluster: ClusterRecord): Promise<void> {
    if (cluster.restore) await this.clusters.note(manager, cluster, { restore: { ...cluster.restore, seeded: true } });
  }
}
