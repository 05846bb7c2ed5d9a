import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import { POLICY_LABEL } from '../../../api/backup-policy.js';
import type { EtcdBackupSchedule, ScheduleManifest } from '../../../api/backup-schedule.js';
import { BACKUP_ANNOTATION, KSTONE_GROUP } from '../../../api/kstone.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { qualifiedName } from '../../../api/metadata.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { ContextsService } from '../../../core/inventory/contexts/contexts.service.js';
import { DeclaredKindService } from '../../../core/inventory/declared-kind-service.js';
import type { NewColumns } from '../../../core/inventory/declared.store.js';
import { checkEditableByApi } from '../../../core/inventory/editing.js';
import { FROM_API, type DeclarationSource, type Edit } from '../../../core/inventory/stored-object.js';
import { invalid, Refusal, withPaths, type FieldProblem } from '../../../lib/errors.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { BackupChecker, unknownSource } from '../backup-checker.js';
import { WindowStore } from '../log/window.store.js';
import { nextDue } from './due-times.js';
import { checkScheduleAlone } from './schedule-rules.js';
import { presentSchedule } from './schedule-view.js';
import { describeSchedule } from './schedule-wording.js';
import { ScheduleRecord } from './schedule.entity.js';
import { ScheduleStore } from './schedule.store.js';

const TEMPLATE = 'spec.backupTemplate';
const DRILL_CONTEXT = 'spec.drill.context';

@Injectable()
export class SchedulesService extends DeclaredKindService<'EtcdBackupSchedule', ScheduleRecord, EtcdBackupSchedule> {
  readonly kind = 'EtcdBackupSchedule';

  constructor(
    readonly store: ScheduleStore,
    private readonly checks: BackupChecker,
    private readonly clusters: ClusterStore,
    private readonly contexts: ContextsService,
    private readonly windows: WindowStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    super();
  }

  async present(schedule: ScheduleRecord, manager?: EntityManager): Promise<EtcdBackupSchedule> {
    return presentSchedule(schedule, schedule.logScan ? await this.windows.shownOf(schedule.uid, manager) : undefined);
  }

  override async declare(
    manager: EntityManager,
    manifest: ScheduleManifest,
    stored: ScheduleRecord | null,
    source: DeclarationSource,
  ): Promise<WriteOutcome> {
    const outcome = await super.declare(manager, manifest, stored, source);
    return outcome.action === 'unchanged'
      ? outcome
      : { ...outcome, summary: describeSchedule(manifest.spec, new Date()) };
  }

  /** A deleted schedule needs no cleanup, so it is removed at once. Its backups stay. */
  override async edit(manager: EntityManager, stored: ScheduleRecord, edit: Edit<ScheduleRecord>): Promise<void> {
    if (edit.deletionRequestedAt) return this.store.forget(manager, stored);
    await super.edit(manager, stored, edit);
    if (edit.origin === 'resource' && stored.ownerUid) await this.store.save(stored, { ownerUid: null }, manager);
  }

  /** Keeps the schedule that a kstone cluster's annotation asks for, or removes it once there is none. */
  async declareFor(
    manager: EntityManager,
    cluster: ClusterRecord,
    translated: unknown,
  ): Promise<WriteOutcome | undefined> {
    const manifest = translated === undefined ? undefined : parseManifestOf(this.kind, translated);
    const stored = await this.store.findNamed(cluster, manager);
    if (stored && stored.ownerUid !== cluster.uid) {
      const message = `Has no effect, since the EtcdBackupSchedule ${stored.name} was declared on its own.`;
      return manifest && { action: 'unchanged', changes: [], warnings: [{ path: BACKUP_ANNOTATION, message }] };
    }
    if (!manifest) return stored ? this.store.forget(manager, stored).then(() => undefined) : undefined;
    // A custom resource of the same name may take the schedule over.
    const outcome = await this.declare(manager, manifest, stored, { ...FROM_API, origin: 'released' });
    if (!stored) await this.store.save(await this.store.require(cluster, manager), { ownerUid: cluster.uid }, manager);
    return { ...outcome, warnings: outcome.warnings?.map(({ message }) => ({ path: BACKUP_ANNOTATION, message })) };
  }

