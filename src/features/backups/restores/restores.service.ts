import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { API_VERSION, type ObjectName } from '../../../api/metadata.js';
import type { EtcdRestore, RestoreManifest, RestoreSpec } from '../../../api/restore.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import { DeclaredKindService } from '../../../core/inventory/declared-kind-service.js';
import type { NewColumns } from '../../../core/inventory/declared.store.js';
import { presentDeclaredMetadata, type Edit } from '../../../core/inventory/stored-object.js';
import type { LogPoint } from '../../../core/operations/operation-backups.js';
import { Refusal, refuse, type FieldProblem } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { storableText } from '../../../lib/words.js';
import { JobStore } from '../../../platform/runtime/job.store.js';
import { completionCondition } from '../backup-view.js';
import { ALREADY_FINISHED, resultFromStatus } from '../from-status.js';
import { ALREADY_EXISTS, RestoreAdmission, type DeclaredRestore } from './restore-admission.js';
import { AWAITING_SCAN, RestoreSourceFinder } from './restore-source-finder.js';
import { RESTORE_QUEUE, restoreJob, RestoreRecord, type RestoreWork } from './restore.entity.js';
import { RestoreStore } from './restore.store.js';

function presentRestore(restore: RestoreRecord): EtcdRestore {
  const { reason, message, startTime, completionTime, revision, keyCount, verified, point } = restore.work;
  return {
    apiVersion: API_VERSION,
    kind: 'EtcdRestore',
    metadata: presentDeclaredMetadata(restore),
    spec: restore.spec,
    status: {
      phase: restore.phase,
      reason,
      message,
      startTime,
      completionTime,
      progress: restore.progress ?? undefined,
      objectURL: verified?.objectURL || undefined,
      snapshotRevision: verified?.revision ?? point?.revision,
      snapshotTime: verified?.recorded?.snapshotTime ?? point?.time,
      revision,
      keyCount,
      revisionBumped: verified && verified.bump > 0,
      conditions: [completionCondition(restore)],
    },
  };
}

@Injectable()
export class RestoresService extends DeclaredKindService<'EtcdRestore', RestoreRecord, EtcdRestore> {
  readonly kind = 'EtcdRestore';
  readonly present = presentRestore;

  constructor(
    readonly store: RestoreStore,
    private readonly admission: RestoreAdmission,
    private readonly sources: RestoreSourceFinder,
    private readonly formerClusters: FormerClusterStore,
    private readonly jobs: JobStore,
  ) {
    super();
  }

  /** Says why this name must not start empty: its latest restore has not completed. Otherwise returns `undefined`. */
  async whyBlockedByRestore(manager: EntityManager, { namespace, name }: ObjectName): Promise<string | undefined> {
    const latest = await this.store.latestInto(manager, { namespace, name });
    if (!latest || latest.phase === 'Completed' || latest.work.reason === ALREADY_EXISTS) return undefined;
    const former = await this.formerClusters.find({ namespace, name }, manager);
    if (latest.phase === 'Failed' && former?.cause === 'Deleted' && former.endedAt > latest.createdAt) return undefined;
    const state = `The EtcdRestore ${latest.name} was to make this cluster, and is ${latest.phase}`;
    return `${state}. Restore it again, or delete that restore to start with an empty one.`;
  }

  override async edit(manager: EntityManager, stored: RestoreRecord, edit: Edit<RestoreRecord>): Promise<void> {
    await super.edit(manager, stored, edit);
    await this.jobs.send(manager, RESTORE_QUEUE, restoreJob(stored));
  }

  /** Only the restore's job may call this. Any change clears the progress that was shown. */
  async note(restore: RestoreRecord, changes: Partial<RestoreWork>): Promise<void> {
    const work = { ...restore.work, ...changes, message: storableText(changes.message ?? restore.work.message) };
    if (!sameJson(work, restore.work)) await this.store.save(restore, { work, progress: null });
  }

  /** Checks and stores a restore, and its cluster. Resolves to the warnings. A drill may give a point to rebuild from its backup. */
  async begin(
    manager: EntityManager,
    row: NewColumns,
    spec: RestoreSpec,
    isDrill: boolean,
    point?: LogPoint,
  ): Promise<FieldProblem[]> {
    const { warnings, ...links } = await this.admit(manager, { ...row, spec, isDrill });
    const work = { reason: 'Queued', message: 'Waiting for its turn', point };
    await this.store.insert(manager, { ...row, ...links, spec, isDrill, phase: 'Pending', work });
    await this.jobs.send(manager, RESTORE_QUEUE, restoreJob({ ...row, isDrill }));
    return warnings;
  }

  async admit(
    manager: EntityManager,
    restore: DeclaredRestore,
  ): Promise<Pick<RestoreRecord, 'backupUid' | 'clusterUid'> & { warnings: FieldProblem[] }> {
    const namesake = await this.admission.namesakeOf(manager, restore);
    const source = await this.sources.find(manager, restore);
    if (!source)
      return { backupUid: null, clusterUid: null, warnings: [{ path: 'spec.source.cluster', message: AWAITING_SCAN }] };
    const { clusterUid, warnings } = await this.admission.admit(manager, { ...restore, known: source.known }, namesake);
    return { backupUid: source.backupUid, clusterUid, warnings: [...warnings, ...source.warnings] };
  }

  protected async create(manager: EntityManager, manifest: RestoreManifest, row: NewColumns): Promise<FieldProblem[]> {
    const { spec, status } = manifest;
    const reported = resultFromStatus(status);
    if (!reported)
      return this.begin(manager, row, spec, false).catch((error: unknown) => this.refuse(manager, row, spec, error));
    await this.store.insert(manager, { ...row, spec, isDrill: false, ...reported });
    return [ALREADY_FINISHED];
  }

  protected async prepareChange(
    manager: EntityManager,
    { spec }: RestoreManifest,
    stored: RestoreRecord,
    changes: string[],
  ): Promise<FieldProblem[]> {
    const edited = changes.filter((path) => path.startsWith('spec'));
    if (edited.length === 0) return [];
    if (stored.phase !== 'Pending' || stored.clusterUid) {
      const message = 'Cannot be changed: a restore runs once. Delete it, and declare another.';
      const problems = edited.map((path) => ({ path, message }));
      throw refuse('Invalid', problems);
    }
    // The restore has been waiting for a context, and has done nothing yet.
    const { warnings, ...links } = await this.admit(manager, Object.assign(new RestoreRecord(), stored, { spec }));
    await this.store.save(stored, links, manager);
    return warnings;
  }

  /** A refused resource is retried, and would run once the existing cluster was deleted. So it is stored as failed. */
  private async refuse(manager: EntityManager, row: NewColumns, spec: RestoreSpec, error: unknown): Promise<never[]> {
    if (row.origin !== 'resource' || !(error instanceof Refusal && error.code === ALREADY_EXISTS)) throw error;
    const work = { reason: ALREADY_EXISTS, message: error.message, completionTime: new Date().toISOString() };
    await this.store.insert(manager, { ...row, spec, isDrill: false, phase: 'Failed', work });
    return [];
  }
}
