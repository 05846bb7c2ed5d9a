import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { BackupManifest, BackupSpec, EtcdBackup } from '../../api/backup.js';
import type { ListQuery, Page } from '../../api/listing.js';
import { metadataSchema, type Metadata } from '../../api/metadata.js';
import { faultInObjectUrl } from '../../api/object-url.js';
import { renderTemplate, stampedName } from '../../api/url-template.js';
import { DeclaredKindService } from '../../core/inventory/declared-kind-service.js';
import type { NewColumns } from '../../core/inventory/declared.store.js';
import { checkNotBeingDeleted } from '../../core/inventory/editing.js';
import { FROM_API, newColumns, type Edit } from '../../core/inventory/stored-object.js';
import { parseEndpoint } from '../../lib/address.js';
import { invalid, problemIf, refuse, type FieldProblem } from '../../lib/errors.js';
import { quote, shortName } from '../../lib/words.js';
import { JobStore } from '../../platform/runtime/job.store.js';
import { BackupChecker, unknownSource } from './backup-checker.js';
import { presentBackup } from './backup-view.js';
import { BACKUP_QUEUE, backupJob, BackupRecord, clusterNameOf, type BackupWork } from './backup.entity.js';
import { BackupStore } from './backup.store.js';
import { ClusterBackupStatusWriter } from './cluster-backup-status-writer.js';
import { ALREADY_FINISHED, backupFromStatus } from './from-status.js';

/** Runs in the transaction that changed a backup's phase, flag or drill, or asked for its deletion. */
export type BackupListener = (manager: EntityManager, backup: BackupRecord, completed: boolean) => Promise<void>;

type BackupQuery = ListQuery & { namespace?: string; cluster?: string };
type Initiator = Partial<Pick<BackupRecord, 'scheduleUid' | 'finalForGeneration' | 'secretNamespace'>> &
  Pick<BackupWork, 'forOperation' | 'forLog' | 'oldSide'>;

/** Whoever could change where a backup is read from could send the policy's credentials there. */
export const BORROWED_ACCESS =
  "Cannot be set: the backup is read with the Secrets of another namespace's EtcdBackupPolicy.";

function renderUrl({ destination }: BackupSpec, row: NewColumns, source: string): string {
  const clusterName = clusterNameOf({ source }) ?? parseEndpoint(source)?.host ?? '';
  const url = renderTemplate(destination.objectURLTemplate, { ...row, clusterName });
  const fault = faultInObjectUrl(url);
  if (!fault) return url;
  throw invalid('spec.destination.objectURLTemplate', `Gives ${quote(url)}. ${fault}`);
}

@Injectable()
export class BackupsService extends DeclaredKindService<'EtcdBackup', BackupRecord, EtcdBackup> {
  readonly kind = 'EtcdBackup';
  readonly present = presentBackup;

  private readonly listeners: BackupListener[] = [];

  constructor(
    readonly store: BackupStore,
    private readonly checks: BackupChecker,
    private readonly clusterStatus: ClusterBackupStatusWriter,
    private readonly jobs: JobStore,
  ) {
    super();
  }

  override list({ cluster, ...query }: BackupQuery): Promise<Page<EtcdBackup>> {
    return super.list(query, cluster ? { source: cluster } : {});
  }

  /** Starts a backup that the hub itself asks for, named after `base` and `time`. Throws a refusal. */
  async start(
    manager: EntityManager,
    { name: base, ...given }: Pick<Metadata, 'namespace' | 'name' | 'labels' | 'annotations'>,
    time: Date,
    spec: BackupSpec,
    initiator: Initiator,
  ): Promise<BackupRecord> {
    const name = stampedName(base, time);
    const row = await newColumns(manager, metadataSchema.parse({ ...given, name }), FROM_API);
    if (await this.store.findNamed(row, manager)) row.name = `${shortName(name, 54)}-${row.uid.slice(0, 8)}`;
    return this.insert(manager, row, spec, initiator);
  }

