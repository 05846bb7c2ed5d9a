import type { ClusterStore } from '../clusters/cluster-store.js';
import { presentCluster } from '../clusters/cluster-view.js';
import type { ClusterRecord } from '../clusters/cluster.entity.js';
import type { EventsService } from '../events/events.service.js';
import type { KubeClient } from '../kube/client.js';
import { CUSTOM_RESOURCE_DEFINITION, SECRET, type Secret } from '../kube/objects.js';
import { findCondition } from '../resources/conditions.js';
import { CLUSTER_CRD_NAME } from '../resources/crd.js';
import { dnsSubdomain, type ObjectName } from '../resources/metadata.js';
import { Refusal } from '../support/errors.js';
import { storableText } from '../support/words.js';
import { CLUSTER_RESOURCE, FINALIZER, type ClusterResource } from './cluster-resource.js';
import { publishEvent } from './kubernetes-events.js';
import type { ResourceIntake } from './resource-intake.js';
import { HEARTBEAT_MS, isWorthWriting, statusFor, type Rejection } from './resource-status.js';

export interface ResourcePassParts {
  client: KubeClient;
  store: ClusterStore;
  intake: ResourceIntake;
  events: EventsService;
  /** Asks for another pass over `resource` when this Secret changes. */
  watchSecret(secret: ObjectName, resource: ObjectName): void;
}

const RETRY_REJECTED_MS = 30_000;

/** Brings one custom resource and its record into agreement. It decides on live reads, never on a list. */
export class ResourcePass {
  private readonly options: { signal: AbortSignal };

  constructor(
    private readonly parts: ResourcePassParts,
    private readonly name: ObjectName,
    signal: AbortSignal,
  ) {
    this.options = { signal };
  }

  /** Resolves to the delay before the next pass. */
  async run(): Promise<number | undefined> {
    const { client, intake } = this.parts;
    let resource = await client.get(CLUSTER_RESOURCE, this.name, this.options);
    let record = await this.findRecord();
    if (record && record.resourceUid !== resource?.metadata.uid) {
      await intake.release(record, 'Its EtcdCluster resource is gone, and the hub saw no request to delete it');
      record = undefined;
    }
    if (!resource) return undefined;
    if (resource.metadata.deletionTimestamp) return this.finalize(resource, record);

    // Held before anything is stored, so that no cluster exists whose resource could vanish unnoticed.
    resource = await this.setFinalizer(resource, true);
    const rejection = await this.accept(resource, record);
    await this.report(resource, rejection);
    return rejection ? RETRY_REJECTED_MS : HEARTBEAT_MS / 4;
  }

  private async findRecord(): Promise<ClusterRecord | undefined> {
    return (await this.parts.store.find({ ...this.name, origin: 'resource' })) ?? undefined;
  }

  private async fetchSecret(name: string): Promise<Secret | undefined> {
    const secret = { namespace: this.name.namespace, name };
    this.parts.watchSecret(secret, this.name);
    return this.parts.client.get(SECRET, secret, this.options);
  }

  private async accept(resource: ClusterResource, record: ClusterRecord | undefined): Promise<Rejection | undefined> {
    const { intake } = this.parts;
    const inUse = record?.spec.connection?.secretRef?.name;
    const named = dnsSubdomain.safeParse(resource.spec?.connection?.secretRef?.name).data;
    try {
      if (inUse) await intake.followSecret({ ...this.name, name: inUse }, await this.fetchSecret(inUse));
      await intake.accept(resource, named && named !== inUse ? await this.fetchSecret(named) : undefined);
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { reason: error.code === 'Invalid' ? 'InvalidSpec' : error.code, message: storableText(error.message) };
    }
  }

  private async finalize(resource: ClusterResource, record: ClusterRecord | undefined): Promise<number | undefined> {
    const { intake } = this.parts;
    if (record && !record.deletionRequestedAt && (await this.isCrdBeingRemoved())) {
      await intake.release(record, 'The EtcdCluster CRD was removed');
    } else if (record) {
      await intake.requestDeletion(record, resource);
      await this.report(resource, undefined);
      return RETRY_REJECTED_MS;
    }
    await intake.dropUnusedSecrets(this.name.namespace);
    await this.setFinalizer(resource, false);
    return undefined;
  }

  /** Removing a CRD deletes each of its resources, which looks just like a user's request. */
  private async isCrdBeingRemoved(): Promise<boolean> {
    const definition = await this.parts.client.get(
      CUSTOM_RESOURCE_DEFINITION,
      { name: CLUSTER_CRD_NAME },
      this.options,
    );
    return !definition || definition.metadata.deletionTimestamp !== undefined;
  }

  private async setFinalizer(resource: ClusterResource, held: boolean): Promise<ClusterResource> {
    const { finalizers: current = [], resourceVersion } = resource.metadata;
    if (current.includes(FINALIZER) === held) return resource;
    const finalizers = held ? [...current, FINALIZER] : current.filter((one) => one !== FINALIZER);
    return this.parts.client.patch(
      CLUSTER_RESOURCE,
      this.name,
      { metadata: { finalizers, resourceVersion } },
      this.options,
    );
  }

  private async report(resource: ClusterResource, rejection: Rejection | undefined): Promise<void> {
    const { client, events } = this.parts;
    const { signal } = this.options;
    const now = new Date();
    const record = await this.findRecord();
    const status = statusFor(resource, record && presentCluster(record, now), rejection, now);
    if (isWorthWriting(resource.status, status))
      await client.replaceStatus(CLUSTER_RESOURCE, { ...resource, status }, this.options);
    if (rejection && findCondition(resource.status?.conditions, 'Synced')?.message !== rejection.message) {
      // Stored where there is a cluster to store it on, so that users of the API see it too. It is published below.
      if (record) await events.record(record, { type: 'Warning', ...rejection });
      else await publishEvent(client, resource, { type: 'Warning', ...rejection, time: now }, rejection, signal);
    }
    for (const event of record ? await events.unpublished(record.uid) : []) {
      await publishEvent(client, resource, event, event.id, signal);
      await events.markPublished(event);
    }
  }
}
