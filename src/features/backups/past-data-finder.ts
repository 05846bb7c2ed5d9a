import { Injectable } from '@nestjs/common';
import type { PastFields } from '../../api/going-back.js';
import { qualifiedName } from '../../api/metadata.js';
import { lineageOf } from '../../core/inventory/clusters/cluster-lineage.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { LogPoint, PastData } from '../../core/operations/operation-backups.js';
import { notSafe } from '../../core/operations/procedure.js';
import { invalid, Refusal } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { sentence } from '../../lib/words.js';
import { requireCompleted } from './backup-outcome-recorder.js';
import { asStoreRefusal } from './backup-reader.js';
import { BackupStore } from './backup.store.js';
import { baseFor, PointFinder, pointIn, wantedPointOf } from './log/point-finder.js';
import type { WindowSpan } from './log/window-choice.js';

const FIND_TIMEOUT_MS = 60_000;

function dataAt(point: LogPoint): PastData {
  const { window: _window, base: _base, ...data } = point;
  return { ...data, point };
}

/** A window that has failed a check counts only as far as it was proven. */
function endOf({ window, from, to }: WindowSpan): LogPoint[] {
  const isUnsound =
    window.ending?.fault === 'Unsound' && to.revision > (window.proof.verifiedRevision ?? from.revision);
  const base = !isUnsound && baseFor(window, { revision: to.revision });
  return base ? [pointIn(window, base, { ...to, warnings: [] })] : [];
}

/** Finds the data that an operation is to start a cluster on. Its methods throw a refusal. */
@Injectable()
export class PastDataFinder {
  constructor(
    private readonly backups: BackupStore,
    private readonly points: PointFinder,
  ) {}

  async find(cluster: ClusterRecord, fields: PastFields): Promise<PastData> {
    if (fields.backup) return this.backupNamed(cluster, fields.backup);
    if (!fields.time && !fields.revision) return this.latestOf(cluster);
    const point = withDeadline(FIND_TIMEOUT_MS, undefined, (signal) =>
      this.points.find(cluster, wantedPointOf(fields), signal),
    );
    return dataAt(await point.catch(asStoreRefusal));
  }

  private async backupNamed(cluster: ClusterRecord, name: string): Promise<PastData> {
    try {
      const backup = await this.backups.require({ namespace: cluster.namespace, name });
      const { revision, etcdVersion, clusterId, lineage, snapshotTime: time, ...rest } = requireCompleted(backup);
      const warnings = [
        backup.source !== cluster.name && `That backup is of ${backup.source}, and not of ${cluster.name}.`,
        backup.flag && `That backup is flagged: ${sentence(backup.flag.message)}`,
      ].filter((warning) => typeof warning === 'string');
      const facts = { keyCount: rest.keyCount, snapshotSizeBytes: rest.snapshotSizeBytes };
      return { revision, etcdVersion, clusterId, lineage, time, warnings, facts, backup: { uid: backup.uid, name } };
    } catch (error) {
      throw error instanceof Refusal ? invalid('backup', error.message) : error;
    }
  }

  /** It does not wait for the log to catch up, since the cluster is lost. */
  private async latestOf(cluster: ClusterRecord): Promise<PastData> {
    const { id } = lineageOf(cluster);
    const ends = (await this.points.spans(cluster)).flatMap(endOf).filter(({ lineage }) => lineage === id);
    const backups = cluster.lastBackup ? [await this.backupNamed(cluster, cluster.lastBackup.name)] : [];
    const [latest] = [...ends.map(dataAt), ...backups].sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
    if (latest) return latest;
    const cause = `${qualifiedName(cluster)} has no log and no good backup of its present data`;
    const remedy = 'Wait for its context, or give another backup as backup (etcdhub failover --backup)';
    throw notSafe(`${cause}, which is therefore only on its volumes. ${remedy}.`);
  }
}
