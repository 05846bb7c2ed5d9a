import type { ObjectChange } from '../../api/apply-result.js';
import { fingerprint } from '../../lib/json.js';
import { findDrift } from './drift.js';
import { hasStatus } from './errors.js';
import { objectChange, previewApply } from './object-changes.js';
import { APPLIED_ANNOTATION, describeObject, type Kind, type KubeObject, type ObjectReference } from './objects.js';
import {
  CREATE_ONLY_VERSION,
  MANAGED_BY_LABEL,
  NotOwnedError,
  OWNER_LABEL,
  type Desired,
  type OwnedObjectsOptions,
} from './owned-objects.js';

/** Followed by a cluster's name. The value is that cluster's UID, a dot, and the fingerprint of the object it wants. */
const USER_LABEL = 'used-by.etcdhub.dev/';
/** Tells a shared object from somebody else's even while it has no user. */
const SHARED_LABEL = 'etcdhub.dev/shared';
/** The clusters of one namespace often arrive together, and write the same object. */
const TRIES_ON_CONFLICT = 8;

function userLabels({ metadata }: KubeObject): [key: string, value: string][] {
  return Object.entries(metadata.labels ?? {}).filter(([key]) => key.startsWith(USER_LABEL));
}

/** The UIDs of the clusters that own or share an object. */
export function clustersOf(object: KubeObject): string[] {
  const owner = object.metadata.labels?.[OWNER_LABEL];
  return [...(owner ? [owner] : []), ...userLabels(object).map(([, value]) => value.split('.')[0] ?? '')];
}

async function retryingConflicts<T>(work: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await work();
    } catch (error) {
      if (!hasStatus(error, 409) || tries === TRIES_ON_CONFLICT) throw error;
    }
  }
}

/**
 * Objects that the clusters of a namespace use together. Each user is a label on the object, and the last to leave
 * deletes it. An object's content changes only when all of its users want the same.
 */
export class SharedObjects {
  constructor(
    private readonly options: OwnedObjectsOptions,
    private readonly watch: (kind: Kind) => void,
  ) {}

  /** Answers from the watch where it can. */
  async peek<T extends KubeObject>(kind: Kind<T>, object: ObjectReference): Promise<T | undefined> {
    this.watch(kind);
    return this.options.informerFor(kind)?.get(object) ?? this.fetch(kind, object);
  }

  /** The names of the other clusters that want a different object than `wanted`. */
  conflictingUsers(wanted: Desired, live: KubeObject): string[] {
    const wantedSuffix = `.${fingerprint(wanted.object)}`;
    const others = userLabels(live).filter(([key, value]) => key !== this.ownKey && !value.endsWith(wantedSuffix));
    return others.map(([key]) => key.slice(USER_LABEL.length));
  }

  async differences(objects: Desired[]): Promise<string[]> {
    const lines = await Promise.all(
      objects.map(async (wanted) => {
        const live = await this.peek(wanted.kind, wanted.object.metadata);
        const name = describeObject(wanted.kind, wanted.object.metadata);
        return this.stepFor(wanted, live) ? [`${name} ${live ? 'is out of date' : 'is missing'}`] : [];
      }),
    );
    return lines.flat();
  }

  /** Creates the object, or joins its users. */
  ensure(wanted: Desired): Promise<void> {
    const { client, signal } = this.options;
    const { kind, object } = wanted;
    return retryingConflicts(async () => {
      const live = await this.fetch(kind, object.metadata);
      const step = this.stepFor(wanted, live);
      if (!step) return;
      const stamped = this.stamped(wanted, live);
      const metadata = { ...stamped.metadata, resourceVersion: live?.metadata.resourceVersion ?? CREATE_ONLY_VERSION };
      const written =
        step === 'join' && live
          ? await this.setOwnLabel(kind, live, this.ownValue(wanted))
          : await client.apply(kind, { ...stamped, metadata }, { signal });
      this.options.informerFor(kind)?.noteWrite(written);
      if (written.metadata.resourceVersion === live?.metadata.resourceVersion) return;
      await this.options.onWrite(live ? 'Updated' : 'Created', kind, object.metadata);
    });
  }

