import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { In, type EntityManager } from 'typeorm';
import { ContextsService } from '../contexts/contexts.service.js';
import { ChangeFeed } from '../database/change-feed.js';
import { checkApiWrite, checkEditableByApi, notFound, type WriteMode } from '../database/editing.js';
import { nextResourceVersion } from '../database/inventory.js';
import { mapPage } from '../database/paging.js';
import { admit } from '../providers/admission.js';
import { ProviderRegistry } from '../providers/provider-registry.js';
import type { ClusterManifest, ClusterSpec, EtcdCluster } from '../resources/cluster.js';
import type { FleetQuery, Page } from '../resources/listing.js';
import { parseClusterManifest, type WriteOutcome } from '../resources/manifest.js';
import { qualifiedName, type ObjectName } from '../resources/metadata.js';
import { refuse, Refusal } from '../support/errors.js';
import { changedPaths, sameJson } from '../support/json.js';
import { quote, suggest } from '../support/words.js';
import { changeOf, ClusterStore } from './cluster-store.js';
import { presentCluster } from './cluster-view.js';
import { ClusterRecord } from './cluster.entity.js';

const KIND = 'EtcdCluster';
/** These can be changed even during deletion, or in a context that no longer allows the cluster. */
const LETTING_GO_FIELDS = ['spec.deletionPolicy', 'spec.paused'];

export type Source = Pick<ClusterRecord, 'origin' | 'resourceUid'>;
type Edit = Partial<Source & Pick<ClusterRecord, 'spec' | 'labels' | 'annotations' | 'deletionRequestedAt'>>;

const FROM_API: Source = { origin: 'api', resourceUid: null };

/** The one path by which a declaration is checked and stored. Methods that write run inside `Inventory.change`. */
@Injectable()
export class ClustersService {
  constructor(
    private readonly store: ClusterStore,
    private readonly providers: ProviderRegistry,
    private readonly contexts: ContextsService,
    private readonly changes: ChangeFeed,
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
    return this.declare(manager, manifest, stored, stored ?? FROM_API);
  }

  async patch(manager: EntityManager, name: ObjectName, patch: (current: unknown) => unknown): Promise<WriteOutcome> {
    const stored = await this.require(name, manager);
    checkEditableByApi(KIND, stored);
    return this.write(manager, parseClusterManifest(patch(presentCluster(stored))), 'replace');
  }

  /** Records the request. The engine drops the record once clean-up is confirmed. */
  async delete(manager: EntityManager, name: ObjectName): Promise<EtcdCluster> {
    const stored = await this.require(name, manager);
    checkEditableByApi(KIND, stored);
    if (!stored.deletionRequestedAt) await this.edit(manager, stored, { deletionRequestedAt: new Date() });
    return this.get(name, manager);
  }

  /** Checks and stores a declaration, whoever it comes from. The caller has checked that it may. */
  async declare(
    manager: EntityManager,
    manifest: ClusterManifest,
    stored: ClusterRecord | null,
    { origin, resourceUid }: Source,
  ): Promise<WriteOutcome> {
    const { labels, annotations } = manifest.metadata;
    const spec = this.admit(manifest, stored);
    if (!stored) {
      await this.insert(manager, manifest, spec, { origin, resourceUid });
      return { action: 'created', changes: [] };
    }
    const changes = changedPaths(
      { metadata: { labels: stored.labels, annotations: stored.annotations }, spec: stored.spec },
      { metadata: { labels, annotations }, spec },
    );
    const onlyLetsGo = changes.every((path) => LETTING_GO_FIELDS.includes(path));
    if (stored.deletionRequestedAt && !(onlyLetsGo && changes.length > 0)) {
      throw new Refusal(
        'BeingDeleted',
        `${qualifiedName(stored)} is being deleted, and only deletionPolicy and paused can be changed. Wait until it is gone.`,
      );
    }
    if (changes.length === 0 && stored.resourceUid === resourceUid) return { action: 'unchanged', changes };
    if (stored.context && !onlyLetsGo) await this.contexts.checkUsableFrom(stored.namespace, stored.context, manager);
    await this.edit(manager, stored, { labels, annotations, spec, origin, resourceUid });
    return { action: 'configured', changes };
  }

  /** Stores a change that has been checked, and wakes whoever must act on it. */
  async edit(manager: EntityManager, stored: ClusterRecord, edit: Edit): Promise<void> {
    const needsAction = edit.deletionRequestedAt !== undefined || !sameJson(edit.spec ?? stored.spec, stored.spec);
    const generation = stored.generation + (needsAction ? 1 : 0);
    const resourceVersion = await nextResourceVersion(manager);
    await manager.update<object>(ClusterRecord, stored.uid, { ...edit, generation, resourceVersion });
    await this.changes.publish(manager, changeOf('edited', stored));
  }

  private admit({ metadata, spec }: ClusterManifest, stored: ClusterRecord | null): ClusterSpec {
    const provider = this.providers.find(spec.provider);
    if (!provider) {
      const known = this.providers.all().map(({ type }) => type);
      const message = `There is no provider ${quote(spec.provider)}. ${suggest(spec.provider, known)}`;
      throw refuse('Invalid', [{ path: 'spec.provider', message }]);
    }
    if (!stored) return admit(provider, { ...metadata, spec });
    // Members can be serving data before the create chain has ended.
    const running = stored.progress.applied?.spec ?? (stored.reading?.detail.everHadQuorum ? stored.spec : undefined);
    return admit(provider, { ...metadata, spec }, { stored: stored.spec, running });
  }

  private async insert(
    manager: EntityManager,
    { metadata }: ClusterManifest,
    spec: ClusterSpec,
    source: Source,
  ): Promise<void> {
    const { namespace, name, labels, annotations } = metadata;
    const { provider, context, targetNamespace } = spec;
    if (context) await this.contexts.checkUsableFrom(namespace, context, manager);
    const rival =
      context &&
      targetNamespace &&
      (await manager.findOneBy(ClusterRecord, {
        context: In(await this.contexts.aliasesOf(context, manager)),
        targetNamespace,
        name,
      }));
    if (rival) {
      const place = `the name ${name} in namespace ${targetNamespace} of context ${rival.context}`;
      const message = `${qualifiedName(rival)} already has ${place}. Choose another name or targetNamespace.`;
      throw refuse('PlacementTaken', [{ path: 'spec.targetNamespace', message }]);
    }
    const record: ClusterRecord = {
      ...source,
      uid: randomUUID(),
      namespace,
      name,
      labels,
      annotations,
      resourceVersion: await nextResourceVersion(manager),
      createdAt: new Date(),
      generation: 1,
      spec,
      deletionRequestedAt: null,
      provider,
      context: context ?? null,
      targetNamespace: targetNamespace ?? null,
      progress: { phase: 'Pending', observedGeneration: 0, published: { endpoints: [], providerStatus: {} } },
    };
    await manager.insert<object>(ClusterRecord, record);
    await this.changes.publish(manager, changeOf('created', record));
  }
}
