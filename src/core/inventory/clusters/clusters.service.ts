import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { largestDatabaseOf } from '../../../api/cluster-status.js';
import { deletionSettings, type ClusterManifest, type ClusterSpec, type EtcdCluster } from '../../../api/cluster.js';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { isOneOf, Reason } from '../../../api/reason.js';
import { versionsOf } from '../../../api/version.js';
import { invalid, Refusal, type FieldProblem } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { quote, suggest } from '../../../lib/words.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import type { RunningCluster } from '../../contract/admission.js';
import { ProviderRegistry } from '../../contract/provider-registry.js';
import type { ClusterProvider } from '../../contract/provider.js';
import { ContextsService } from '../contexts/contexts.service.js';
import { DeclaredKindService, type ResolvedSpec } from '../declared-kind-service.js';
import type { NewColumns } from '../declared.store.js';
import { checkEditableByApi } from '../editing.js';
import { editedColumns, type DeclarationSource, type Edit } from '../stored-object.js';
import { confirmAll } from '../unconfirmed.store.js';
import { admitClusterSpec } from './admission.js';
import { presentCluster } from './cluster-view.js';
import { ClusterRecord, hasBegun, isDatabaseBehind, placementColumns, type ClusterProgress } from './cluster.entity.js';
import { ClusterStore } from './cluster.store.js';
import { ClusterHolds } from './holds.js';
import { admitAsDeclared, checkPlacementKept, declaredSpecOf, specAfterEdit, warnOfSettingBack } from './moved-spec.js';
import { checkDeletable, warnOfDeletion } from './pending-deletion.js';
import { PlacementStore } from './placement.store.js';
import { contextUnder, SpreadStore } from './spread.store.js';

export type ClusterSource = DeclarationSource & Partial<Pick<ClusterRecord, 'setUid' | 'setState' | 'restore'>>;

type Specs = Pick<ClusterRecord, 'spec' | 'declaredSpec'>;

/** These fields can be changed even during deletion, or in a context that no longer allows the cluster. */
function isDeletionSetting(path: string): boolean {
  return /^spec\.(deletionPolicy|paused|finalBackup)($|\.)/.test(path);
}

function runningOf({ progress, reading, spec }: ClusterRecord): RunningCluster | undefined {
  // Members can be serving data before the create chain has ended.
  const running = progress.applied?.spec ?? (reading?.detail.everHadQuorum ? spec : undefined);
  const versions = versionsOf(reading?.detail.members ?? []);
  const databaseBytes = largestDatabaseOf(reading?.detail.members ?? []);
  return running && { spec: running, versions, databaseBytes, settledVersion: progress.members?.settledVersion };
}

/** With these Synced reasons the hub has stopped before making anything, and the remedy may be another placement. */
const UNPLACED = [Reason.HadData, Reason.NothingToAdopt, Reason.RestoreFailed];

function isUnplaced(stored: ClusterRecord): boolean {
  const { synced, blocked } = stored.progress;
  // Any one of a spread cluster's contexts can keep it from starting.
  const isKeptOut =
    stored.spec.spread !== undefined && (blocked === true || synced?.reason === Reason.ContextUnreachable);
  return !hasBegun(stored) && !stored.restore && (isKeptOut || isOneOf(synced?.reason, UNPLACED));
}

/** Whether the cluster owns nothing downstream yet, and the hub is not about to change that under the stored spec. */
function isUntouched({ progress: { applied, adopted, published, synced } }: ClusterRecord, next: ClusterSpec): boolean {
  const waiting = next.adopt || isOneOf(synced?.reason, [...UNPLACED, Reason.AdoptionMismatch, Reason.NoStorageClass]);
  return !applied && !adopted && published.endpoints.length === 0 && waiting;
}

/** Clusters on the path of every declared kind: what providers admit, and what holds refuse. */
@Injectable()
export class ClustersService extends DeclaredKindService<'EtcdCluster', ClusterRecord, EtcdCluster> {
  readonly kind = 'EtcdCluster';
  protected override readonly declaredSpecOf = declaredSpecOf;

  constructor(
    readonly store: ClusterStore,
    private readonly providers: ProviderRegistry,
    private readonly contexts: ContextsService,
    private readonly placements: PlacementStore,
    private readonly spreads: SpreadStore,
    private readonly holds: ClusterHolds,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    super();
  }

  present(record: ClusterRecord): EtcdCluster {
    return presentCluster(record);
  }

  override async delete(manager: EntityManager, name: ObjectName): Promise<EtcdCluster> {
    const stored = await this.store.require(name, manager);
    await super.delete(manager, name);
    // A refusal rolls the request back. It comes second, so that the cluster's owner is named first.
    checkDeletable(stored);
    return this.get(name, manager);
  }

  /**
   * Asks the engine to catch up with a cluster that is ahead of the database, and to trust the policy that a dump gave
   * it.
   */
  async confirm(manager: EntityManager, name: ObjectName): Promise<EtcdCluster> {
    const stored = await this.store.require(name, manager);
    const { namespace } = stored;
    const confirmed = await confirmAll(manager, { kind: this.kind, namespace, name: stored.name });
    if (!isDatabaseBehind(stored) && confirmed.length === 0)
      throw new Refusal('NotHeld', `${qualifiedName(stored)} is not ahead of the database, and needs no confirming.`);
    if (isDatabaseBehind(stored)) await this.store.update(manager, stored, { standing: 'Confirmed' });
    else await this.store.announce(manager, stored);
    return this.get(name, manager);
  }

