import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { ClusterStore } from '../clusters/cluster-store.js';
import { presentCluster } from '../clusters/cluster-view.js';
import type { ClusterRecord } from '../clusters/cluster.entity.js';
import { ClustersService } from '../clusters/clusters.service.js';
import { FormerClusters } from '../clusters/former-clusters.js';
import type { Edit, Source } from '../database/stored-object.js';
import type { KubeClient } from '../kube/client.js';
import type { Kind } from '../kube/objects.js';
import type { WriteOutcome } from '../resources/apply-result.js';
import { memberEssence, type ClusterStatus } from '../resources/cluster-status.js';
import type { ClusterSpec } from '../resources/cluster.js';
import { parseManifestOf } from '../resources/manifest.js';
import { API_VERSION, type ObjectName } from '../resources/metadata.js';
import { RestoresService } from '../restores/restores.service.js';
import { Refusal } from '../support/errors.js';
import { sameJson } from '../support/json.js';
import { holdForRestore } from './awaited-restores.js';
import { clusterSpecOnDeletion } from './deletion-specs.js';
import { manifestIn, type FollowedKind, type Rejection, type Resource, type StatusReport } from './followed-kind.js';
import { lostClusterOf, whereDataWas } from './lost-cluster.js';
import { conditionsFor, HEARTBEAT_MS, INSTALL_CRDS, syncedMessageOf } from './resource-status.js';

function withoutFigures({ observedAt: _time, members, ...rest }: Partial<ClusterStatus>): object {
  return { ...rest, members: members?.map(memberEssence) };
}

function isWorthWriting(written: Partial<ClusterStatus> | undefined, next: Partial<ClusterStatus>): boolean {
  if (!written || !sameJson(withoutFigures(written), withoutFigures(next))) return true;
  if (!written.observedAt || !next.observedAt) return written.observedAt !== next.observedAt;
  return Date.parse(next.observedAt) - Date.parse(written.observedAt) >= HEARTBEAT_MS;
}

/** Maps the hub's own EtcdCluster resources to cluster records, and writes their status back. */
@Injectable()
export class ClusterResources implements FollowedKind<ClusterRecord> {
  readonly kind: Kind<Resource> = { apiVersion: API_VERSION, kind: 'EtcdCluster', plural: 'etcdclusters' };
  readonly topic = 'cluster';
  readonly remedy: string = INSTALL_CRDS;

  constructor(
    private readonly store: ClusterStore,
    protected readonly clusters: ClustersService,
    private readonly restores: RestoresService,
    private readonly formerClusters: FormerClusters,
  ) {}

  find({ namespace, name }: ObjectName, manager?: EntityManager): Promise<ClusterRecord | null> {
    return this.store.find({ namespace, name }, manager);
  }

  namesFrom(resourceKind: string): Promise<ObjectName[]> {
    return this.store.keys({ resourceKind });
  }

  edit(manager: EntityManager, stored: ClusterRecord, edit: Edit<ClusterRecord>): Promise<void> {
    return this.clusters.edit(manager, stored, edit);
  }

  specOf(resource: Resource): unknown {
    return resource.spec;
  }

  async declare(
    manager: EntityManager,
    resource: Resource,
    stored: ClusterRecord | null,
    source: Source,
  ): Promise<WriteOutcome> {
    const manifest = parseManifestOf('EtcdCluster', manifestIn(resource));
    const { adopt, bootstrap } = manifest.spec;
    const startsEmpty = (!stored || stored.deletionRequestedAt) && !adopt && !bootstrap;
    const awaited = startsEmpty && (await this.restores.whyAwaited(manager, manifest.metadata));
    if (awaited) throw new Refusal('BeingRestored', awaited);
    const lost = stored ? undefined : lostClusterOf(resource, manifest);
    if (lost) await this.formerClusters.note(manager, lost);
    return this.clusters.declare(manager, manifest, stored, source);
  }

  holdBack(client: KubeClient, resource: Resource, signal: AbortSignal): Promise<Rejection | 'Settling' | undefined> {
    return holdForRestore(client, resource, signal);
  }

  specOnDeletion(resource: Resource, stored: ClusterRecord): ClusterSpec {
    return clusterSpecOnDeletion(resource, stored);
  }

  reportedRejection(resource: Resource): string | undefined {
    return syncedMessageOf(resource);
  }

  async writeStatus({ client, signal, resource, record, rejection }: StatusReport<ClusterRecord>): Promise<void> {
    const written = resource.status as Partial<ClusterStatus> | undefined;
    const found = record
      ? presentCluster(record).status
      : ({ phase: 'Pending', health: 'Unknown', conditions: [] } satisfies Partial<ClusterStatus>);
    const caughtUp = rejection !== undefined || record?.progress.observedGeneration === record?.generation;
    const status = {
      ...found,
      ...(!record?.reading?.detail.everHadQuorum && whereDataWas(written)),
      observedGeneration: caughtUp ? resource.metadata.generation : (written?.observedGeneration ?? 0),
      conditions: conditionsFor(resource, found.conditions, rejection),
    };
    if (isWorthWriting(written, status)) await client.replaceStatus(this.kind, { ...resource, status }, { signal });
  }
}
