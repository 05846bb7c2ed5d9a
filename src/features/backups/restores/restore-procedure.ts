import { Inject, Injectable } from '@nestjs/common';
import { snapshotFactsSchema } from '../../../api/backup.js';
import { findCondition } from '../../../api/conditions.js';
import { Reason } from '../../../api/reason.js';
import { alarmsOf } from '../../../clients/etcd/alarms.js';
import { isLoginError } from '../../../clients/etcd/auth.js';
import { clearInheritedAlarms, countKeys, countKeysAt, type KeyCount } from '../../../clients/etcd/snapshot.js';
import type { HealthReason } from '../../../clients/etcd/survey.js';
import { damaged, DAMAGED } from '../../../clients/snapshots/snapshot-verifier.js';
import { objectMissing } from '../../../clients/storage/object-store.js';
import { ProviderScopeFactory } from '../../../core/access/provider-scope-factory.js';
import {
  ContextUnreachable,
  RequeueError,
  wait,
  type HookResult,
  type Requeue,
} from '../../../core/contract/hook-result.js';
import { ProviderRegistry } from '../../../core/contract/provider-registry.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import { refusalOfVersion, type Restorer } from '../../../core/contract/seed.js';
import { continuedLineage } from '../../../core/inventory/clusters/cluster-lineage.js';
import { presentCluster } from '../../../core/inventory/clusters/cluster-view.js';
import { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { Failure, messageOf } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { drain } from '../../../lib/streams.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { Inventory } from '../../../platform/database/inventory.js';
import type { Attempt } from '../../../platform/runtime/attempt.js';
import type { BackupRecord } from '../backup.entity.js';
import { ObjectStoreOpener, storeLocationOf, type StoreLocation } from '../object-store-opener.js';
import { SnapshotSourcePicker } from '../snapshot-source-picker.js';
import { seedOf } from '../stored-snapshot.js';
import { bumpFor, mismatchOf, startingRevision } from './restore-plan.js';
import type { RestoreRecord, VerifiedSnapshot } from './restore.entity.js';
import { RestoreStore } from './restore.store.js';
import { checkRoomFor, sizedFor } from './sizing.js';

/** A restore, and the records that it concerns. */
export interface RestoreRecords {
  restore: RestoreRecord;
  backup: BackupRecord | null;
  cluster: ClusterRecord;
}

/** The etcd users in the snapshot refuse the hub's login, and retrying until the timeout would not change that. */
function loginFailure(cause: string): Failure {
  const message = `The data is in place, and the cluster stays, but the hub cannot check it: ${cause}`;
  return new Failure('LoginFailed', message);
}

function placeOf({ restore: { namespace, spec }, backup }: RestoreRecords): StoreLocation {
  const { objectURL = '', ...access } = spec.source;
  const place = backup ? storeLocationOf(backup) : { namespace, url: objectURL, access: {} };
  return { ...place, access: { ...place.access, ...access } };
}

/** The steps of a restore. Each may run twice, and throws a `Failure` if the restore cannot succeed. */
@Injectable()
export class RestoreProcedure {
  constructor(
    private readonly restores: RestoreStore,
    private readonly stores: ObjectStoreOpener,
    private readonly sources: SnapshotSourcePicker,
    private readonly clusters: ClustersService,
    private readonly inventory: Inventory,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopeFactory,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Reads the object whole, and checks that the new cluster can take it. Nothing downstream is touched. */
  verify(restoring: RestoreRecords, { signal, report }: Attempt): Promise<VerifiedSnapshot> {
    const { restore, backup, cluster } = restoring;
    const restorer = this.restorerOf(cluster);
    return this.stores.use(placeOf(restoring), signal, async (stored) => {
      const totalBytes = await stored.size();
      if (totalBytes === undefined) throw objectMissing(stored.url);
      const record = backup?.facts ?? (await stored.readRecord());
      const facts = record === 'Unreadable' ? undefined : record;
      const onRead = (doneBytes: number): void => report('Verifying', doneBytes, totalBytes);
      const { snapshot, object, inspection } = await stored.read(facts, onRead);
      await drain(snapshot);
      if (!inspection.isDatabase) throw damaged('it is not an etcd database');

      const { sizeBytes: snapshotSizeBytes, revisions } = inspection;
      const unfit =
        restorer.refusalOf?.({ objectURL: stored.url, packed: object.sha256 !== inspection.sha256 }) ??
        refusalOfVersion(cluster.spec.version, facts?.etcdVersion);
      if (unfit) throw new Failure('Unsuitable', unfit);
      await this.makeRoom(restoring, snapshotSizeBytes);
      const asked = restorer.bumpObstacle(cluster.spec) ? 0 : restore.spec.bumpRevision;
      const bump = bumpFor(asked, revisions, await this.restores.highestRevision(restore.namespace, facts?.clusterId));

      return {
        objectURL: stored.url,
        sizeBytes: object.sizeBytes,
        sha256: object.sha256,
        snapshotSizeBytes,
        revision: revisions?.revision,
        recorded: facts && snapshotFactsSchema.parse(facts),
        bump,
        startsAt: startingRevision(revisions, bump),
      };
    });
  }

  /** Has the provider put the data in place, and then hands the cluster to the engine. */
  async seed(restoring: RestoreRecords, verified: VerifiedSnapshot, attempt: Attempt): Promise<HookResult> {
    const { restore, cluster } = restoring;
    const place = placeOf(restoring);
    const helperImage = restore.spec.helperImage ?? this.settings.helperImage;
    const terms = { access: place.access, bump: verified.bump, helperImage };
    const result = await this.stores.use(place, attempt.signal, (stored) =>
      this.withScope(cluster, attempt.signal, (scope) =>
        this.restorerOf(cluster).seed(scope, seedOf(stored, verified, terms, attempt)),
      ),
    );
    if (result.outcome === 'done') await this.handOver(cluster, verified);
    return result;
  }

  /** Counts the new cluster's keys once every member is healthy. In a drill they must match the backup's record. */
  async inspect(
    { restore, cluster }: RestoreRecords,
    { recorded, startsAt }: VerifiedSnapshot,
    { signal }: Attempt,
  ): Promise<KeyCount | HookResult> {
    const { status } = presentCluster(cluster);
    const ready = findCondition(status.conditions, 'Ready');
    const healthy = status.members.filter((member) => member.healthy).length;
    const isStuck = cluster.progress.blocked || ready?.reason === ('PodsDown' satisfies HealthReason);
    const state = isStuck ? ready?.message : `${healthy} of ${cluster.spec.size} members are healthy`;
    const starting = wait('Starting', `Starting the cluster: ${state}`, 500);
    const available = findCondition(status.conditions, 'EtcdAvailable');
    if (available?.reason === ('LoginFailed' satisfies HealthReason)) throw loginFailure(available.message);
    if (ready?.status !== 'True' && !(healthy > 0 && alarmsOf(status).length > 0)) return starting;
    const inspection = this.sources.use(cluster, 0, signal, async ({ client, observation }) => {
      if (ready?.status !== 'True') {
        const memberIds = observation.members.map(({ id }) => id);
        await clearInheritedAlarms(client, memberIds);
        return starting;
      }
      const now = await countKeys(client);
      if (!restore.isDrill || !recorded) {
        if (now.revision >= startsAt) return now;
        const found = `The new cluster is at revision ${now.revision}, and the snapshot would put it at ${startsAt}`;
        throw new Failure('WrongData', `${found}. It is not running on this snapshot: do not use it.`);
      }
      const countedAt = recorded.keysCountedAt ?? recorded.revision;
      const keysThen = now.revision < countedAt ? undefined : await countKeysAt(client, countedAt);
      const mismatch = mismatchOf(recorded, now, keysThen);
      if (mismatch) throw new Failure(DAMAGED, mismatch);
      return recorded;
    });
    return inspection.catch((error: unknown) => {
      throw isLoginError(error) ? loginFailure(messageOf(error)) : error;
    });
  }

  /** Removes what `seed` has made, unless an operator has gone on to start the cluster. */
  async abandon(cluster: ClusterRecord, verified: VerifiedSnapshot, signal: AbortSignal): Promise<HookResult> {
    const result = await this.withScope(cluster, signal, (scope) => this.restorerOf(cluster).abandon(scope));
    if (result !== 'Started') return result;
    await this.handOver(cluster, verified);
    return wait('Started', 'The cluster has started after all, and stays', 0);
  }

  /** Sizes the cluster for the database. For an object without a record, the size is known only after verifying. */
  private async makeRoom({ restore, cluster }: RestoreRecords, databaseBytes: number): Promise<void> {
    const given = restore.spec.clusterTemplate.spec;
    const spec = cluster.restore?.declared ? cluster.spec : sizedFor(databaseBytes, cluster.spec, given);
    const [problem] = checkRoomFor(databaseBytes, spec);
    if (problem) throw new Failure('Unsuitable', problem.message);
    if (!sameJson(spec, cluster.spec))
      await this.inventory.change(cluster, (manager) => this.clusters.edit(manager, cluster, { spec }));
  }

  private handOver(cluster: ClusterRecord, { recorded }: VerifiedSnapshot): Promise<void> {
    const restore = cluster.restore && { ...cluster.restore, seeded: true };
    const { store } = this.clusters;
    return store.note(store.manager, cluster, { restore, lineage: continuedLineage(cluster, recorded) });
  }

  private async withScope<T>(
    cluster: ClusterRecord,
    signal: AbortSignal,
    work: (scope: ClusterScope) => Promise<T>,
  ): Promise<T | Requeue> {
    if (cluster.spec.paused) return wait(Reason.Paused, `The cluster ${cluster.name} has spec.paused set`);
    try {
      return await work((await this.scopes.open(cluster)).at(signal));
    } catch (error) {
      if (error instanceof RequeueError && error.requeue.outcome === 'wait') return error.requeue;
      if (!(error instanceof ContextUnreachable)) throw error;
      return wait(error.requeue.reason, error.message);
    }
  }

  private restorerOf({ provider }: ClusterRecord): Restorer {
    const { restorer } = this.providers.get(provider);
    if (!restorer) throw new Error(`The ${provider} provider cannot restore`);
    return restorer;
  }
}