  protected async create(manager: EntityManager, manifest: ScheduleManifest, row: NewColumns): Promise<FieldProblem[]> {
    const { warnings, clusterMissing } = await this.check(manager, manifest);
    const { spec } = manifest;
    const nextRunAt = nextDue({ uid: row.uid, spec }, spec.schedule, new Date());
    const nextDrillAt = nextDue({ uid: row.uid, spec }, spec.drill?.schedule, new Date());
    await this.store.insert(manager, { ...row, spec, nextRunAt, nextDrillAt, clusterMissing });
    return warnings;
  }

  /** A due time is recomputed only when a field that it depends on changes, so that no other edit skips a slot. */
  protected async prepareChange(
    manager: EntityManager,
    manifest: ScheduleManifest,
    stored: ScheduleRecord,
    changes: string[],
  ): Promise<FieldProblem[]> {
    const { warnings, clusterMissing } = await this.check(manager, manifest);
    if (clusterMissing !== stored.clusterMissing) await this.store.save(stored, { clusterMissing }, manager);
    const { spec } = manifest;
    const due = (schedule: string | undefined): Date | null => nextDue({ uid: stored.uid, spec }, schedule, new Date());
    const moved = (field: RegExp): boolean =>
      changes.some((path) => field.test(path) || /^spec\.(timeZone|jitter|paused)$/.test(path));
    if (moved(/^spec\.schedule$/))
      await this.store.save(stored, { nextRunAt: due(spec.schedule), retimedAt: new Date() }, manager);
    if (moved(/^spec\.drill(\.schedule)?$/))
      await this.store.save(stored, { nextDrillAt: due(spec.drill?.schedule) }, manager);
    return warnings;
  }

  /** A missing cluster only warns: it may be declared later, or be made again. */
  private async check(
    manager: EntityManager,
    manifest: ScheduleManifest,
  ): Promise<{ warnings: FieldProblem[]; clusterMissing: boolean }> {
    const own = checkScheduleAlone(manifest);
    const { namespace } = manifest.metadata;
    const { backupTemplate, drill } = manifest.spec;
    const cluster = await this.checks.findSource(manager, namespace, backupTemplate.source, `${TEMPLATE}.source`);
    if (drill?.context) {
      await this.contexts.checkUsableFrom(namespace, drill.context, manager).catch((error: unknown) => {
        throw withPaths(error, () => DRILL_CONTEXT);
      });
    } else if (drill && cluster && !cluster.context && !this.settings.defaultContext) {
      throw invalid(DRILL_CONTEXT, `Is required, since ${cluster.name} is in no context of its own.`);
    }
    const warnings = [
      ...own,
      ...(cluster ? [] : [unknownSource(namespace, backupTemplate.source, `${TEMPLATE}.source`)]),
      ...(await this.checks.missingSecrets(manager, namespace, backupTemplate.destination, `${TEMPLATE}.destination`)),
    ];
    return { warnings, clusterMissing: !cluster && backupTemplate.source.cluster !== undefined };
  }

  protected override async checkEditable(manager: EntityManager, stored: ScheduleRecord): Promise<void> {
    checkEditableByApi(this.kind, stored);
    if (stored.origin === 'policy') {
      const policy = qualifiedName({
        namespace: stored.secretNamespace ?? stored.namespace,
        name: stored.labels[POLICY_LABEL] ?? '',
      });
      throw new Refusal(
        'ManagedByPolicy',
        `This schedule belongs to the EtcdBackupPolicy ${policy}. Change that, or the cluster's labels.`,
      );
    }
    const { ownerUid } = stored;
    const owner = ownerUid && (await this.clusters.find({ uid: ownerUid }, manager));
    if (owner && owner.resourceKind?.includes(KSTONE_GROUP)) checkEditableByApi('EtcdCluster', owner);
  }
}
