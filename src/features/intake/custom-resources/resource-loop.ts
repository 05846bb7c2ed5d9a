import type { ObjectName } from '../../../api/metadata.js';
import { hasStatus } from '../../../clients/kube/errors.js';
import { Informer, keyOf } from '../../../clients/kube/informer.js';
import { resourceName } from '../../../clients/kube/objects.js';
import type { Log } from '../../../platform/config/log.js';
import type { ChangeNotice } from '../../../platform/database/change-feed.js';
import type { Ownership } from '../../../platform/runtime/ownership.js';
import { SoftSemaphore } from '../../../platform/runtime/soft-semaphore.js';
import { WorkQueue } from '../../../platform/runtime/work-queue.js';
import type { Resource } from './followed-kind.js';
import { ResourcePass, type ResourcePassDependencies } from './resource-pass.js';

export interface ResourceLoopDependencies extends Omit<ResourcePassDependencies, 'watchSecret'> {
  ownership: Ownership;
  log: Log;
  /** Calls `wake` when the Secret changes. `subscriber` names the caller, so that a repeated request calls it once. */
  watchSecret(secret: ObjectName, subscriber: string, wake: () => void): void;
}

const WORKERS = 8;
/** A pass that takes longer may be waiting for its namespace's lock, and gives up its slot to other namespaces. */
const PASS_HOLD_MS = 1000;
const CONFLICT_RETRY_MS = 50;

/** Decides when each resource of one kind gets a pass. */
export class ResourceLoop {
  private readonly queue: WorkQueue;
  private readonly resources: Informer<Resource>;
  private readonly resourceKind: string;
  /** Until the version is chosen, a resource could look absent only because it is asked for in the wrong version. */
  private versionChosen: boolean;

  constructor(private readonly parts: ResourceLoopDependencies) {
    const { followed, client, log } = parts;
    this.resourceKind = resourceName(followed.kind);
    this.versionChosen = !followed.chooseVersion;
    const semaphore = new SoftSemaphore(WORKERS, PASS_HOLD_MS);
    this.queue = new WorkQueue({
      workersPerGroup: WORKERS,
      work: (key) => semaphore.run(() => parts.ownership.run(key, (leaseSignal) => this.sync(key, leaseSignal))),
      onError: (resource, err) => log.warn({ err, resource, kind: this.resourceKind }, 'Cannot sync a resource'),
    });
    this.resources = new Informer(client, followed.kind, {
      onChange: ({ metadata }) => this.wake(metadata),
    });
  }

  /** Why this kind's resources are being ignored, or `undefined` while the watch works. */
  get failure(): string | undefined {
    const { failure } = this.resources;
    return failure?.includes('404') ? `${failure}. ${this.parts.followed.remedy}` : failure;
  }

  stop(): Promise<void> {
    return this.queue.stop();
  }

  /** Never rejects. */
  async chooseVersion(): Promise<void> {
    const { followed, client } = this.parts;
    if (this.failure || !this.versionChosen)
      await followed.chooseVersion?.(client).then(
        () => (this.versionChosen = true),
        () => undefined,
      );
  }

  async onChange(change: ChangeNotice): Promise<void> {
    const { topic } = this.parts.followed;
    if (change.topic === 'missed' || change.topic === 'context') await this.wakeAll();
    else if (change.topic === topic && this.resources.has(change)) this.wake(change);
  }

  async wakeAll(): Promise<void> {
    for (const name of this.resources.names()) this.wake(name);
    try {
      for (const name of await this.parts.followed.namesFrom(this.resourceKind)) this.wake(name);
    } catch (err) {
      this.parts.log.warn({ err }, 'Cannot list what comes from resources');
    }
  }

  private wake(name: Parameters<typeof keyOf>[0]): void {
    this.queue.wake(keyOf(name), name.namespace);
  }

  private async sync(key: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    const { followed, client } = this.parts;
    const [namespace = '', name = ''] = key.split('/');
    const watchSecret = (secret: ObjectName): void =>
      this.parts.watchSecret(secret, `${this.resourceKind} ${key}`, () => this.queue.wake(key, namespace));
    try {
      if (!this.versionChosen) await followed.chooseVersion?.(client);
      return await new ResourcePass({ ...this.parts, watchSecret }, { namespace, name }, leaseSignal).run();
    } catch (error) {
      if (leaseSignal.aborted) return undefined;
      // Someone edited the resource between our read and our write.
      if (hasStatus(error, 409)) return CONFLICT_RETRY_MS;
      throw error;
    }
  }
}
