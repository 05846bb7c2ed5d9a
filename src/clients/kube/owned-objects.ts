import type { ObjectChange } from '../../api/apply-result.js';
import { fingerprint, type JsonObject } from '../../lib/json.js';
import { listOf } from '../../lib/words.js';
import type { KubeClient } from './client.js';
import { findDrift, type Drift } from './drift.js';
import type { Informer } from './informer.js';
import { ensureNamespace } from './namespaces.js';
import { previewApply } from './object-changes.js';
import {
  APPLIED_ANNOTATION,
  describeObject,
  isCustomResource,
  NAMESPACE,
  pathOf,
  POD,
  VOLUME_CLAIM,
  type Kind,
  type KubeObject,
  type ObjectReference,
  type ObjectWithKind,
} from './objects.js';
import { restoreReclaimPolicy } from './reclaim-policy.js';

export const MANAGED_BY_LABEL = 'app.kubernetes.io/managed-by';
export const CLUSTER_LABEL = 'etcdhub.dev/cluster';
export const OWNER_LABEL = 'etcdhub.dev/cluster-uid';
/** The hub namespace, so that a hub which has lost its database can tell where the cluster was declared. */
export const HUB_NAMESPACE_LABEL = 'etcdhub.dev/namespace';

/** On the claim of a member that has gone, whose data is kept. Its value is the member's name. */
export const SET_ASIDE_LABEL = 'etcdhub.dev/set-aside';

/** On a retained claim: what a cluster must be declared with to start on it again. */
export const RETAINED_ANNOTATION = 'etcdhub.dev/retained';

/**
 * An apply with a version that no object has fails on an object that exists, and creates one that does not. A POST
 * would be as safe, but a later apply could never remove the fields that it set.
 */
export const CREATE_ONLY_VERSION = '1';

export interface Desired<T extends KubeObject = KubeObject> extends ObjectWithKind<T> {
  /** Labels that the object must not have, the hub's own included. It always keeps `OWNER_LABEL`. */
  withoutLabels?: string[];
  /** Written in place of `object`, to add values that the API server would choose anew. They are never drift. */
  pinned?: T;
}

export function desired<T extends KubeObject>(kind: Kind<T>, body: Omit<T, 'apiVersion' | 'kind'>): Desired<T> {
  return { kind, object: { apiVersion: kind.apiVersion, kind: kind.kind, ...body } as T };
}

export class NotOwnedError extends Error {
  constructor(kind: Kind, { metadata }: KubeObject) {
    const holder = metadata.labels?.[OWNER_LABEL] ? 'belongs to another EtcdCluster' : 'was not made by the hub';
    super(
      `${describeObject(kind, metadata)} already exists and ${holder}, so it is left alone. ` +
        'Choose another name or targetNamespace, or remove it. To take over a cluster that is there, set spec.adopt.',
    );
  }
}

export interface OwnedObjectsOptions {
  client: KubeClient;
  owner: { uid: string; name: string; namespace: string };
  signal: AbortSignal;
  /** Makes `remove` leave the claims in place: the cluster's deletion policy, enforced beneath every provider. */
  keepVolumes: boolean;
  informerFor<T extends KubeObject>(kind: Kind<T>): Informer<T> | undefined;
  /** By object: a fingerprint of what admission changed in our last write. It is no drift: no write can undo it. */
  mutations(): Map<string, string>;
  onWrite(action: 'Created' | 'Updated' | 'Deleted' | 'Adopted', kind: Kind, object: ObjectReference): Promise<void>;
}

/** One cluster's objects in its context. It writes to, and deletes, only what carries that cluster's UID. */
export class OwnedObjects {
  constructor(private readonly options: OwnedObjectsOptions) {}

  get ownerLabels(): Record<string, string> {
    const { name, namespace, uid } = this.options.owner;
    return {
      [MANAGED_BY_LABEL]: 'etcdhub',
      [CLUSTER_LABEL]: name,
      [HUB_NAMESPACE_LABEL]: namespace,
      [OWNER_LABEL]: uid,
    };
  }

