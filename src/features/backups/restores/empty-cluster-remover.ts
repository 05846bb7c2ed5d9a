import { Injectable } from '@nestjs/common';
import { Reason } from '../../../api/reason.js';
import { hasUsers } from '../../../clients/etcd/auth.js';
import { currentRevision, liftWriteStop, stopWrites } from '../../../clients/etcd/maintenance.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { EtcdSessionPool } from '../../../core/access/etcd-session-pool.js';
import { wait, type Requeue } from '../../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import { FROM_API } from '../../../core/inventory/stored-object.js';
import { Failure } from '../../../lib/errors.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { ALREADY_EXISTS, alreadyExists } from './restore-admission.js';
import type { RestoreRecord } from './restore.entity.js';

const FIRST_REVISION = 1;

/** Deletes an empty cluster that started only because its resource was applied before its restore's resource. */
@Injectable()
export class EmptyClusterRemover {
  constructor(
    private readonly inventory: Inventory,
    private readonly clusters: ClustersService,
    private readonly sessions: EtcdSessionPool,
    private readonly events: EventStore,
  ) {}

  /** Throws a `Failure` once the cluster has been written to. */
  async remove(cluster: ClusterRecord, restore: RestoreRecord): Promise<Requeue> {
    const removing = wait('Replacing', `Removing the empty cluster ${cluster.name}`, 500);
    if (cluster.deletionRequestedAt) return removing;
    if (cluster.spec.paused) return wait(Reason.Paused, `The cluster ${cluster.name} has spec.paused set`);
    if (!(await this.stopWritesIfUnwritten(cluster)))
      return wait('Replacing', `Waiting for ${cluster.name} to answer, to see that it is empty`, 500);
    await this.inventory.change(cluster, async (manager) => {
      // The custom resource releases this cluster, and later takes over the restored cluster.
      const spec = { ...cluster.spec, deletionPolicy: 'Delete', finalBackup: undefined } as const;
      const released = { ...FROM_API, origin: 'released' } as const;
      await this.clusters.edit(manager, cluster, { ...released, spec, deletionRequestedAt: new Date() });
      const message = `Nothing has been written to it, so it makes way for the EtcdRestore ${restore.name}`;
      await this.events.record(cluster, { type: 'Normal', reason: 'Replacing', message }, manager);
    });
    return removing;
  }

  /** Writes are stopped before the last check, so that no write can be acknowledged and then lost. */
  private stopWritesIfUnwritten(cluster: ClusterRecord): Promise<boolean> {
    return this.sessions.visit(cluster, async (visit) => {
      const { members } = visit.observation;
      const member = hasQuorum(visit.observation) && members.find(({ healthy }) => healthy);
      const client = member && visit.clientOf(member.id);
      if (!client) return false;
      const isUnwritten = async (): Promise<boolean> =>
        (await currentRevision(client)) === FIRST_REVISION && !(await hasUsers(client));
      if (await isUnwritten()) {
        await stopWrites(client);
        if (await isUnwritten()) return true;
      }
      await liftWriteStop(client);
      throw new Failure(ALREADY_EXISTS, alreadyExists(cluster));
    });
  }
}
