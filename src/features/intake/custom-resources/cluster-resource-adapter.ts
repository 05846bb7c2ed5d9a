import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import { stableMemberFields, type ClusterStatus } from '../../../api/cluster-status.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { presentCluster } from '../../../core/inventory/clusters/cluster-view.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import type { DeclarationSource } from '../../../core/inventory/stored-object.js';
import { Refusal } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { RestoresService } from '../../backups/index.js';
import { holdForRestore } from './awaited-restores.js';
import { stableWindowFields } from '../../../api/recovery-window.js';
import { clusterSpecOnDeletion } from './deletion-specs.js';
import { lastKnownLocation, lostClusterOf } from './lost-cluster.js';
import { ResourceAdapter } from './resource-adapter.js';
import { conditionsFor, HEARTBEAT_MS, manifestIn, type Resource, type StatusReport } from './resource.js';

function withoutFigures({ observedAt: _time, members, recoveryWindows, ...rest }: Partial<ClusterStatus>): object {
  return {
    ...rest,
    members: members?.map(stableMemberFields),
    recoveryWindows: recoveryWindows?.map(stableWindowFields),
  };
}

function isWorthWriting(written: Partial<ClusterStatus> | undefined, next: Partial<ClusterStatus>): boolean {
  if (!written || !sameJson(withoutFigures(written), withoutFigures(next))) return true;
  if (!written.observedAt || !next.observedAt) return written.observedAt !== next.observedAt;
  return Date.parse(next.observedAt) - Date.parse(written.observedAt) >= HEARTBEAT_MS;
}

/** Maps the hub's own EtcdCluster resources to cluster records, and writes their status back. */
@Injectable()
export class ClusterResourceAdapter extends ResourceAdapter<ClusterRecord> {
  override readonly holdBack?: ResourceAdapter['holdBack'] = holdForRestore;

  constructor(
    clusters: ClustersService,
    private readonly restores: RestoresService,
    private readonly formerClusters: FormerClusterStore,
  ) {
    super(clusters, clusterSpecOnDeletion);
  }

  override async declare(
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
    return this.service.declare(manager, manifest, stored, source);
  }

  override async writeStatus(report: StatusReport<ClusterRecord>): Promise<void> {
    const { client, signal, resource, record, rejection } = report;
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
