import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import { stableMemberFields, type ClusterStatus } from '../../../api/cluster-status.js';
import type { ClusterSpec } from '../../../api/cluster.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { API_VERSION, type ObjectName } from '../../../api/metadata.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import type { Kind } from '../../../clients/kube/objects.js';
import { presentCluster } from '../../../core/inventory/clusters/cluster-view.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import type { DeclarationSource, Edit } from '../../../core/inventory/stored-object.js';
import { Refusal } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { RestoresService } from '../../backups/index.js';
import { holdForRestore } from './awaited-restores.js';
import { clusterSpecOnDeletion } from './deletion-specs.js';
import {
  manifestIn,
  type FollowedKind,
  type Resource,
  type SpecRejection,
  type StatusReport,
} from './followed-kind.js';
import { lastKnownLocation, lostClusterOf } from './lost-cluster.js';
import { conditionsFor, HEARTBEAT_MS, INSTALL_CRDS, syncedMessageOf } from './resource-status.js';

function withoutFigures({ observedAt: _time, members, ...rest }: Partial<ClusterStatus>): object {
  return { ...rest, members: members?.map(stableMemberFields) };
}

function isWorthWriting(written: Partial<ClusterStatus> | undefined, next: Partial<ClusterStatus>): boolean {
  if (!written || !sameJson(withoutFigures(written), withoutFigures(next))) return true;
  if (!written.observedAt || !next.observedAt) return written.observedAt !== next.observedAt;
  return Date.parse(next.observedAt) - Date.parse(written.observedAt) >= HEARTBEAT_MS;
}

/** Maps the hub's own EtcdCluster resources to cluster records, and writes their status back. */
@Injectable()
export class ClusterResourceAdapter implements FollowedKind<ClusterRecord> {
  readonly kind: Kind<Resource> = { apiVersion: API_VERSION, kind: 'EtcdCluster', plural: 'etcdclusters' };
  readonly topic = 'cluster';
  readonly remedy: string = INSTALL_CRDS;

  constructor(
    private readonly store: ClusterStore,
    protected readonly clusters: ClustersService,
    private readonly restores: RestoresService,
    private readonly formerClusters: FormerClusterStore,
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
    source: DeclarationSource,
  ): Promise<WriteOutcome> {
    const manifest = parseManifestOf('EtcdCluster', manifestIn(resource));
    const { adopt, bootstrap } = manifest.spec;
    const startsEmpty = (!stored || stored.deletionRequestedAt) && !adopt && !bootstrap;
    const awaited = startsEmpty && (await this.restores.whyBlockedByRestore(manager, manifest.metadata));
    if (awaited) throw new Refusal('BeingRestored', awaited);
    const lost = stored ? undefined : lostClusterOf(resource, manifest);
    if (lost) await this.formerClusters.note(manager, lost);
    return this.clusters.declare(manager, manifest, stored, source);
  }

  holdBack(
    client: KubeClient,
    resource: Resource,
    signal: AbortSignal,
  ): Promise<SpecRejection | 'Settling' | undefined> {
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
      ...(!record?.reading?.detail.everHadQuorum && lastKnownLocation(written)),
      observedGeneration: caughtUp ? resource.metadata.generation : (written?.observedGeneration ?? 0),
      conditions: conditionsFor(resource, found.conditions, rejection),
    };
    if (isWorthWriting(written, status)) await client.replaceStatus(this.kind, { ...resource, status }, { signal });
  }
}