  owns({ metadata }: KubeObject): boolean {
    return metadata.labels?.[OWNER_LABEL] === this.options.owner.uid;
  }

  /** Reads the object from the API server, whoever its owner is. */
  fetch<T extends KubeObject>(kind: Kind<T>, object: ObjectReference): Promise<T | undefined> {
    return this.options.client.get(kind, object, { signal: this.options.signal });
  }

  /** Like `fetch`, but answers from the watch where it can. A change still on its way wakes the cluster again. */
  async peek<T extends KubeObject>(kind: Kind<T>, object: ObjectReference): Promise<T | undefined> {
    const watched = this.options.informerFor(kind)?.get(object);
    return watched && this.owns(watched) ? watched : this.fetch(kind, object);
  }

  /** How the objects differ from what is desired, one line each. Writes nothing. */
  async differences(objects: Desired[]): Promise<string[]> {
    const lines = await Promise.all(
      objects.map(async (wanted) => {
        const live = await this.peek(wanted.kind, wanted.object.metadata);
        const difference = this.describeDifference(wanted, live);
        return difference ? [`${describeObject(wanted.kind, wanted.object.metadata)} ${difference}`] : [];
      }),
    );
    return lines.flat();
  }

  /** Creates the object or repairs the fields that it sets. Returns the live object. */
  async ensure<T extends KubeObject>(wanted: Desired<T>): Promise<T> {
    const { client, signal } = this.options;
    const { kind } = wanted;
    const watched = this.options.informerFor(kind)?.get(wanted.object.metadata);
    if (watched && !this.describeDifference(wanted, watched)) return watched;
    const live = await this.fetch(kind, wanted.object.metadata);
    if (live && !this.owns(live)) throw new NotOwnedError(kind, live);
    if (live && !this.describeDifference(wanted, live)) return live;
    const object = this.stamped(wanted);
    const precondition = live ? { uid: live.metadata.uid } : { resourceVersion: CREATE_ONLY_VERSION };
    const metadata = { ...object.metadata, ...precondition };
    const written = await client.apply(kind, { ...object, metadata }, { signal });
    this.options.informerFor(kind)?.noteWrite(written);
    const mutated = this.driftOf(wanted, written);
    if (mutated.length > 0) this.options.mutations().set(pathOf(kind, metadata), fingerprint([wanted.object, mutated]));
    if (written.metadata.resourceVersion !== live?.metadata.resourceVersion) {
      await this.options.onWrite(live ? 'Updated' : 'Created', kind, written.metadata);
    }
    return written;
  }

  /** What `ensure` would do, by a dry run on the API server. With `adopting`, the object need not be owned yet. */
  async preview(wanted: Desired, { adopting = false } = {}): Promise<ObjectChange | undefined> {
    const live = await this.peek(wanted.kind, wanted.object.metadata);
    if (live && !adopting && !this.owns(live)) throw new NotOwnedError(wanted.kind, live);
    if (live && !this.describeDifference(wanted, live)) return undefined;
    return previewApply(this.options, { kind: wanted.kind, object: this.stamped(wanted) }, live);
  }

  /** Makes an object the cluster's, whoever had it. Only its labels and `changes` to its metadata are written. */
  async adopt({ kind, object }: ObjectWithKind, changes: JsonObject = {}): Promise<void> {
    if (this.owns(object)) return;
    await this.patchMetadata(kind, object, { ...changes, labels: this.ownerLabels });
    await this.options.onWrite('Adopted', kind, object.metadata);
  }

  /** Changes the metadata of exactly this object. The caller must make sure that the object is the cluster's. */
  patchMetadata(kind: Kind, object: KubeObject, changes: JsonObject): Promise<void> {
    return this.patch(kind, object, { metadata: changes });
  }

