import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import { largestDatabaseOf } from '../../../api/cluster-status.js';
import { deletionSettings, type ClusterManifest, type ClusterSpec, type EtcdCluster } from '../../../api/cluster.js';
import type { FleetQuery, Page } from '../../../api/listing.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { versionsOf } from '../../../api/version.js';
import { Refusal, refuse } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { quote, suggest } from '../../../lib/words.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';
import { mapPage } from '../../../platform/database/paging.js';
import { ProviderRegistry } from '../../contract/provider-registry.js';
import type { ClusterProvider, RunningCluster } from '../../contract/provider.js';
import { ContextsService } from '../contexts/contexts.service.js';
import { checkApiWrite, checkEditableByApi, notFound, type WriteMode } from '../editing.js';
import { changesTo, editedColumns, FROM_API, newColumns, type DeclarationSource, type Edit } from '../stored-object.js';
import { confirmAll } from '../unconfirmed.store.js';
import { admitClusterSpec } from './admission.js';
import { presentCluster } from './cluster-view.js';
import { ClusterRecord, hasBegun, isDatabaseBehind, isMoving, placementColumns } from './cluster.entity.js';
import { changeOf, ClusterStore } from './cluster.store.js';
import { admitAsDeclared, checkPlacementKept, declaredSpecOf, specAfterEdit, warnOfSettingBack } from './moved-spec.js';
import { checkDeletable, warnOfDeletion } from './pending-deletion.js';
import { PlacementRegistry } from './placement-registry.js';

const KIND = 'EtcdCluster';

type ClusterSource = DeclarationSource & Partial<Pick<ClusterRecord, 'setUid' | 'setState' | 'restore'>>;

type Specs = Pick<ClusterRecord, 'spec' | 'declaredSpec'>;

function asDeclared(stored: ClusterRecord): ClusterRecord {
  return Object.assign(new ClusterRecord(), stored, { spec: declaredSpecOf(stored) });
}

/** These fields can be changed even during deletion, or in a context that no longer allows the cluster. */
function isDeletionSetting(path: string): boolean {
  return /^spec\.(deletionPolicy|paused|finalBackup)($|\.)/.test(path);
}

/** A set's cluster that is being deleted stays editable, since its users may need to orphan it. */
function checkNotInSet(stored: ClusterRecord | null): void {
  if (stored?.origin !== 'set' || stored.deletionRequestedAt) return;
  throw new Refusal(
    'ManagedBySet',
    `${qualifiedName(stored)} comes from the EtcdClusterSet ${stored.setState?.name}. Change the set, or give it an override for ` +
      `this context. To delete only this cluster, first make the set's selector leave out context ${stored.context}.`,
  );
}

function runningOf({ progress, reading, spec }: ClusterRecord): RunningCluster | undefined {
  // Members can be serving data before the create chain has ended.
  const running = progress.applied?.spec ?? (reading?.detail.everHadQuorum ? spec : undefined);
  const versions = versionsOf(reading?.detail.members ?? []);
  const databaseBytes = largestDatabaseOf(reading?.detail.members ?? []);
  return running && { spec: running, versions, databaseBytes, settledVersion: progress.members?.settledVersion };
}

/** With these Synced reasons the hub has stopped before making anything, and the remedy may be another placement. */
const UNPLACED = ['HadData', 'NothingToAdopt', 'RestoreFailed'];

function isUnplaced(stored: ClusterRecord): boolean {
  return !hasBegun(stored) && !stored.restore && UNPLACED.includes(stored.progress.synced?.reason ?? '');
}

/** Whether the cluster owns nothing downstream yet, and the hub is not about to change that under the stored spec. */
function isUntouched({ progress: { applied, adopted, published, synced } }: ClusterRecord, next: ClusterSpec): boolean {
  const waiting = next.adopt || [...UNPLACED, 'AdoptionMismatch', 'NoStorageClass'].includes(synced?.reason ?? '');
  return !applied && !adopted && published.endpoints.length === 0 && waiting;
}

