import type { ObjectName } from '../../../api/metadata.js';
import { hasStatus } from '../../../clients/kube/errors.js';
import { Informer, keyOf } from '../../../clients/kube/informer.js';
import { resourceName } from '../../../clients/kube/objects.js';
import type { ChangeNotice } from '../../../platform/database/change-feed.js';
import { ControlLoop, type LoopKey, type LoopRuntime } from '../../../platform/runtime/control-loop.js';
import { ResourcePass, type ResourcePassDependencies } from './resource-pass.js';
import type { Resource } from './resource.js';

export interface ResourceLoopDependencies extends Omit<ResourcePassDependencies, 'watchSecret'> {
  /** Calls `wake` when the Secret changes. `subscriber` names the caller, so that a repeated request calls it once. */
  watchSecret(secret: ObjectName, subscriber: string, wake: () => void): void;
}

const WORKERS = 8;
/** A pass that takes longer may be waiting for its namespace's lock, and gives up its slot to other namespaces. */
const PASS_HOLD_MS = 1000;
const CONFLICT_RETRY_MS = 50;

function loopKeyOf(name: Parameters<typeof keyOf>[0]): LoopKey {
  return [keyOf(name), name.namespace];
}

/** Decides when each resource of one kind gets a pass. */
export class ResourceLoop extends ControlLoop {
  private readonly resources: Informer<Resource>;
  private readonly resourceKind: string;
  /** Until the version is chosen, a resource could look absent only because it is asked for in the wrong version. */
  private versionChosen: boolean;

  constructor(
    runtime: LoopRuntime,
    private readonly parts: ResourceLoopDependencies,
  ) {
    const { followed, client } = parts;
    super(runtime, {
      name: resourceName(followed.kind),
      workersPerGroup: WORKERS,
      slots: { count: WORKERS, holdMs: PASS_HOLD_MS },
    });
    this.resourceKind = resourceName(followed.kind);
    this.versionChosen = !followed.chooseVersion;
    this.resources = new Informer(client, followed.kind, {
      onChange: ({ metadata }) => this.wake(...loopKeyOf(metadata)),
    });
  }

  /** Why this kind's resources are being ignored, or `undefined` while the watch works. */
  get failure(): string | undefined {
    const { failure } = this.resources;
    return failure && /\b404\b/.test(failure) ? `${failure}. ${this.parts.followed.remedy}` : failure;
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

  protected override async onChange(change: ChangeNotice): Promise<void> {
    if (change.topic === 'context') await this.wakeAll();
    else if (change.topic === this.parts.followed.topic && this.resources.has(change)) this.wake(...loopKeyOf(change));
  }

  /** A record whose resource has gone needs a pass too. */
  protected override async keys(): Promise<LoopKey[]> {
    const stored = await this.parts.followed.service.store.keys({ resourceKind: this.resourceKind });
    return [...this.resources.names(), ...stored].map(loopKeyOf);
  }

  protected async reconcile(key: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    const { followed, client } = this.parts;
    const [namespace = '', name = ''] = key.split('/');
    const watchSecret = (secret: ObjectName): void =>
      this.parts.watchSecret(secret, `${this.resourceKind} ${key}`, () => this.wake(key, namespace));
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
