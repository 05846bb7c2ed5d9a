import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import { deletionSettingsSchema, type ClusterSpec } from '../../../api/cluster.js';
import { foreignKindOf, withSourcePaths, type Translation } from '../../../api/foreign.js';
import {
  isUnknownHubAnnotation,
  KSTONE_API_VERSIONS,
  KSTONE_OPERATOR_CLUSTER,
  KSTONE_RESULT_ANNOTATIONS,
} from '../../../api/kstone.js';
import { parseManifestOf } from '../../../api/manifest.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import type { Kind } from '../../../clients/kube/objects.js';
import { ProviderRegistry } from '../../../core/contract/provider-registry.js';
import { presentCluster } from '../../../core/inventory/clusters/cluster-view.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import { declaredSpecOf } from '../../../core/inventory/clusters/moved-spec.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import type { DeclarationSource } from '../../../core/inventory/stored-object.js';
import { describeProblem } from '../../../lib/errors.js';
import { mergePatch, sameJson } from '../../../lib/json.js';
import { RestoresService, SchedulesService } from '../../backups/index.js';
import { ClusterResourceAdapter } from './cluster-resource-adapter.js';
import { kstoneStatusOf, type KstoneStatus } from './kstone-status.js';
import { manifestIn, type Resource, type StatusReport } from './resource.js';

/** Maps kstone's EtcdCluster resources to cluster records, for a hub that replaces kstone's controller. */
@Injectable()
export class KstoneResourceAdapter extends ClusterResourceAdapter {
  override readonly kind: Kind<Resource> = {
    apiVersion: KSTONE_API_VERSIONS[0],
    kind: 'EtcdCluster',
    plural: 'etcdclusters',
  };
  override readonly remedy = "Install kstone's CRD, or unset ETCDHUB_FOLLOW_KSTONE";
  /** kstone has no restore. */
  override readonly holdBack = undefined;

  constructor(
    clusters: ClustersService,
    restores: RestoresService,
    formerClusters: FormerClusterStore,
    private readonly events: EventStore,
    private readonly schedules: SchedulesService,
    private readonly providers: ProviderRegistry,
  ) {
    super(clusters, restores, formerClusters);
  }

  /** Each release of kstone serves one version only. */
  override async chooseVersion(client: KubeClient): Promise<void> {
    const served = await client.groupVersions();
    this.kind.apiVersion = KSTONE_API_VERSIONS.find((version) => served.has(version)) ?? this.kind.apiVersion;
  }

  override specOf(resource: Resource): unknown {
    const { manifest, schedule } = this.translate(resource);
    return [manifest.spec, schedule?.spec];
  }

  override async declare(
    manager: EntityManager,
    resource: Resource,
    stored: ClusterRecord | null,
    source: DeclarationSource,
  ): Promise<WriteOutcome> {
    const translation = this.translate(resource);
    const manifest = await withSourcePaths(translation, () => parseManifestOf('EtcdCluster', translation.manifest));
    // kstone has made this cluster. If the hub does not find it, a new empty cluster must not take its place.
    const madeBefore = manifest.spec.provider !== 'imported' && resource.metadata.annotations?.importedAddr;
    if (madeBefore && (!stored || declaredSpecOf(stored).adopt)) manifest.spec.adopt ??= true;
    const outcome = await withSourcePaths(translation, () => this.service.declare(manager, manifest, stored, source));
    const record = await this.service.store.require(manifest.metadata, manager);
    const schedule = await this.schedules.declareFor(manager, record, translation.schedule);
    const warnings = [...translation.warnings, ...(schedule?.warnings ?? [])];
    if (outcome.action !== 'unchanged' && warnings.length > 0) {
      const message = warnings.map(describeProblem).join(' ');
      await this.events.record(record, { type: 'Warning', reason: 'NotCarriedOver', message }, manager);
    }
    return outcome;
  }

  /** No schema has checked the annotations. A policy that cannot be read must destroy nothing. */
  override specOnDeletion({ metadata: { annotations = {} } }: Resource, stored: ClusterRecord): ClusterSpec {
    const given = {
      deletionPolicy: annotations['etcdhub.dev/deletion-policy'] || undefined,
      paused: annotations['etcdhub.dev/paused'] === 'true',
    };
    if (Object.keys(annotations).some(isUnknownHubAnnotation)) return { ...stored.spec, deletionPolicy: 'Orphan' };
    return { ...stored.spec, ...(deletionSettingsSchema.safeParse(given).data ?? { deletionPolicy: 'Orphan' }) };
  }

  /** Drops the ownerReference. Kubernetes would otherwise destroy a cluster never adopted, whatever the policy. */
  override async beforeFinalizerRemoval(
    client: KubeClient,
    { metadata, spec }: Resource,
    signal: AbortSignal,
  ): Promise<void> {
    const operatorCluster =
      spec?.clusterType === 'imported' ? undefined : await client.get(KSTONE_OPERATOR_CLUSTER, metadata, { signal });
    const { ownerReferences: owners = [], resourceVersion } = operatorCluster?.metadata ?? {};
    const others = owners.filter(({ uid }) => uid !== metadata.uid);
    if (others.length === owners.length) return;
    const patch = { metadata: { ownerReferences: others, resourceVersion } };
    await client.patch(KSTONE_OPERATOR_CLUSTER, metadata, patch, { signal });
  }

  override reportedRejection({ status }: Resource): string | undefined {
    return (status as KstoneStatus | undefined)?.conditions?.at(-1)?.reason;
  }

  /** The CRD has no status subresource. A merge patch leaves `featureGatesStatus` as kstone wrote it. */
  override async writeStatus(report: StatusReport<ClusterRecord>): Promise<void> {
    const { client, signal, resource, record, rejection } = report;
    // The status that kstone last wrote stays until the hub has a reading or a rejection.
    if (record && !record.reading && !rejection && resource.status?.phase) return;
    const cluster = record && presentCluster(record);
    const status = kstoneStatusOf(resource.status ?? {}, cluster, rejection, new Date());
    const results = Object.entries(cluster?.status.providerStatus ?? {}).filter(([key]) =>
      KSTONE_RESULT_ANNOTATIONS.includes(key),
    );
    const annotations = results.length > 0 ? Object.fromEntries(results) : undefined;
    const patch = JSON.parse(
      JSON.stringify({ metadata: { annotations, resourceVersion: resource.metadata.resourceVersion }, status }),
    ) as Resource;
    if (!sameJson(mergePatch(resource, patch), resource))
      await client.patch(this.kind, resource.metadata, { ...patch }, { signal });
  }

  private translate(resource: Resource): Translation {
    const foreignKind = foreignKindOf(resource, this.providers.foreignKinds);
    if (!foreignKind) throw new Error(`No provider translates an EtcdCluster of ${resource.apiVersion}`);
    return foreignKind.translate({ ...manifestIn(resource), status: resource.status });
  }
}