/** The one path by which a declaration is checked and stored. Methods that write run inside `Inventory.change`. */
@Injectable()
export class ClustersService {
  readonly kind = KIND;

  constructor(
    private readonly store: ClusterStore,
    private readonly providers: ProviderRegistry,
    private readonly contexts: ContextsService,
    private readonly placements: PlacementRegistry,
    private readonly changes: ChangeFeed,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async list(query: FleetQuery & { namespace?: string }): Promise<Page<EtcdCluster>> {
    const now = new Date();
    return mapPage(await this.store.page(query, now), (record) => presentCluster(record, now));
  }

  async get(name: ObjectName, manager?: EntityManager): Promise<EtcdCluster> {
    return presentCluster(await this.require(name, manager));
  }

  async require({ namespace, name }: ObjectName, manager?: EntityManager): Promise<ClusterRecord> {
    const record = await this.store.find({ namespace, name }, manager);
    if (!record) throw notFound(KIND, { namespace, name });
    return record;
  }

  async write(manager: EntityManager, manifest: ClusterManifest, mode: WriteMode): Promise<WriteOutcome> {
    const { namespace, name } = manifest.metadata;
    const stored = await this.store.find({ namespace, name }, manager);
    checkApiWrite(KIND, mode, manifest.metadata, stored);
    checkNotInSet(stored);
    return this.declare(manager, manifest, stored, stored ?? FROM_API);
  }

  async patch(manager: EntityManager, name: ObjectName, patch: (current: unknown) => unknown): Promise<WriteOutcome> {
    const stored = await this.require(name, manager);
    checkEditableByApi(KIND, stored);
    return this.write(manager, parseManifestOf('EtcdCluster', patch(presentCluster(stored))), 'replace');
  }

  /** Records the request. The engine drops the record once clean-up is confirmed. */
  async delete(manager: EntityManager, name: ObjectName): Promise<EtcdCluster> {
    const stored = await this.require(name, manager);
    checkEditableByApi(KIND, stored);
    checkNotInSet(stored);
    checkDeletable(stored);
    if (!stored.deletionRequestedAt) await this.edit(manager, stored, { deletionRequestedAt: new Date() });
    return this.get(name, manager);
  }

  /**
   * Asks the engine to catch up with a cluster that is ahead of the database, and to trust the policy that a dump gave
   * it.
   */
  async confirm(manager: EntityManager, name: ObjectName): Promise<EtcdCluster> {
    const stored = await this.require(name, manager);
    const { namespace } = stored;
    const confirmed = await confirmAll(manager, { kind: KIND, namespace, name: stored.name });
    if (!isDatabaseBehind(stored) && confirmed.length === 0)
      throw new Refusal('NotHeld', `${qualifiedName(stored)} is not ahead of the database, and needs no confirming.`);
    if (isDatabaseBehind(stored)) await manager.update(ClusterRecord, stored.uid, { standing: 'Confirmed' });
    await this.changes.publish(manager, changeOf('edited', stored));
    return this.get(name, manager);
  }

  /** Checks and stores a declaration, whoever it comes from. The caller has checked the permission. */
  async declare(
    manager: EntityManager,
    manifest: ClusterManifest,
    stored: ClusterRecord | null,
    source: ClusterSource,
  ): Promise<WriteOutcome> {
    const { labels, annotations } = manifest.metadata;
    const { origin, resourceUid, resourceKind } = source;
    const { spec, declaredSpec } = await this.check(manager, manifest, stored);
    if (!stored) {
      await this.insert(manager, manifest, spec, source);
      return { action: 'created', changes: [] };
    }
    const changes = changesTo(asDeclared(stored), manifest.metadata, declaredSpec ?? spec);
    const onlyDeletionSettings = changes.every(isDeletionSetting);
    // A cluster that is ahead of the database stays editable: it cannot go on until its spec says what runs.
    if (stored.deletionRequestedAt && !isDatabaseBehind(stored) && !(onlyDeletionSettings && changes.length > 0)) {
      throw new Refusal(
        'BeingDeleted',
        `${qualifiedName(stored)} is being deleted, and only deletionPolicy, finalBackup and paused can be changed. Wait until it is gone.`,
      );
    }
    if (changes.length === 0 && stored.resourceUid === resourceUid) return { action: 'unchanged', changes };
    if (
      stored.restore?.seeded === false &&
      !isDatabaseBehind(stored) &&
      !(onlyDeletionSettings && stored.resourceUid === resourceUid)
    ) {
      const message = `The EtcdRestore ${stored.restore.name} is making ${qualifiedName(stored)}. Wait until it has ended.`;
      throw new Refusal('BeingRestored', message);
    }
    if (isMoving(stored) && !changes.every((path) => isDeletionSetting(path) || path.startsWith('metadata.'))) {
      const message = `${qualifiedName(stored)} is being moved, and only deletionPolicy, finalBackup and paused can be changed. Wait until the move has ended.`;
      throw new Refusal('OperationInProgress', message);
    }
    if (stored.context && !onlyDeletionSettings)
      await this.contexts.checkUsableFrom(stored.namespace, stored.context, manager);
    await this.edit(manager, stored, { labels, annotations, spec, declaredSpec, origin, resourceUid, resourceKind });
    const warnings = [
      ...warnOfDeletion(stored, spec),
      ...(this.providers.get(spec.provider).warnOfChange?.(stored.spec, spec) ?? []),
      ...warnOfSettingBack(stored, declaredSpec ?? spec, spec),
    ];
    return { action: 'configured', changes, warnings: warnings.length > 0 ? warnings : undefined };
  }

  /** Stores a change that has been checked, and wakes whoever must act on it. `spec` is what is to run. */
  async edit(manager: EntityManager, stored: ClusterRecord, edit: Edit<ClusterRecord> & Partial<Specs>): Promise<void> {
    const {
      spec = stored.spec,
      declaredSpec = stored.declaredSpec && { ...stored.declaredSpec, ...deletionSettings(spec) },
    } = edit;
    const columns = await editedColumns(manager, asDeclared(stored), { ...edit, spec: declaredSpec ?? spec });
    await manager.update<object>(ClusterRecord, stored.uid, { ...columns, ...placementColumns(spec), declaredSpec });
    await this.changes.publish(manager, changeOf('edited', stored));
  }

  /** Returns the specs that `declare` would store, or throws the refusal that its checks would. */
  async check(manager: EntityManager, manifest: ClusterManifest, stored: ClusterRecord | null): Promise<Specs> {
    const specs = this.admit(manifest, stored);
    if (!stored || isUnplaced(stored)) await this.placements.checkFree(manifest.metadata, specs.spec, manager);
    return specs;
  }

  /** Runs only the providers' checks. */
  admit({ metadata, spec: given }: ClusterManifest, stored: ClusterRecord | null): Specs {
    const provider = this.providerOf(given);
    // A cluster stays where it is when the default changes.
    const known = stored && (declaredSpecOf(stored).context ?? stored.context);
    const fallback = provider.supports.createsClusters ? (known ?? this.settings.defaultContext) : undefined;
    const declaration = { ...metadata, spec: { ...given, context: given.context ?? fallback } };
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
    throw refuse('Invalid', [{ path: 'spec.provider', message }]);
  }

  private async insert(
    manager: EntityManager,
    { metadata }: ClusterManifest,
    spec: ClusterSpec,
    source: ClusterSource,
  ): Promise<void> {
    const record: ClusterRecord = {
      ...(await newColumns(manager, metadata, source)),
      ...placementColumns(spec),
      declaredSpec: null,
      other: null,
      setUid: source.setUid ?? null,
      setState: source.setState ?? null,
      restore: source.restore ?? null,
      lastBackup: null,
      operation: null,
      mark: 0,
      markedState: null,
      standing: null,
      progress: { phase: 'Pending', observedGeneration: 0, published: { endpoints: [], providerStatus: {} } },
    };
    await manager.insert<object>(ClusterRecord, record);
    await this.changes.publish(manager, changeOf('created', record));
  }
}