  /** A merge patch, for exactly this object. */
  async patch(
    kind: Kind,
    { metadata }: KubeObject,
    changes: { metadata?: JsonObject; spec?: JsonObject },
  ): Promise<void> {
    const { client, signal } = this.options;
    const patch = { ...changes, metadata: { ...changes.metadata, uid: metadata.uid } };
    const written = await client.patch(kind, metadata, patch, { signal });
    this.options.informerFor(kind)?.noteWrite(written);
  }

  /** Deletes the object if it is the cluster's and the policy allows. Returns false while the deletion is pending. */
  async remove(kind: Kind, object: ObjectReference): Promise<boolean> {
    const { client, signal, keepVolumes } = this.options;
    const live = await this.fetch(kind, object);
    if (!live || !this.owns(live)) return true;
    if (keepVolumes && kind.kind === VOLUME_CLAIM.kind && holdsData(live)) return true;
    if (live.metadata.deletionTimestamp) return false;
    if (kind.kind === VOLUME_CLAIM.kind) await restoreReclaimPolicy(client, live, signal);
    await client.delete(kind, live, { signal });
    this.options.mutations().delete(pathOf(kind, object));
    await this.options.onWrite('Deleted', kind, object);
    return (await this.fetch(kind, object)) === undefined;
  }

  /** Force-deletes a pod that its kubelet has not ended within `afterMs` of its deletion. The process may run on. */
  async abandonPod(pod: ObjectReference, afterMs: number): Promise<void> {
    const { client, signal } = this.options;
    const live = await this.fetch(POD, pod);
    const { deletionTimestamp = '', deletionGracePeriodSeconds = 0 } = live?.metadata ?? {};
    const deletedAt = Date.parse(deletionTimestamp) - deletionGracePeriodSeconds * 1000;
    if (live && this.owns(live) && Date.now() > deletedAt + afterMs)
      await client.delete(POD, live, { signal, gracePeriodSeconds: 0 });
  }

  /** The namespace may be shared, so it is not owned and never removed. */
  async ensureNamespace(name: string): Promise<void> {
    const { client, signal } = this.options;
    if (await ensureNamespace(client, name, signal)) await this.options.onWrite('Created', NAMESPACE, { name });
  }

  private withOwner<T extends KubeObject>({ object, withoutLabels = [] }: Desired<T>): T {
    const all = Object.entries({ ...object.metadata.labels, ...this.ownerLabels });
    const labels = Object.fromEntries(all.filter(([key]) => key === OWNER_LABEL || !withoutLabels.includes(key)));
    return { ...object, metadata: { ...object.metadata, labels } };
  }

  private stamped<T extends KubeObject>(wanted: Desired<T>): T {
    const object = this.withOwner({ ...wanted, object: wanted.pinned ?? wanted.object });
    object.metadata.annotations = { ...object.metadata.annotations, [APPLIED_ANNOTATION]: fingerprint(wanted.object) };
    return object;
  }

  private driftOf(wanted: Desired, live: KubeObject): Drift[] {
    return findDrift(this.withOwner(wanted), live, { atomicLists: isCustomResource(wanted.kind) });
  }

  private describeDifference(wanted: Desired, live: KubeObject | undefined): string | undefined {
    if (!live) return 'is missing';
    if (!this.owns(live)) return 'has another owner';
    const drift = this.driftOf(wanted, live);
    const isMutation = (): boolean =>
      this.options.mutations().get(pathOf(wanted.kind, live.metadata)) === fingerprint([wanted.object, drift]);
    const paths = drift.map(({ path }) => path);
    if (paths.length > 0 && !isMutation()) return `differs in ${listOf(paths, 8)}`;
    const current = live.metadata.annotations?.[APPLIED_ANNOTATION] === fingerprint(wanted.object);
    return current ? undefined : 'has fields that are no longer wanted';
  }
}

/** A claim that was never given a volume has no data to retain. */
function holdsData(claim: KubeObject & { spec?: { volumeName?: string } }): boolean {
  return Boolean(claim.spec?.volumeName);
}
