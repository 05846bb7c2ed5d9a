import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { AppliedItem, ApplyResult } from '../../../api/apply-result.js';
import { withSourceLines, type SourceDocument } from '../../../api/documents.js';
import { foreignKindOf, refuseForeign, withSourcePaths } from '../../../api/foreign.js';
import { KINDS, type KindName } from '../../../api/kinds.js';
import { parseManifest, type Manifest } from '../../../api/manifest.js';
import { qualifiedName } from '../../../api/metadata.js';
import { ProviderRegistry } from '../../../core/contract/provider-registry.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import type { WriteMode } from '../../../core/inventory/editing.js';
import type { WritableKind } from '../../../core/inventory/object-writer.js';
import { ReachGuard, type UncheckedManifest } from '../../../core/inventory/reach-guard.js';
import { SecretsService } from '../../../core/inventory/secrets/secrets.service.js';
import { invalid, Refusal, refuse } from '../../../lib/errors.js';
import { valueAt, type JsonObject } from '../../../lib/json.js';
import { AuditStore } from '../../../platform/auth/audit.store.js';
import type { Caller } from '../../../platform/auth/caller.js';
import { alsoLock, Inventory } from '../../../platform/database/inventory.js';
import { namespaceLock, type Lock } from '../../../platform/database/locks.js';
import { BackupsService, PoliciesService, RestoresService, SchedulesService } from '../../backups/index.js';
import { SetsService } from '../../sets/index.js';
import { UsersService } from '../../users/index.js';
import { DryRunPreviewer } from './dry-run-previewer.js';

const REFUSALS_REPORTED = 20;
const BULK_DOCUMENTS = 20;

const ORDER: unknown[] = Object.keys(KINDS);

export interface ApplyOptions {
  dryRun: boolean;
  createOnly: boolean;
}

/** The state that one request's documents share. */
interface ApplyContext {
  manager: EntityManager;
  caller: Caller;
  mode: WriteMode;
  seen: Set<string>;
}

function rankOf({ value }: SourceDocument): number {
  return ORDER.indexOf(valueAt(value, ['kind']));
}

/** A namespace that the caller may not write in is refused later, and never locked. */
function locksFor(caller: Caller, documents: SourceDocument[]): Lock[] {
  const named = new Set(documents.map(({ value }) => valueAt(value, ['metadata', 'namespace']) ?? 'default'));
  return [...named].flatMap((one) =>
    typeof one === 'string' && caller.may('operator', one) ? namespaceLock(one) : [],
  );
}

/** Any set counts as bulk, since one set can declare a cluster in every context. */
function isBulk(documents: SourceDocument[]): boolean {
  return (
    documents.length > BULK_DOCUMENTS || documents.some(({ value }) => valueAt(value, ['kind']) === 'EtcdClusterSet')
  );
}

@Injectable()
export class ApplyService {
  constructor(
    private readonly inventory: Inventory,
    private readonly clusters: ClustersService,
    private readonly sets: SetsService,
    private readonly backups: BackupsService,
    private readonly schedules: SchedulesService,
    private readonly policies: PoliciesService,
    private readonly restores: RestoresService,
    private readonly users: UsersService,
    private readonly secrets: SecretsService,
    private readonly dryRunPreviewer: DryRunPreviewer,
    private readonly reach: ReachGuard,
    private readonly audit: AuditStore,
    private readonly providers: ProviderRegistry,
  ) {}

  /** Stores every document or none. */
  async apply(caller: Caller, documents: SourceDocument[], { dryRun, createOnly }: ApplyOptions): Promise<ApplyResult> {
    if (documents.length === 0) throw refuse('Malformed', [{ path: '', message: 'The input holds no manifest.' }]);
    const { items, dryRunClusters } = await this.inventory.change(
      locksFor(caller, documents),
      async (manager) => {
        const run: ApplyContext = { manager, caller, mode: createOnly ? 'create' : 'apply', seen: new Set() };
        const applied = await this.applyAll(run, documents);
        await this.audit.recordWrites(manager, caller, applied);
        return { items: applied, dryRunClusters: dryRun ? await this.dryRunPreviewer.collect(manager, applied) : [] };
      },
      { dryRun, bulkOf: isBulk(documents) ? caller.tenant : undefined },
    );
    await this.dryRunPreviewer.attachPreviews(dryRunClusters);
    return { dryRun, items };
  }