  override async edit(manager: EntityManager, stored: BackupRecord, edit: Edit<BackupRecord>): Promise<void> {
    await super.edit(manager, stored, edit);
    Object.assign(stored, edit);
    if (!stored.deletionRequestedAt) return;
    await this.jobs.send(manager, BACKUP_QUEUE, backupJob(stored));
    await this.notifyListeners(manager, stored, false);
  }

  /** Stores a change to a backup, and passes it on to the backup's cluster and schedule. */
  async saveAndNotify(manager: EntityManager, backup: BackupRecord, columns: Partial<BackupRecord>): Promise<void> {
    await this.store.save(backup, columns, manager);
    await this.notifyListeners(manager, backup, columns.phase === 'Completed');
  }

  onChanged(listener: BackupListener): void {
    this.listeners.push(listener);
  }

  protected async create(manager: EntityManager, manifest: BackupManifest, row: NewColumns): Promise<FieldProblem[]> {
    const { spec } = manifest;
    const reported = backupFromStatus(manifest);
    if (reported) {
      await this.store.insert(manager, { ...row, spec, ...reported });
      return [ALREADY_FINISHED];
    }
    const { clusterUid } = await this.insert(manager, row, spec, {});
    return [
      ...(clusterUid ? [] : [unknownSource(row.namespace, spec.source, 'spec.source')]),
      ...(await this.checks.missingSecrets(manager, row.namespace, spec.destination, 'spec.destination')),
    ];
  }

  protected prepareChange(
    _manager: EntityManager,
    _manifest: BackupManifest,
    stored: BackupRecord,
    changes: string[],
  ): Promise<FieldProblem[]> {
    const message = 'Cannot be changed: a backup runs once. Declare another, under a new name.';
    // The fields that say how to reach the object may change for as long as the object is kept.
    const fixed =
      /^spec\.(source|timeout|destination\.(objectURLTemplate|compression))|^spec\.destination\.encryption$/;
    const problems = changes.flatMap((path) => [
      ...problemIf(fixed.test(path), path, message),
      ...problemIf(stored.secretNamespace && path.startsWith('spec.destination'), path, BORROWED_ACCESS),
    ]);
    return problems.length > 0 ? Promise.reject(refuse('Invalid', problems)) : Promise.resolve([]);
  }

  protected override checkChangeWhileDeleting(stored: BackupRecord, changes: string[]): void {
    if (changes.join() !== 'spec.deletionPolicy') checkNotBeingDeleted(stored);
  }

  private async insert(
    manager: EntityManager,
    row: NewColumns,
    spec: BackupSpec,
    { forOperation, forLog, oldSide, ...initiator }: Initiator,
  ): Promise<BackupRecord> {
    const cluster = await this.checks.findSource(manager, row.namespace, spec.source, 'spec.source');
    const source = cluster?.name ?? spec.source.clusterURL;
    if (!source) throw refuse('Invalid', [unknownSource(row.namespace, spec.source, 'spec.source')]);
    const backup = manager.create(BackupRecord, {
      ...row,
      ...initiator,
      spec,
      source,
      clusterUid: cluster?.uid ?? null,
      objectUrl: renderUrl(spec, row, source),
      phase: 'BackingUp',
      unfinished: true,
      work: {
        reason: 'Queued',
        message: 'Waiting for its turn',
        attempts: 0,
        failures: 0,
        forOperation,
        forLog,
        oldSide,
      },
    });
    await this.store.insert(manager, backup);
    await this.jobs.send(manager, BACKUP_QUEUE, backupJob(backup, cluster));
    return backup;
  }

  private async notifyListeners(manager: EntityManager, backup: BackupRecord, completed: boolean): Promise<void> {
    await this.clusterStatus.onBackupChanged(manager, backup, completed);
    for (const listener of this.listeners) await listener(manager, backup, completed);
  }
}
