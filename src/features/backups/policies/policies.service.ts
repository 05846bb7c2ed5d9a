import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import type { EtcdBackupPolicy, PolicyManifest } from '../../../api/backup-policy.js';
import type { UndatedCondition } from '../../../api/conditions.js';
import { API_VERSION, type ObjectName } from '../../../api/metadata.js';
import { renderTemplate, stampedName } from '../../../api/url-template.js';
import { DeclaredKindService } from '../../../core/inventory/declared-kind-service.js';
import type { NewColumns } from '../../../core/inventory/declared.store.js';
import { presentDeclaredMetadata, type DeclarationSource } from '../../../core/inventory/stored-object.js';
import { invalid, withPaths, type FieldProblem } from '../../../lib/errors.js';
import { count } from '../../../lib/words.js';
import { BackupChecker } from '../backup-checker.js';
import { checkScheduleAlone } from '../schedules/schedule-rules.js';
import { describeSchedule } from '../schedules/schedule-wording.js';
import { scheduleFor } from './policy-schedule.js';
import type { PolicyRecord } from './policy.entity.js';
import { PolicyStore } from './policy.store.js';

const DESTINATION = 'spec.template.backupTemplate.destination';

function inPolicyTerms(path: string): string {
  return path.replace(/^spec\./, 'spec.template.');
}

/** All of a policy's schedules run at about the same time, so the time alone does not keep their backups apart. */
function checkUrlsDiffer({ metadata, spec }: PolicyManifest): void {
  const createdAt = new Date();
  const urlFor = (cluster: ObjectName): string => {
    const schedule = scheduleFor({ ...metadata, spec }, cluster).metadata;
    const fields = {
      ...schedule,
      name: stampedName(schedule.name, createdAt),
      uid: JSON.stringify(cluster),
      createdAt,
      clusterName: cluster.name,
    };
    return renderTemplate(spec.template.backupTemplate.destination.objectURLTemplate, fields);
  };
  const own = urlFor({ namespace: 'a', name: 'a' });
  const lacking = [
    ...(spec.allNamespaces && own === urlFor({ namespace: 'b', name: 'a' }) ? ['{{ .Namespace }}'] : []),
    ...(own === urlFor({ namespace: 'a', name: 'b' }) ? ['{{ .ClusterName }}'] : []),
  ];
  if (lacking.length > 0)
    throw invalid(
      `${DESTINATION}.objectURLTemplate`,
      `Could give the backups of two clusters the same name. Add ${lacking.join(' and ')}.`,
    );
}

function verdictOf({ coverage, generation, spec }: PolicyRecord): Omit<UndatedCondition, 'type'> {
  if (coverage?.observedGeneration !== generation)
    return { status: 'False', reason: 'Pending', message: 'The hub has yet to bring its schedules up to date' };
  const { counts, uncovered } = coverage;
  const covers = `It covers ${counts.covered} of ${count(counts.selected, 'cluster')}`;
  if (uncovered[0])
    return {
      status: 'False',
      reason: 'Uncovered',
      message: `${covers}. ${uncovered[0].cluster}: ${uncovered[0].message}`,
    };
  if (spec.template.paused)
    return { status: 'False', reason: 'Paused', message: 'spec.template.paused is set, so no backup is taken' };
  return { status: 'True', reason: 'Covered', message: counts.selected > 0 ? covers : 'No cluster matches yet' };
}

@Injectable()
export class PoliciesService extends DeclaredKindService<'EtcdBackupPolicy', PolicyRecord, EtcdBackupPolicy> {
  readonly kind = 'EtcdBackupPolicy';

  constructor(
    readonly store: PolicyStore,
    private readonly checks: BackupChecker,
  ) {
    super();
  }

  present(policy: PolicyRecord): EtcdBackupPolicy {
    const {
      observedGeneration = 0,
      counts = { selected: 0, covered: 0 },
      uncovered = [],
      changedAt,
    } = policy.coverage ?? {};
    const dates = {
      lastTransitionTime: changedAt ?? policy.createdAt.toISOString(),
      observedGeneration: policy.generation,
    };
    const status = {
      observedGeneration,
      counts,
      uncovered,
      conditions: [{ type: 'Ready', ...verdictOf(policy), ...dates }],
    };
    return {
      apiVersion: API_VERSION,
      kind: this.kind,
      metadata: presentDeclaredMetadata(policy),
      spec: policy.spec,
      status,
    };
  }

  override async declare(
    manager: EntityManager,
    manifest: PolicyManifest,
    stored: PolicyRecord | null,
    source: DeclarationSource,
  ): Promise<WriteOutcome> {
    const outcome = await super.declare(manager, manifest, stored, source);
    return outcome.action === 'unchanged'
      ? outcome
      : { ...outcome, summary: describeSchedule(manifest.spec.template, new Date()) };
  }

  protected async create(manager: EntityManager, manifest: PolicyManifest, row: NewColumns): Promise<FieldProblem[]> {
    const warnings = await this.prepareChange(manager, manifest);
    await this.store.insert(manager, { ...row, spec: manifest.spec });
    return warnings;
  }

  protected async prepareChange(manager: EntityManager, manifest: PolicyManifest): Promise<FieldProblem[]> {
    const { metadata, spec } = manifest;
    let warnings: FieldProblem[];
    try {
      warnings = checkScheduleAlone(scheduleFor({ ...metadata, spec }, { namespace: metadata.namespace, name: 'any' }));
    } catch (error) {
      throw withPaths(error, inPolicyTerms);
    }
    checkUrlsDiffer(manifest);
    const secrets = await this.checks.missingSecrets(
      manager,
      metadata.namespace,
      spec.template.backupTemplate.destination,
      DESTINATION,
    );
    return [...warnings.map(({ path, message }) => ({ path: inPolicyTerms(path), message })), ...secrets];
  }
}