  /** Stops using the object, and deletes it if no other cluster uses it, unless it is `neededElsewhere`. */
  async leave(kind: Kind, object: ObjectReference, { neededElsewhere = false } = {}): Promise<void> {
    const { client, signal } = this.options;
    await retryingConflicts(async () => {
      const live = await this.fetch(kind, object);
      if (!live?.metadata.labels?.[SHARED_LABEL]) return;
      const unneeded = !neededElsewhere && userLabels(live).length === (this.uses(live) ? 1 : 0);
      if (unneeded) await client.delete(kind, live, { signal, ifUnchanged: true });
      else if (this.uses(live)) await this.setOwnLabel(kind, live, null);
      else return;
      await this.options.onWrite(unneeded ? 'Deleted' : 'Updated', kind, object);
    });
  }

  async previewEnsure(wanted: Desired): Promise<ObjectChange | undefined> {
    const live = await this.fetch(wanted.kind, wanted.object.metadata);
    const step = this.stepFor(wanted, live);
    if (step === 'join')
      return { ...objectChange('update', wanted.object), changes: [`metadata.labels.${this.ownKey}`] };
    return step && previewApply(this.options, { kind: wanted.kind, object: this.stamped(wanted, live) }, live);
  }

  async previewLeave(kind: Kind, object: ObjectReference): Promise<ObjectChange | undefined> {
    const live = await this.fetch(kind, object);
    if (!live || !this.uses(live)) return undefined;
    if (userLabels(live).length === 1) return objectChange('delete', live);
    return { ...objectChange('update', live), changes: [`metadata.labels.${this.ownKey}`] };
  }

  private get ownKey(): string {
    return USER_LABEL + this.options.owner.name;
  }

  private ownValue({ object }: Desired): string {
    return `${this.options.owner.uid}.${fingerprint(object)}`;
  }

  private uses({ metadata }: KubeObject): boolean {
    return metadata.labels?.[this.ownKey]?.startsWith(this.options.owner.uid) ?? false;
  }

  private fetch<T extends KubeObject>(kind: Kind<T>, object: ObjectReference): Promise<T | undefined> {
    return this.options.client.get(kind, object, { signal: this.options.signal });
  }

  private setOwnLabel(kind: Kind, { metadata }: KubeObject, value: string | null): Promise<KubeObject> {
    const patch = { metadata: { labels: { [this.ownKey]: value }, resourceVersion: metadata.resourceVersion } };
    return this.options.client.patch(kind, metadata, patch, { signal: this.options.signal });
  }

  private stepFor(wanted: Desired, live: KubeObject | undefined): 'write' | 'join' | undefined {
    if (!live) return 'write';
    if (!live.metadata.labels?.[SHARED_LABEL]) throw new NotOwnedError(wanted.kind, live);
    const current = live.metadata.annotations?.[APPLIED_ANNOTATION] === fingerprint(wanted.object);
    const stale = current
      ? findDrift(wanted.object, live, { atomicLists: false }).length > 0
      : this.conflictingUsers(wanted, live).length === 0;
    if (stale) return 'write';
    return live.metadata.labels?.[this.ownKey] === this.ownValue(wanted) ? undefined : 'join';
  }

  /** The object to apply. It has the other users' labels, which an apply would otherwise remove. */
  private stamped(wanted: Desired, live: KubeObject | undefined): KubeObject {
    const { metadata } = wanted.object;
    const users = { ...Object.fromEntries(live ? userLabels(live) : []), [this.ownKey]: this.ownValue(wanted) };
    const labels = { ...metadata.labels, [MANAGED_BY_LABEL]: 'etcdhub', [SHARED_LABEL]: 'true', ...users };
    const annotations = { ...metadata.annotations, [APPLIED_ANNOTATION]: fingerprint(wanted.object) };
    return { ...wanted.object, metadata: { ...metadata, labels, annotations } };
  }
}
