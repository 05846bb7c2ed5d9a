import { Inject, Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { BackupRecord } from '../backups/backup.entity.js';
import { SnapshotSources } from '../backups/snapshot-sources.js';
import { Stores, type Place } from '../backups/stores.js';
import { placeOf as placeOfBackup } from '../backups/uploads.js';
import { carriedOn } from '../clusters/cluster-lineage.js';
import { ClusterStore } from '../clusters/cluster-store.js';
import { presentCluster } from '../clusters/cluster-view.js';
import { ClusterRecord } from '../clusters/cluster.entity.js';
import { ClustersService } from '../clusters/clusters.service.js';
import { ProviderScopes } from '../clusters/provider-scopes.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { Inventory } from '../database/inventory.js';
import { alarmsOf } from '../etcd/alarms.js';
import { isLoginError } from '../etcd/auth.js';
import { clearInheritedAlarms, countKeys, countKeysAt, type KeyCount } from '../etcd/snapshot.js';
import { EtcdSessions } from '../health/etcd-sessions.js';
import type { Attempt } from '../jobs/attempt.js';
import { wait, type Holdup, type HookResult } from '../providers/hook-result.js';
import { ProviderRegistry } from '../providers/provider-registry.js';
import type { ClusterScope, Restorer } from '../providers/provider.js';
import { snapshotFactsSchema } from '../resources/backup.js';
import { findCondition } from '../resources/conditions.js';
import { damaged, DAMAGED } from '../snapshots/inspection.js';
import { objectMissing } from '../storage/object-store.js';
import { Failure, messageOf } from '../support/errors.js';
import { sameJson } from '../support/json.js';
import { drain } from '../support/streams.js';
import { bumpFor, mismatchOf, refusalOfVersion, startingRevision } from './restore-plan.js';
import type { RestoreRecord, Verified } from './restore.entity.js';
import { seedOf } from './seeds.js';
import { checkRoomFor, sizedFor } from './sizing.js';

/** A restore, and the records that it concerns. */
export interface Restoring {
  restore: RestoreRecord;
  backup: BackupRecord | null;
  cluster: ClusterRecord;
}

/** The highest revision seen in the snapshot's cluster, in its backups, and in every cluster restored from it. */
const HIGHEST_REVISION = `
  WITH heirs AS (
    SELECT cluster_uid, (work ->> 'revision')::bigint AS revision FROM restores
    WHERE namespace = $1 AND work #>> '{verified,recorded,clusterId}' = $2 AND NOT is_drill
  )
  SELECT max(revision) AS revision FROM (
    SELECT revision FROM heirs
    UNION ALL SELECT (facts ->> 'revision')::bigint FROM backups
      WHERE namespace = $1 AND (facts ->> 'clusterId' = $2 OR cluster_uid IN (SELECT cluster_uid FROM heirs))
    UNION ALL SELECT (member ->> 'revision')::bigint
      FROM readings JOIN clusters ON uid = cluster_uid, jsonb_array_elements(detail -> 'members') AS member
      WHERE namespace = $1 AND (detail ->> 'clusterId' = $2 OR uid IN (SELECT cluster_uid FROM heirs))
  ) AS seen`;

/** The etcd users in the snapshot refuse the hub's login, and retrying until the timeout would not change that. */
function loginFailure(cause: string): Failure {
  return new Failure(
    'LoginFailed',
    `The data is in place, and the cluster stays, but the hub cannot check it: ${cause}`,
  );
}

function placeOf({ restore: { namespace, spec }, backup }: Restoring): Place {
  const { objectURL = '', ...access } = spec.source;
  const place = backup ? placeOfBackup(backup) : { namespace, url: objectURL, access: {} };
  return { ...place, access: { ...place.access, ...access } };
}

/** The steps of a restore. Each may run twice, and throws a `Failure` if the restore cannot succeed. */
@Injectable()
export class RestoreSteps {
  constructor(
    private readonly dataSource: DataSource,
    private readonly stores: Stores,
    private readonly sources: SnapshotSources,
    private readonly clusters: ClusterStore,
    private readonly declarations: ClustersService,
    private readonly inventory: Inventory,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopes,
    private readonly sessions: EtcdSessions,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Reads the object whole, and checks that the new cluster can take it. Nothing downstream is touched. */
  verify(restoring: Restoring, { signal, report }: Attempt): Promise<Verified> {
    const { restore, backup, cluster } = restoring;
    const restorer = this.restorerOf(cluster);
    return this.stores.use(placeOf(restoring), signal, async (stored) => {
      const totalBytes = await stored.size();
      if (totalBytes === undefined) throw objectMissing(stored.url);
      const record = backup?.facts ?? (await stored.readRecord());
      const facts = record === 'Unreadable' ? undefined : record;
      const { snapshot, object, inspection } = await stored.read(facts, (read) =>
        report('Verifying', read, totalBytes),
      );
      await drain(snapshot);
      if (!inspection.isDatabase) throw damaged('it is not an etcd database');

      const { sizeBytes: snapshotSizeBytes, revisions } = inspection;
      const unfit =
        restorer.refusalOf?.({ objectURL: stored.url, packed: object.sha256 !== inspection.sha256 }) ??
        refusalOfVersion(cluster.spec.version, facts?.etcdVersion);
      if (unfit) throw new Failure('Unsuitable', unfit);
      await this.makeRoom(restoring, snapshotSizeBytes);
      const asked = restorer.bumpObstacle(cluster.spec) ? 0 : restore.spec.bumpRevision;
      const bump = bumpFor(asked, revisions, await this.highestRevision(restore.namespace, facts?.clusterId));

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
  async seed(restoring: Restoring, verified: Verified, attempt: Attempt): Promise<HookResult> {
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
    { restore, cluster }: Restoring,
    { recorded, startsAt }: Verified,
    { signal }: Attempt,
  ): Promise<KeyCount | HookResult> {
    const { status } = presentCluster(cluster);
    const ready = findCondition(status.conditions, 'Ready');
    const healthy = status.members.filter((member) => member.healthy).length;
    const isStuck = cluster.progress.blocked || ready?.reason === 'PodsDown';
    const state = isStuck ? ready?.message : `${healthy} of ${cluster.spec.size} members are healthy`;
    const starting = wait('Starting', `Starting the cluster: ${state}`, 500);
    const available = findCondition(status.conditions, 'EtcdAvailable');
    if (available?.reason === 'LoginFailed') throw loginFailure(available.message);
    if (ready?.status !== 'True' && !(healthy > 0 && alarmsOf(status).length > 0)) return starting;
    const inspection = this.sources.use(cluster, 0, signal, async ({ client, observation }) => {
      if (ready?.status !== 'True') {
        await clearInheritedAlarms(
          client,
          observation.members.map(({ id }) => id),
        );
        return starting;
      }
      const now = await countKeys(client);
      if (!restore.isDrill || !recorded) {
        if (now.revision >= startsAt) return now;
        const found = `The new cluster is at revision ${now.revision}, and the snapshot would put it at ${startsAt}`;
        throw new Failure('WrongData', `${found}. It is not running on this snapshot: do not use it.`);
      }
      const countedAt = recorded.keysCountedAt ?? recorded.revision;
      const mismatch = mismatchOf(
        recorded,
        now,
        now.revision < countedAt ? undefined : await countKeysAt(client, countedAt),
      );
      if (mismatch) throw new Failure(DAMAGED, mismatch);
      return recorded;
    });
    return inspection.catch((error: unknown) => {
      throw isLoginError(error) ? loginFailure(messageOf(error)) : error;
    });
  }

  /** Removes what `seed` has made, unless an operator has gone on to start the cluster. */
  async abandon(cluster: ClusterRecord, verified: Verified, signal: AbortSignal): Promise<HookResult> {
    // These volumes have never been in use, so no deletion policy keeps them.
    const unstarted = Object.assign(new ClusterRecord(), cluster, { deletionRequestedAt: null });
    const result = await this.withScope(unstarted, signal, (scope) => this.restorerOf(cluster).abandon(scope));
    if (result !== 'Started') return result;
    await this.handOver(cluster, verified);
    return wait('Started', 'The cluster has started after all, and stays', 0);
  }

  /** Sizes the cluster for the database. For an object without a record, the size is known only after verifying. */
  private async makeRoom({ restore, cluster }: Restoring, databaseBytes: number): Promise<void> {
    const given = restore.spec.clusterTemplate.spec;
    const spec = cluster.restore?.declared ? cluster.spec : sizedFor(databaseBytes, cluster.spec, given);
    const [problem] = checkRoomFor(databaseBytes, spec);
    if (problem) throw new Failure('Unsuitable', problem.message);
    if (!sameJson(spec, cluster.spec))
      await this.inventory.change(cluster, (manager) => this.declarations.edit(manager, cluster, { spec }));
  }

  private handOver(cluster: ClusterRecord, { recorded }: Verified): Promise<void> {
    const restore = cluster.restore && { ...cluster.restore, seeded: true };
    return this.clusters.note(this.dataSource.manager, cluster, { restore, lineage: carriedOn(cluster, recorded) });
  }

  private async withScope<T>(
    cluster: ClusterRecord,
    signal: AbortSignal,
    work: (scope: ClusterScope) => Promise<T>,
  ): Promise<T | Holdup> {
    if (cluster.spec.paused) return wait('Paused', `The cluster ${cluster.name} has spec.paused set`);
    const connection = await this.sessions.contextOf(cluster);
    if (typeof connection === 'string') return wait('ContextUnreachable', connection);
    return work(this.scopes.open(cluster, connection)(signal));
  }

  private restorerOf({ provider }: ClusterRecord): Restorer {
    const { restorer } = this.providers.get(provider);
    if (!restorer) throw new Error(`The ${provider} provider cannot restore`);
    return restorer;
  }

  private async highestRevision(namespace: string, clusterId: string | undefined): Promise<number> {
    const [row] = await this.dataSource.query<{ revision: string | null }[]>(HIGHEST_REVISION, [namespace, clusterId]);
    return Number(row?.revision ?? 0);
  }
}
