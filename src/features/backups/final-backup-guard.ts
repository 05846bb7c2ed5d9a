import { Injectable } from '@nestjs/common';
import { IsNull, Not, type EntityManager } from 'typeorm';
import { backupSpecSchema } from '../../api/backup.js';
import { blocked, done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { HoldsClusters, type HoldSource } from '../../core/inventory/clusters/holds.js';
import { Refusal } from '../../lib/errors.js';
import { Inventory } from '../../platform/database/inventory.js';
import { BackupRecord } from './backup.entity.js';
import { BackupsService } from './backups.service.js';

const RETRY_MS = 60_000;
const REMEDY = 'Nothing is deleted without it. Correct spec.finalBackup, or remove it.';

function hasQuorumSince({ reading }: ClusterRecord, { work }: BackupRecord): boolean {
  return (reading?.detail.lastQuorum?.time ?? '') > (work.completionTime ?? '');
}

/** Holds back a cluster's deletion until the backup in its `spec.finalBackup` has completed. */
@HoldsClusters()
@Injectable()
export class FinalBackupGuard implements HoldSource {
  constructor(
    private readonly inventory: Inventory,
    private readonly backups: BackupsService,
  ) {}

  async beforeDeletion(cluster: ClusterRecord): Promise<HookResult> {
    const { spec, progress } = cluster;
    const neverMade = !progress.applied && progress.published.endpoints.length === 0 && !spec.connection;
    if (!spec.finalBackup || neverMade) return done;
    try {
      const { name, phase, work, flag } = await this.inventory.change(cluster, (manager) =>
        this.currentFor(manager, cluster),
      );
      if (flag?.reason === 'NoQuorum') {
        const accept = `To go on with it all the same, run: etcdhub backup accept ${cluster.namespace}/${name}`;
        const message = `${name}: ${flag.message}. Another is taken once quorum is back. ${accept}`;
        return blocked('FinalBackupFlagged', message);
      }
      if (phase === 'Completed') return done;
      if (phase === 'BackingUp') return wait('FinalBackup', `Waiting for the final backup ${name}`, 500);
      return blocked('FinalBackupFailed', `The final backup failed. ${work.message} ${REMEDY}`);
    } catch (error) {
      if (error instanceof Refusal) return blocked('FinalBackupFailed', `${error.message} ${REMEDY}`);
      throw error;
    }
  }

  /** Any edit of the cluster starts a new backup: a deletion that was paused must not end on an old snapshot. */
  private async currentFor(manager: EntityManager, cluster: ClusterRecord): Promise<BackupRecord> {
    const { uid, namespace, name, generation, labels, annotations } = cluster;
    const where = { clusterUid: uid, finalForGeneration: Not(IsNull()), deletionRequestedAt: IsNull() };
    const last = await manager.findOne(BackupRecord, { where, order: { createdAt: 'DESC' } });
    const failedLongAgo =
      last?.phase === 'Failed' && Date.now() > Date.parse(last.work.completionTime ?? '') + RETRY_MS;
    const canRetakeWithQuorum = last?.flag?.reason === 'NoQuorum' && hasQuorumSince(cluster, last);
    if (last?.finalForGeneration === generation && !failedLongAgo && !canRetakeWithQuorum) return last;
    if (last && last.phase !== 'Completed') await this.backups.edit(manager, last, { deletionRequestedAt: new Date() });
    const spec = backupSpecSchema.parse({ source: { cluster: name }, ...cluster.spec.finalBackup });
    const metadata = { namespace, name: `${name}-final`, labels, annotations };
    return this.backups.start(manager, metadata, new Date(), spec, { finalForGeneration: generation });
  }
}
