import { Inject, Injectable } from '@nestjs/common';
import { snapshotFactsSchema } from '../../../api/backup.js';
import { findCondition } from '../../../api/conditions.js';
import { Reason } from '../../../api/reason.js';
import { alarmsOf } from '../../../clients/etcd/alarms.js';
import { isLoginError } from '../../../clients/etcd/auth.js';
import { clearInheritedAlarms, countKeys, countKeysAt, type KeyCount } from '../../../clients/etcd/snapshot.js';
import type { HealthReason } from '../../../clients/etcd/survey.js';
import { damaged, DAMAGED } from '../../../clients/snapshots/damage.js';
import { LOG_DAMAGED } from '../../../clients/snapshots/log/segment.js';
import type { SnapshotRevisions } from '../../../clients/snapshots/revision-finder.js';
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
import { refusalOfVersion, type Restorer, type Seed } from '../../../core/contract/seed.js';
import { continuedLineage } from '../../../core/inventory/clusters/cluster-lineage.js';
import { presentCluster } from '../../../core/inventory/clusters/cluster-view.js';
import { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import type { LogPoint } from '../../../core/operations/operation-backups.js';
import { Failure, messageOf } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { drain } from '../../../lib/streams.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { Inventory } from '../../../platform/database/inventory.js';
import type { Attempt } from '../../../platform/runtime/attempt.js';
import type { BackupRecord } from '../backup.entity.js';
import { PointReader } from '../log/point-reader.js';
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
    private readonly points: PointReader,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Reads the object whole, and checks that the new cluster can take it. Nothing downstream is touched. */
  verify(restoring: RestoreRecords, { signal, report }: Attempt): Promise<VerifiedSnapshot> {
    const { restore, backup, cluster } = restoring;
    if (restore.work.point) return this.rebuild(restoring, restore.work.point, signal);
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
      const unfit = refusalOfVersion(cluster.spec.version, facts?.etcdVersion);
      if (unfit) throw new Failure('Unsuitable', unfit);
      const { sizeBytes, sha256 } = object;
      const recorded = facts && snapshotFactsSchema.parse(facts);
      return this.prepareFor(
        restoring,
        { objectURL: stored.url, sizeBytes, sha256, snapshotSizeBytes, recorded },
        revisions,
      );
    });
  }

  /** Has the provider put the data in place, and then hands the cluster to the engine. */
  async seed(restoring: RestoreRecords, verified: VerifiedSnapshot, attempt: Attempt): Promise<HookResult> {
    const { restore, cluster } = restoring;
    const [place, { point }] = [placeOf(restoring), restore.work];
    const terms = { bump: verified.bump, helperImage: restore.spec.helperImage ?? this.settings.helperImage };
    const fill = (seed: Seed): Promise<HookResult> =>
      this.withScope(cluster, attempt.signal, (scope) => this.restorerOf(cluster).seed(scope, seed));
    const result = point
      ? await fill(this.points.seedOf(point, { ...terms, sizeBytes: verified.snapshotSizeBytes }, attempt, restore))
      : await this.stores.use(place, attempt.signal, (stored) => fill(seedOf(stored, verified, terms, attempt)));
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
      if (mismatch) throw new Failure(restore.work.point ? LOG_DAMAGED : DAMAGED, mismatch);
      return recorded;
    });
    return inspection.catch((error: unknown) => {
      throw isLoginError(error) ? loginFailure(messageOf(error)) : error;
    });
  }

  /** Removes what `seed` has made. */
  abandon(cluster: ClusterRecord, signal: AbortSignal): Promise<HookResult> {
    return this.withScope(cluster, signal, (scope) => this.restorerOf(cluster).abandon(scope));
  }

  private async rebuild(restoring: RestoreRecords, point: LogPoint, signal: AbortSignal): Promise<VerifiedSnapshot> {
    const { revision, clusterId, lineage, time: snapshotTime } = point;
    const unfit = refusalOfVersion(restoring.cluster.spec.version, point.etcdVersion);
    if (unfit) throw new Failure('Unsuitable', unfit);
    const { keyCount, snapshotSizeBytes, lastChange } = await this.points.factsOf(point, signal, restoring.restore);
    const recorded = { revision, keyCount, clusterId, lineage, snapshotTime };
    const found = { objectURL: '', sha256: '', sizeBytes: snapshotSizeBytes, snapshotSizeBytes, recorded };
    return this.prepareFor(restoring, found, { revision, lastChange });
  }

  /** Makes room for the snapshot, and chooses the revision to start at. */
  private async prepareFor(
    restoring: RestoreRecords,
    found: Omit<VerifiedSnapshot, 'bump' | 'startsAt'>,
    revisions: SnapshotRevisions | undefined,
  ): Promise<VerifiedSnapshot> {
    const { restore, cluster } = restoring;
    await this.makeRoom(restoring, found.snapshotSizeBytes);
    const asked = this.restorerOf(cluster).bumpObstacle(cluster.spec) ? 0 : restore.spec.bumpRevision;
    const bump = bumpFor(
      asked,
      revisions,
      await this.restores.highestRevision(restore.namespace, found.recorded?.clusterId),
    );
    return { ...found, revision: revisions?.revision, bump, startsAt: startingRevision(revisions, bump) };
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
