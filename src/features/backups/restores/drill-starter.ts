import { Injectable } from '@nestjs/common';
import { randomBytes, randomInt } from 'node:crypto';
import { IsNull, type EntityManager } from 'typeorm';
import type { DrillPlace } from '../../../api/backup.js';
import { largestDatabaseOf } from '../../../api/cluster-status.js';
import type { ClusterSpec } from '../../../api/cluster.js';
import { metadataSchema, qualifiedName } from '../../../api/metadata.js';
import { DRILL_LABEL, restoreSpecSchema } from '../../../api/restore.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { FROM_API, newColumns } from '../../../core/inventory/stored-object.js';
import type { LogPoint } from '../../../core/operations/operation-backups.js';
import { Refusal, withPaths } from '../../../lib/errors.js';
import { BackupOutcomeRecorder, requireCompleted } from '../backup-outcome-recorder.js';
import { BackupRecord } from '../backup.entity.js';
import { baseFor, pointIn } from '../log/point-finder.js';
import { spansOf } from '../log/window-choice.js';
import { WindowStore } from '../log/window.store.js';
import type { ScheduleRecord } from '../schedules/schedule.entity.js';
import { RestoresService } from './restores.service.js';

const GIB = 2 ** 30;

/** Unless told otherwise, a drill runs in the source's context, and there in its namespace and storage class. */
function scratchSpec(place: DrillPlace, databaseBytes: number, source: ClusterRecord | null): Partial<ClusterSpec> {
  const { timeout: _timeout, context = source?.context ?? undefined, ...given } = place;
  const localSourceSpec = source?.context === context ? source?.spec : undefined;
  // Room for the database twice over, and for etcd's log.
  const size = `${Math.ceil((2 * databaseBytes) / GIB + 0.5)}Gi`;
  return {
    // Whoever asks for the drill may not be allowed to run a custom image or pod in the source's namespace.
    targetNamespace: given.image || given.pod ? undefined : localSourceSpec?.targetNamespace,
    ...given,
    storage: { size, storageClassName: localSourceSpec?.storage?.storageClassName, ...given.storage },
    provider: 'native',
    context,
    size: 1,
    deletionPolicy: 'Delete',
  };
}

/** A drill is a restore into a scratch cluster of one member, which is checked and then removed. */
@Injectable()
export class DrillStarter {
  constructor(
    private readonly restores: RestoresService,
    private readonly outcomes: BackupOutcomeRecorder,
    private readonly clusters: ClusterStore,
    private readonly windows: WindowStore,
  ) {}

  /** Any revision of the schedule's newest window is as likely as any other. Its base's backup gets the drill's result. */
  async randomPointOf(
    manager: EntityManager,
    { uid }: ScheduleRecord,
  ): Promise<{ backup: BackupRecord; point: LogPoint } | undefined> {
    const [span] = spansOf(await this.windows.all({ scheduleUid: uid }, manager));
    if (!span) return undefined;
    const revision = span.from.revision + randomInt(span.to.revision - span.from.revision + 1);
    const base = baseFor(span.window, { revision });
    const backup =
      base && (await manager.findOneBy(BackupRecord, { uid: base.backupUid, deletionRequestedAt: IsNull() }));
    if (!base || !backup) return undefined;
    return { backup, point: pointIn(span.window, base, { revision, time: span.to.time, warnings: [] }) };
  }

  /** Runs inside `Inventory.change`. Throws a refusal whose field paths are those of `place`. */
  async start(manager: EntityManager, backup: BackupRecord, place: DrillPlace, point?: LogPoint): Promise<void> {
    const facts = requireCompleted(backup);
    if (backup.drill?.phase === 'Running')
      throw new Refusal('AlreadyExists', `A drill of ${qualifiedName(backup)} is running. Wait until it has ended.`);
    const source = backup.clusterUid ? await this.clusters.find({ uid: backup.clusterUid }, manager) : null;
    // A later point may be larger than its base.
    const databaseBytes = Math.max(
      facts.snapshotSizeBytes,
      point ? largestDatabaseOf(source?.reading?.detail.members ?? []) : 0,
    );
    const name = `drill-${randomBytes(4).toString('hex')}`;
    const labels = { [DRILL_LABEL]: backup.name };
    const spec = restoreSpecSchema.parse({
      source: { backup: backup.name },
      clusterTemplate: { clusterName: name, metadata: { labels }, spec: scratchSpec(place, databaseBytes, source) },
      // The restored data is checked at the recorded revision, which a bump would compact.
      bumpRevision: 0,
      timeout: place.timeout,
    });
    const metadata = metadataSchema.parse({ namespace: backup.namespace, name, labels });
    const row = await newColumns(manager, metadata, FROM_API);
    await this.restores.begin(manager, row, spec, true, point).catch((error: unknown) => {
      throw withPaths(error, (path) => path.replace('spec.clusterTemplate.spec.', ''));
    });
    await this.outcomes.noteDrill(manager, backup, {
      phase: 'Running',
      message: `Restoring${point ? ` revision ${point.revision}` : ''} into the scratch cluster ${name}`,
      backup: backup.name,
      restore: name,
      startTime: row.createdAt.toISOString(),
    });
  }
}
