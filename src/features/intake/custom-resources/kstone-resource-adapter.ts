import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import { deletionSettingsSchema, type ClusterSpec } from '../../../api/cluster.js';
import { withSourcePaths } from '../../../api/foreign/convert.js';
import { KSTONE_OPERATOR_CLUSTER } from '../../../api/foreign/kstone-operator.js';
import {
  fromKstone,
  KNOWN_HUB_ANNOTATIONS,
  KSTONE_API_VERSIONS,
  KSTONE_RESULT_ANNOTATIONS,
} from '../../../api/foreign/kstone.js';
import type { Translation } from '../../../api/foreign/translator.js';
import { parseManifestOf } from '../../../api/manifest.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import type { Kind } from '../../../clients/kube/objects.js';
import { presentCluster } from '../../../core/inventory/clusters/cluster-view.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import { declaredSpecOf } from '../../../core/inventory/clusters/moved-spec.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import type { DeclarationSource } from '../../../core/inventory/stored-object.js';
import { describeProblem } from '../../../lib/errors.js';
import { mergePatch, sameJson } from '../../../lib/json.js';
import { RestoresService, SchedulesService } from '../../backups/index.js';
import { ClusterResourceAdapter } from './cluster-resource-adapter.js';
import { manifestIn, type Resource, type StatusReport } from './followed-kind.js';
import { kstoneStatusOf, type KstoneStatus } from './kstone-status.js';

function translate(resource: Resource): Translation {
  return fromKstone({ ...manifestIn(resource), status: resource.status });
}

/** Maps kstone's EtcdCluster resources to cluster records, for a hub that replaces kstone's controller. */
@Injectable()
export class KstoneResourceAdapter extends ClusterResourceAdapter {
  override readonly kind: Kind<Resource> = {
    apiVersion: KSTONE_API_VERSIONS[0],
    kind: 'EtcdCluster',
    plural: 'etcdclusters',
  };
  override readonly remedy = "Install kstone's CRD, or unset ETCDHUB_FOLLOW_KSTONE";

  constructor(
    store: ClusterStore,
    clusters: ClustersService,
    restores: RestoresService,
    formerClusters: FormerClusterStore,
    private readonly events: EventStore,
    private readonly schedules: SchedulesService,
  ) {
    super(store, clusters, restores, formerClusters);
  }

  /** kstone has no restore. */
  override holdBack(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  /** Each release of kstone serves one version only. */
  async chooseVersion(client: KubeClient): Promise<void> {
    const served = await client.groupVersions();
    this.kind.apiVersion = KSTONE_API_VERSIONS.find((version) => served.has(version)) ?? this.kind.apiVersion;
  }

  override specOf(resource: Resource): unknown {
    const { manifest, schedule } = translate(resource);
    return [manifest.spec, schedule?.spec];
  }

  override async declare(
    manager: EntityManager,
    resource: Resource,
    stored: ClusterRecord | null,
    source: DeclarationSource,
  ): Promise<WriteOutcome> {
    const translation = translate(resource);
    const manifest = await withSourcePaths(translation, () => parseManifestOf('EtcdCluster', translation.manifest));
    // kstone has made this cluster. If the hub does not find it, a new empty cluster must not take its place.
    const madeBefore = manifest.spec.provider !== 'imported' && resource.metadata.annotations?.importedAddr;
    if (madeBefore && (!stored || declaredSpecOf(stored).adopt)) manifest.spec.adopt ??= true;
    const outcome = await withSourcePaths(translation, () => this.clusters.declare(manager, manifest, stored, source));
    const record = await this.clusters.store.require(manifest.metadata, manager);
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
    const misspelt = Object.keys(annotations).some(
      (key) => key.startsWith('etcdhub.dev/') && !KNOWN_HUB_ANNOTATIONS.includes(key),
    );
    if (misspelt) return { ...stored.spec, deletionPolicy: 'Orphan' };
    return { ...stored.spec, ...(deletionSettingsSchema.safeParse(given).data ?? { deletionPolicy: 'Orphan' }) };
  }

  /** Drops the ownerReference. Kubernetes would otherwise destroy a cluster never adopted, whatever the policy. */
  async beforeFinalizerRemoval(client: KubeClient, { metadata, spec }: Resource, signal: AbortSignal): Promise<void> {
    const operatorCluster =
      spec?.clusterType === 'imported' ? undefined : await client.get(KSTONE_OPERATOR_CLUSTER, metadata, { signal });
    const { ownerReferences: owners = [], resourceVersion } = operatorCluster?.metadata ?? {};
    const others = owners.filter(({ uid }) => uid !== metadata.uid);
    if (others.length === owners.length) return;
    await client.patch(
      KSTONE_OPERATOR_CLUSTER,
      metadata,
      { metadata: { ownerReferences: others, resourceVersion } },
      { signal },
    );
  }

  override reportedRejection({ status }: Resource): string | undefined {
    return (status as KstoneStatus | undefined)?.conditions?.at(-1)?.reason;
  }

  /** The CRD has no status subresource. A merge patch leaves `featureGatesStatus` as kstone wrote it. */
  override async writeStatus({
    client,
    signal,
    resource,
    record,
    rejection,
  }: StatusReport<ClusterRecord>): Promise<void> {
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
}