  /** `spec` is what is to run. */
  override async edit(
    manager: EntityManager,
    stored: ClusterRecord,
    edit: Edit<ClusterRecord> & Partial<Specs>,
  ): Promise<void> {
    const {
      spec = stored.spec,
      declaredSpec = stored.declaredSpec && { ...stored.declaredSpec, ...deletionSettings(spec) },
    } = edit;
    const columns = await editedColumns<ClusterRecord>(
      manager,
      { generation: stored.generation, spec: declaredSpecOf(stored) },
      { ...edit, spec: declaredSpec ?? spec },
    );
    await this.store.update(manager, stored, { ...columns, ...placementColumns(spec), declaredSpec });
    if (stored.spec.spread && isUnplaced(stored)) await this.spreads.unplace(manager, stored.uid);
    await this.spreads.place(manager, stored.uid, spec);
  }

  /** Returns the specs that `declare` would store, or throws the refusal that its checks would. */
  override async resolve(
    manager: EntityManager,
    manifest: ClusterManifest,
    stored: ClusterRecord | null,
  ): Promise<Specs> {
    const specs = this.admit(manifest, stored);
    await this.spreads.check(manager, manifest.metadata, specs.spec, stored && !isUnplaced(stored) ? stored : null);
    if (!stored || isUnplaced(stored)) await this.placements.checkFree(manifest.metadata, specs.spec, manager);
    return specs;
  }

  /** Runs only the providers' checks. */
  admit({ metadata, spec: given }: ClusterManifest, stored: ClusterRecord | null): Specs {
    const provider = this.providerOf(given);
    // A cluster stays where it is when the default changes.
    const known = stored && (declaredSpecOf(stored).context ?? stored.context);
    const fallback = provider.supports.createsClusters ? (known ?? this.settings.defaultContext) : undefined;
    const placed = stored && !isUnplaced(stored) ? { known: fallback, running: stored.spec.context } : undefined;
    const context = given.spread ? contextUnder(given, placed) : (given.context ?? fallback);
    const declaration = { ...metadata, spec: { ...given, context } };
    if (!stored) return { spec: admitClusterSpec(provider, declaration), declaredSpec: null };
    if (!isUnplaced(stored)) checkPlacementKept(stored, provider.withDefaults(declaration));
    const existing = { stored: stored.spec, running: runningOf(stored), untouched: isUntouched(stored, given) };
    if (!stored.declaredSpec) return { spec: admitClusterSpec(provider, declaration, existing), declaredSpec: null };
    const declared = admitAsDeclared(stored, provider, declaration);
    const spec = admitClusterSpec(
      this.providerOf(stored),
      { ...metadata, spec: specAfterEdit(stored, declared) },
      existing,
    );
    return { spec, declaredSpec: sameJson(spec, declared) ? null : declared };
  }

  private providerOf({ provider: type }: { provider: string }): ClusterProvider {
    const provider = this.providers.find(type);
    if (provider) return provider;
    const known = this.providers.all().map((one) => one.type);
    const message = `There is no provider ${quote(type)}. ${suggest(type, known)}`;
    throw invalid('spec.provider', message);
  }

  protected async create(
    manager: EntityManager,
    { spec }: ClusterManifest,
    row: NewColumns,
    source: ClusterSource,
  ): Promise<FieldProblem[]> {
    const { setUid = null, setState = null, restore = null } = source;
    const progress: ClusterProgress = {
      phase: 'Pending',
      observedGeneration: 0,
      published: { endpoints: [], providerStatus: {} },
    };
    await this.store.insert(manager, {
      ...row,
      ...placementColumns(spec),
      setUid,
      setState,
      restore,
      mark: 0,
      progress,
    });
    await this.spreads.place(manager, row.uid, spec);
    return this.providers.get(spec.provider).warnOf?.(spec) ?? [];
  }

  protected async prepareChange(
    manager: EntityManager,
    _manifest: ClusterManifest,
    stored: ClusterRecord,
    changes: string[],
    { spec, declaredSpec, resourceUid }: DeclarationSource & ResolvedSpec<ClusterRecord>,
  ): Promise<FieldProblem[]> {
    const isMetadata = (path: string): boolean => path.startsWith('metadata.');
    if (changes.some(isMetadata) || resourceUid !== stored.resourceUid) this.holds.checkEdit(stored, 'metadata');
    if (changes.some((path) => !isMetadata(path) && !isDeletionSetting(path))) this.holds.checkEdit(stored, 'spec');
    if (stored.context && !changes.every(isDeletionSetting))
      await this.contexts.checkUsableFrom(stored.namespace, stored.context, manager);
    return [
      ...warnOfDeletion(stored, spec),
      ...(this.providers.get(spec.provider).warnOf?.(spec) ?? []),
      ...(this.providers.get(spec.provider).warnOfChange?.(stored.spec, spec) ?? []),
      ...warnOfSettingBack(stored, declaredSpec ?? spec, spec),
    ];
  }

  /** A set's cluster that is being deleted stays editable, since its users may need to orphan it. */
  protected override checkEditable(_manager: EntityManager, stored: ClusterRecord): void {
    checkEditableByApi(this.kind, stored);
    if (stored.origin !== 'set' || stored.deletionRequestedAt) return;
    throw new Refusal(
      'ManagedBySet',
      `${qualifiedName(stored)} comes from the EtcdClusterSet ${stored.setState?.name}. Change the set, or give it an override for ` +
        `this context. To delete only this cluster, first make the set's selector leave out context ${stored.context}.`,
    );
  }

  /** A cluster that is ahead of the database stays editable: it cannot go on until its spec says what runs. */
  protected override checkChangeWhileDeleting(stored: ClusterRecord, changes: string[]): void {
    if (isDatabaseBehind(stored) || (changes.length > 0 && changes.every(isDeletionSetting))) return;
    throw new Refusal(
      'BeingDeleted',
      `${qualifiedName(stored)} is being deleted, and only deletionPolicy, finalBackup and paused can be changed. Wait until it is gone.`,
    );
  }
}