  /**
   * Returns the items in the order of the documents, and then the schedules that kstone's annotations ask for.
   * One refusal covers the documents at fault, up to `REFUSALS_REPORTED`, so that the user sees them together.
   */
  private async applyAll(run: ApplyContext, documents: SourceDocument[]): Promise<AppliedItem[]> {
    const applied: AppliedItem[][] = [];
    const refusals: Refusal[] = [];

    for (const [index, document] of [...documents.entries()].sort(([, a], [, b]) => rankOf(a) - rankOf(b))) {
      try {
        applied[index] = await this.applyDocument(run, document.value);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (refusals.push(withSourceLines(error, document, index + 1)) >= REFUSALS_REPORTED) break;
      }
    }
    const [first] = refusals;
    if (!first)
      return [...applied.flatMap((items) => items.slice(0, 1)), ...applied.flatMap((items) => items.slice(1))];
    const problems = refusals.flatMap((refusal) => refusal.problems);
    problems.sort((a, b) => (a.document ?? 0) - (b.document ?? 0));
    throw refuse(first.code, problems);
  }

  private async applyDocument(run: ApplyContext, value: unknown): Promise<AppliedItem[]> {
    const { manager, caller } = run;
    const foreignKind = foreignKindOf(value, this.providers.foreignKinds);
    if (!foreignKind?.appliesDirectly) {
      refuseForeign(value, this.providers.foreignKinds);
      return [await this.applyManifest(run, parseManifest(value))];
    }
    const translation = foreignKind.translate(value as JsonObject);
    const item = await withSourcePaths(translation, () => this.applyManifest(run, parseManifest(translation.manifest)));
    const own = (item.warnings ?? []).map(({ path, message }) => ({ path: translation.sourceOf(path), message }));
    const warnings = [...translation.warnings, ...own];
    if (item.kind !== 'EtcdCluster') return [{ ...item, warnings }];

    const cluster = await this.clusters.store.require(item, manager);
    await this.reach.checkManifest(caller, item.namespace, translation.schedule ?? {}, () =>
      this.schedules.get(item, manager),
    );
    const schedule = await this.schedules.declareFor(manager, cluster, translation.schedule);
    if (!schedule) return [{ ...item, warnings }];
    if (run.mode === 'create' && schedule.action !== 'created')
      throw new Refusal(
        'AlreadyExists',
        `The EtcdBackupSchedule ${qualifiedName(item)} already exists. Choose another name.`,
      );
    const { namespace, name } = item;
    return [
      { ...item, warnings: [...warnings, ...(schedule.warnings ?? [])] },
      {
        kind: 'EtcdBackupSchedule',
        namespace,
        name,
        action: schedule.action,
        changes: schedule.changes,
        summary: schedule.summary,
      },
    ];
  }

  private async applyManifest({ manager, caller, mode, seen }: ApplyContext, manifest: Manifest): Promise<AppliedItem> {
    const { kind, metadata } = manifest;
    const identity = `${kind} ${qualifiedName(metadata)}`;
    if (seen.has(identity)) throw invalid('metadata.name', `${identity} is given twice. Keep one.`);
    seen.add(identity);
    caller.require('operator', metadata.namespace);
    await alsoLock(manager, namespaceLock(metadata.namespace));
    const service = this.serviceOf(kind);
    const target = { kind, namespace: metadata.namespace, name: metadata.name };
    const declared = manifest as UncheckedManifest;
    const write = { manager, caller, target, declared, findStored: () => service.get(metadata, manager) };
    return { ...target, ...(await this.reach.guardWrite(write, () => service.write(manager, manifest, mode))) };
  }

  private serviceOf(kind: KindName): WritableKind<KindName, unknown> {
    const { clusters, sets, backups, schedules, policies, restores, users, secrets } = this;
    return {
      EtcdCluster: clusters,
      EtcdClusterSet: sets,
      EtcdBackup: backups,
      EtcdBackupSchedule: schedules,
      EtcdBackupPolicy: policies,
      EtcdRestore: restores,
      EtcdUser: users,
      Secret: secrets,
    }[kind];
  }
}
