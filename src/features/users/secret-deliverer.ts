import { Injectable } from '@nestjs/common';
import type { Labels } from '../../api/metadata.js';
import { decodeSecretData, secretDataOf } from '../../api/secret.js';
import type { Delivery, DeliveryTarget, UserCredentials } from '../../api/user.js';
import { findDrift } from '../../clients/kube/drift.js';
import { hasStatus, KubeError } from '../../clients/kube/errors.js';
import { ensureNamespace } from '../../clients/kube/namespaces.js';
import { APPLIED_ANNOTATION, SECRET, type KubeSecret } from '../../clients/kube/objects.js';
import {
  CREATE_ONLY_VERSION,
  desired,
  HUB_NAMESPACE_LABEL,
  MANAGED_BY_LABEL,
} from '../../clients/kube/owned-objects.js';
import { ContextConnectionPool } from '../../core/access/context-connection-pool.js';
import type { ContextConnection } from '../../core/access/context-connection.js';
import type { Delegation } from '../../core/contract/client-authority.js';
import { blocked, RequeueError, type Requeue } from '../../core/contract/hook-result.js';
import { placementsOfEtcd, type ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { fingerprint, sameJson } from '../../lib/json.js';
import { storableText } from '../../lib/words.js';
import { layoutsOf, type SecretLayout } from './secret-formats.js';
import type { SecretPlace, UserRecord } from './user.entity.js';
import { UserStore } from './user.store.js';

/** With the hub namespace, this marks a Secret as a user's. It is no UID, so that a hub without its database knows it too. */
export const USER_LABEL = 'etcdhub.dev/user';

/** What there is to deliver. A requeue says why a part is not ready. */
export interface Parcel {
  credentials: UserCredentials;
  delegation?: Delegation | Requeue;
}

interface WantedSecret {
  place: SecretPlace;
  layout: SecretLayout;
  format: DeliveryTarget['format'];
}

function keyOf({ context, namespace, name }: SecretPlace): string {
  return `${context} ${namespace}/${name}`;
}

function labelsOf({ namespace, name }: UserRecord): Labels {
  return { [MANAGED_BY_LABEL]: 'etcdhub', [HUB_NAMESPACE_LABEL]: namespace, [USER_LABEL]: name };
}

function isOwn(user: UserRecord, { metadata: { labels } }: KubeSecret): boolean {
  return labels?.[USER_LABEL] === user.name && labels[HUB_NAMESPACE_LABEL] === user.namespace;
}

/** The trouble with one Secret, which must not hold up the others. */
function troubleIn(error: unknown): string {
  if (!(error instanceof KubeError || error instanceof RequeueError)) throw error;
  return storableText(error.message);
}

function contextsOf(cluster: ClusterRecord | null): string[] {
  return cluster ? placementsOfEtcd(cluster).flatMap(({ spec }) => spec.context ?? []) : [];
}

function noteOn({ context }: SecretPlace, cluster: ClusterRecord, { endpoints }: UserCredentials): string | undefined {
  const isLocal = endpoints.every((url) => /\.svc(\.cluster\.local)?:\d+$/.test(url));
  if (!isLocal || !cluster.context || contextsOf(cluster).includes(context)) return undefined;
  return `Its endpoints resolve only in context ${cluster.context}. Give the cluster a spec.expose.type of NodePort or LoadBalancer`;
}

/** Keeps a user's Secrets in their contexts. It writes to, and deletes, only those that carry the user's labels. */
@Injectable()
export class SecretDeliverer {
  constructor(
    private readonly connections: ContextConnectionPool,
    private readonly users: UserStore,
  ) {}

  /** Resolves to the state of each Secret, and to why any that is no longer wanted is still there. */
  async deliver(
    user: UserRecord,
    cluster: ClusterRecord,
    parcel: Parcel,
    signal: AbortSignal,
  ): Promise<{ deliveries: Delivery[]; leftover?: string }> {
    const wanted = this.wantedFor(user, cluster);
    const unwanted = user.secrets.filter((place) => !wanted.some((one) => keyOf(one.place) === keyOf(place)));
    await this.remember(user, [...wanted.map(({ place }) => place), ...unwanted]);
    const deliveries = await Promise.all(
      wanted.map(async (secret): Promise<Delivery> => {
        const { context, namespace, name: secretName } = secret.place;
        const trouble = await this.write(user, secret, parcel, signal).catch(troubleIn);
        const message = trouble ?? noteOn(secret.place, cluster, parcel.credentials);
        return { context, namespace, secretName, format: secret.format, delivered: !trouble, message };
      }),
    );
    const places = wanted.map(({ place }, index): SecretPlace =>
      deliveries[index]?.delivered ? { ...place, wasWritten: true } : place,
    );
    return { deliveries, leftover: await this.remove(user, unwanted, places, signal) };
  }

  /** Resolves to why a Secret is still there, or to `undefined` once all are gone. */
  removeAll(user: UserRecord, signal: AbortSignal): Promise<string | undefined> {
    return this.remove(user, user.secrets, [], signal);
  }

  /** The passwords that the user's Secrets hold for this login. */
  async passwordsOf(user: UserRecord, cluster: ClusterRecord, username: string): Promise<string[]> {
    const found = this.wantedFor(user, cluster).map(async ({ place }) => {
      const live = await (await this.connectionFor(user, place)).client.get(SECRET, place);
      const values = decodeSecretData(live && isOwn(user, live) ? (live.data ?? {}) : {});
      return values.username === username ? values.password : undefined;
    });
    return (await Promise.allSettled(found)).flatMap((one) => (one.status === 'fulfilled' && one.value) || []);
  }

  /** Applications that stay behind when the cluster moves need the new endpoints, so a followed context is kept. */
  private wantedFor(user: UserRecord, cluster: ClusterRecord): WantedSecret[] {
    const followed = user.secrets.flatMap(({ context, isFollowing }) =>
      isFollowing && this.connections.isRegistered(context) ? context : [],
    );
    const all = (user.spec.deliverTo ?? []).flatMap((target) =>
      (target.context ? [target.context] : [...new Set([...followed, ...contextsOf(cluster)])]).flatMap((context) =>
        layoutsOf(user.name, target).map((layout): WantedSecret => {
          const place = { context, namespace: target.namespace ?? user.namespace, name: layout.name };
          const { wasWritten } = user.secrets.find((one) => keyOf(one) === keyOf(place)) ?? {};
          return {
            place: { ...place, wasWritten, isFollowing: target.context ? undefined : true },
            layout,
            format: target.format,
          };
        }),
      ),
    );
    return all.filter((one, index) => all.findIndex(({ place }) => keyOf(place) === keyOf(one.place)) === index);
  }

  private async remember(user: UserRecord, secrets: SecretPlace[]): Promise<void> {
    if (sameJson(user.secrets, secrets)) return;
    await this.users.saveQuietly(user.uid, { secrets });
    user.secrets = secrets;
  }

  private async connectionFor({ namespace }: UserRecord, { context }: SecretPlace): Promise<ContextConnection> {
    const connection = await this.connections.get(context);
    if (this.connections.excludes(context, namespace))
      throw new RequeueError(
        blocked('ContextNotAllowed', `Context ${context} is not open to the namespace ${namespace}`),
      );
    return connection;
  }

  /** Resolves to why the Secret has not been written. */
  private async write(
    user: UserRecord,
    { place, layout, format }: WantedSecret,
    parcel: Parcel,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const delegation = format === 'Kamaji' ? parcel.delegation : undefined;
    if (delegation && 'outcome' in delegation) return delegation.message;
    const values = Object.entries(layout.values(parcel.credentials, delegation)).filter(([, value]) => value);
    const data = secretDataOf({ stringData: Object.fromEntries(values) as Labels });
    const labels = { ...layout.labels, ...labelsOf(user) };
    const annotations = { [APPLIED_ANNOTATION]: fingerprint([Object.keys(data), labels]) };
    const { namespace, name } = place;
    const { object } = desired(SECRET, { metadata: { namespace, name, labels, annotations }, type: layout.type, data });
    const isCurrent = (live: KubeSecret | undefined): boolean =>
      live !== undefined && findDrift(object, live, { atomicLists: false }).length === 0;

    const connection = await this.connectionFor(user, place);
    const { client } = connection;
    if (isCurrent(connection.informerFor(SECRET)?.get(place))) return undefined;
    let live = await client.get(SECRET, place, { signal });
    if (live && !isOwn(user, live)) {
      return live.metadata.labels?.[USER_LABEL]
        ? 'The Secret belongs to another EtcdUser, so it is left alone. Choose another secretName'
        : 'The Secret exists and was not made for this user, so it is left alone. Delete it, or choose another secretName';
    }
    if (!isCurrent(live)) {
      // Neither a Secret's type nor an immutable Secret can be changed.
      if (live && (live.type !== object.type || live.immutable))
        live = await client.delete(SECRET, live, { signal }).then(() => undefined);
      if (!live && !place.wasWritten) await ensureNamespace(client, namespace, signal);
      const precondition = live ? { uid: live.metadata.uid } : { resourceVersion: CREATE_ONLY_VERSION };
      const written = await client.apply(
        SECRET,
        { ...object, metadata: { ...object.metadata, ...precondition } },
        { signal },
      );
      connection.informerFor(SECRET)?.noteWrite(written);
    }
    connection.watch([SECRET]);
    return undefined;
  }

  private async remove(
    user: UserRecord,
    places: SecretPlace[],
    kept: SecretPlace[],
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const troubles = await Promise.all(places.map((place) => this.delete(user, place, signal).catch(troubleIn)));
    const left = places.filter((_, index) => troubles[index]);
    await this.remember(user, [...kept, ...left]);
    return (
      left[0] &&
      `Secret ${left[0].namespace}/${left[0].name} in context ${left[0].context} has yet to be deleted. ${troubles.find(Boolean)}`
    );
  }

  /** A context that has been removed can never be reached again. */
  private async delete(user: UserRecord, place: SecretPlace, signal: AbortSignal): Promise<undefined> {
    try {
      const { client } = await this.connections.get(place.context);
      const live = await client.get(SECRET, place, { signal });
      if (live && isOwn(user, live)) await client.delete(SECRET, live, { signal });
    } catch (error) {
      const wasNeverAllowed = !place.wasWritten && hasStatus(error, 403);
      if (!wasNeverAllowed && this.connections.isRegistered(place.context)) throw error;
    }
  }
}
