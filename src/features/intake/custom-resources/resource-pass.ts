import type { ObjectName } from '../../../api/metadata.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import { CUSTOM_RESOURCE_DEFINITION, resourceName, SECRET, type KubeSecret } from '../../../clients/kube/objects.js';
import { hasEvents, type EventStore } from '../../../core/inventory/events/event.store.js';
import type { DeclaredObject } from '../../../core/inventory/stored-object.js';
import { Refusal } from '../../../lib/errors.js';
import { storableText } from '../../../lib/words.js';
import { publishEvent } from './kubernetes-events.js';
import type { ResourceAdapter } from './resource-adapter.js';
import type { ResourceIntake } from './resource-intake.js';
import { FINALIZER, HEARTBEAT_MS, secretsNamedIn, type Resource, type SpecRejection } from './resource.js';

export interface ResourcePassDependencies {
  followed: ResourceAdapter;
  client: KubeClient;
  intake: ResourceIntake;
  events: EventStore;
  /** Asks for another pass over this resource when the Secret changes. */
  watchSecret(secret: ObjectName): void;
}

const RETRY_REJECTED_MS = 30_000;
const RETRY_NEW_MS = 2000;
const SETTLING_RETRY_MS = 500;

function asRejection(error: unknown): SpecRejection {
  if (!(error instanceof Refusal)) throw error;
  return { reason: error.code === 'Invalid' ? 'InvalidSpec' : error.code, message: storableText(error.message) };
}

/** Brings one custom resource and its record into agreement. It decides on live reads, never on a list. */
export class ResourcePass {
  private readonly options: { signal: AbortSignal };

  constructor(
    private readonly parts: ResourcePassDependencies,
    private readonly name: ObjectName,
    signal: AbortSignal,
  ) {
    this.options = { signal };
  }

  /** Resolves to the delay before the next pass. */
  async run(): Promise<number | undefined> {
    const { followed, client, intake } = this.parts;
    let resource = await client.get(followed.kind, this.name, this.options);
    let record = await this.findRecord();
    if (record && record.resourceUid !== resource?.metadata.uid) {
      const cause = `Its ${followed.kind.kind} resource is gone, and the hub saw no request to delete it`;
      await intake.release(followed, record, cause);
      record = undefined;
    }
    if (!resource) return undefined;
    if (resource.metadata.deletionTimestamp) return this.finalize(resource, record);

    // The finalizer goes on before anything is stored, so that no cluster's resource can vanish unnoticed.
    resource = await this.setFinalizer(resource, true);
    const hold = record ? undefined : await followed.holdBack?.(client, resource, this.options.signal);
    if (hold === 'Settling') return SETTLING_RETRY_MS;
    const rejection = hold ?? (await this.accept(resource, record));
    await this.report(resource, rejection);
    if (!rejection) return HEARTBEAT_MS / 4;
    // A new resource is retried sooner: the objects that it names may have been applied with it, and lag a moment.
    const ageMs = Date.now() - Date.parse(resource.metadata.creationTimestamp ?? '');
    return ageMs < RETRY_REJECTED_MS || hold ? RETRY_NEW_MS : RETRY_REJECTED_MS;
  }

  private async findRecord(): Promise<DeclaredObject | undefined> {
    const { followed } = this.parts;
    const record = await followed.service.store.findNamed(this.name);
    return record?.resourceKind === resourceName(followed.kind) ? record : undefined;
  }

  private async fetchSecret(name: string): Promise<KubeSecret | undefined> {
    const secret = { namespace: this.name.namespace, name };
    this.parts.watchSecret(secret);
    return this.parts.client.get(SECRET, secret, this.options);
  }

  private async accept(resource: Resource, record: DeclaredObject | undefined): Promise<SpecRejection | undefined> {
    const { followed, intake } = this.parts;
    const inUse = secretsNamedIn(record?.spec);
    try {
      for (const name of inUse) await intake.followSecret({ ...this.name, name }, await this.fetchSecret(name));
      const added = secretsNamedIn(followed.specOf(resource)).filter((name) => !inUse.includes(name));
      const secrets = await Promise.all(added.map((name) => this.fetchSecret(name)));
      const found = secrets.filter((secret) => secret !== undefined);
      await intake.accept(followed, this.name, resource, found);
      return undefined;
    } catch (error) {
      return asRejection(error);
    }
  }

  private async finalize(resource: Resource, record: DeclaredObject | undefined): Promise<number | undefined> {
    const { followed, intake } = this.parts;
    if (record && !record.deletionRequestedAt && (await this.isCrdBeingRemoved())) {
      await intake.release(followed, record, `The ${followed.kind.kind} CRD was removed`);
    } else if (record) {
      await this.refreshSecrets(followed.specOnDeletion(resource, record));
      const rejection = await intake.requestDeletion(followed, record, resource).then(() => undefined, asRejection);
      await this.report(resource, rejection);
      return RETRY_REJECTED_MS;
    }
    await intake.dropUnusedSecrets(this.name.namespace);
    if (resource.metadata.finalizers?.includes(FINALIZER))
      await followed.beforeFinalizerRemoval?.(this.parts.client, resource, this.options.signal);
    await this.setFinalizer(resource, false);
    return undefined;
  }

  /** A final backup, or deleting a backup's object, needs current Secrets. A deleted Secret's copy is kept. */
  private async refreshSecrets(spec: object): Promise<void> {
    for (const name of secretsNamedIn(spec)) {
      const secret = await this.fetchSecret(name);
      if (!secret) continue;
      await this.parts.intake.followSecret({ ...this.name, name }, secret).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
      });
    }
  }

  /** Removing a CRD deletes each of its resources, which looks just like a user's request. */
  private async isCrdBeingRemoved(): Promise<boolean> {
    const { followed, client } = this.parts;
    const name = resourceName(followed.kind);
    const definition = await client.get(CUSTOM_RESOURCE_DEFINITION, { name }, this.options);
    return !definition || definition.metadata.deletionTimestamp !== undefined;
  }

  private async setFinalizer(resource: Resource, wanted: boolean): Promise<Resource> {
    const { followed, client } = this.parts;
    const { finalizers: current = [], resourceVersion } = resource.metadata;
    if (current.includes(FINALIZER) === wanted) return resource;
    const finalizers = wanted ? [...current, FINALIZER] : current.filter((one) => one !== FINALIZER);
    return client.patch(followed.kind, this.name, { metadata: { finalizers, resourceVersion } }, this.options);
  }

  private async report(resource: Resource, rejection: SpecRejection | undefined): Promise<void> {
    const { followed, client, events } = this.parts;
    const { signal } = this.options;
    const record = await this.findRecord();
    await followed.writeStatus({ client, signal, resource, record, rejection });
    const subject = record && hasEvents(followed.topic) ? { record, topic: followed.topic } : undefined;
    if (rejection && followed.reportedRejection(resource) !== rejection.message) {
      if (rejection.reason === 'Forbidden') await this.parts.intake.noteDenial(followed, this.name, rejection.message);
      // With a record, the event is stored, so that users of the API see it too. The loop below publishes it.
      if (subject) await events.record(subject.record, { type: 'Warning', ...rejection }, undefined, subject.topic);
      else await publishEvent(client, resource, { type: 'Warning', ...rejection, time: new Date() }, rejection, signal);
    }
    for (const event of subject ? await events.unpublished(subject.record.uid) : []) {
      await publishEvent(client, resource, event, event.id, signal);
      await events.markPublished(event);
    }
  }
}
