import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { ClusterStore } from '../clusters/cluster-store.js';
import { LOG, type Log } from '../config/log.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { ChangeFeed, type Change } from '../database/change-feed.js';
import { Ownership } from '../database/ownership.js';
import { EventsService } from '../events/events.service.js';
import { KubeClient } from '../kube/client.js';
import { hasStatus } from '../kube/errors.js';
import { Informer } from '../kube/informer.js';
import type { Kubeconfig } from '../kube/kubeconfig.js';
import { SECRET, type ObjectReference } from '../kube/objects.js';
import { qualifiedName, type ObjectName } from '../resources/metadata.js';
import { WorkQueue } from '../support/work-queue.js';
import { CLUSTER_RESOURCE, type ClusterResource } from './cluster-resource.js';
import { ResourceIntake } from './resource-intake.js';
import { ResourcePass, type ResourcePassParts } from './resource-pass.js';

export const HUB_CLUSTER = Symbol('HubCluster');

const WORKERS = 8;
const CONFLICT_RETRY_MS = 50;

function keyOf({ namespace = '', name }: ObjectReference): string {
  return qualifiedName({ namespace, name });
}

/** Follows the EtcdCluster resources of the hub cluster, and the Secrets that they name. */
@Injectable()
export class ResourceSync implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly client: KubeClient;
  private readonly queue: WorkQueue;
  private resources?: Informer<ClusterResource>;
  private secrets?: Informer;
  private readonly resourcesBySecret = new Map<string, Set<string>>();
  private reportedFailure?: string;

  constructor(
    @Inject(HUB_CLUSTER) hubCluster: Kubeconfig,
    @Inject(SETTINGS) settings: Settings,
    @Inject(LOG) private readonly log: Log,
    private readonly store: ClusterStore,
    private readonly changes: ChangeFeed,
    private readonly ownership: Ownership,
    intake: ResourceIntake,
    events: EventsService,
  ) {
    this.client = new KubeClient(hubCluster, settings.contextConcurrency);
    const watchSecret = (secret: ObjectName, resource: ObjectName): void => this.watchSecret(secret, resource);
    const parts = { client: this.client, store, intake, events, watchSecret };
    this.queue = new WorkQueue({
      workersPerGroup: WORKERS,
      work: (key) => this.sync(key, parts),
      onError: (resource, err) => log.warn({ err, resource }, 'Cannot sync a resource'),
    });
  }

  async onApplicationBootstrap(): Promise<void> {
    this.resources = new Informer(this.client, CLUSTER_RESOURCE, {
      onChange: ({ metadata }) => this.queue.wake(keyOf(metadata)),
    });
    this.changes.subscribe((change) => this.onChange(change));
    this.ownership.onGained(() => void this.wakeAll());
    await this.wakeAll();
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.client.close();
    await this.queue.stop();
  }

  /** Nothing else would tell an operator that resources are being ignored. */
  @Interval('report on CR sync', 5000)
  reportFailure(): void {
    const failure = this.resources?.failure ?? this.secrets?.failure;
    if (failure === this.reportedFailure) return;
    this.reportedFailure = failure;
    const remedy = failure?.includes('404') ? '. Install the CRD: etcdhub crds | kubectl apply -f -' : '';
    if (failure) this.log.warn(`Cannot follow the hub cluster: ${failure}${remedy}`);
    else this.log.info('Following the hub cluster again');
  }

  private async sync(key: string, parts: ResourcePassParts): Promise<number | undefined> {
    const tenure = this.ownership.tenure(key);
    const [namespace = '', name = ''] = key.split('/');
    try {
      return tenure && (await new ResourcePass(parts, { namespace, name }, tenure).run());
    } catch (error) {
      if (tenure?.aborted) return undefined;
      // Someone edited the resource between our read and our write.
      if (hasStatus(error, 409)) return CONFLICT_RETRY_MS;
      throw error;
    }
  }

  private watchSecret(secret: ObjectName, resource: ObjectName): void {
    const key = keyOf(secret);
    this.resourcesBySecret.set(key, (this.resourcesBySecret.get(key) ?? new Set<string>()).add(keyOf(resource)));
    // Only names and versions are watched. Values are read for the Secrets that a resource names, and no others.
    this.secrets ??= new Informer(this.client, SECRET, {
      metadataOnly: true,
      onChange: ({ metadata }) => this.onSecretChange(metadata),
    });
  }

  private onSecretChange(secret: ObjectReference): void {
    const followers = this.resourcesBySecret.get(keyOf(secret));
    // A resource that still names the Secret follows it again in its pass.
    this.resourcesBySecret.delete(keyOf(secret));
    for (const key of followers ?? []) this.queue.wake(key);
  }

  private async onChange(change: Change): Promise<void> {
    if (change.topic === 'secret') this.onSecretChange(change);
    else if (change.topic !== 'cluster') await this.wakeAll();
    else if (this.resources?.has(change)) this.queue.wake(keyOf(change));
  }

  private async wakeAll(): Promise<void> {
    for (const name of this.resources?.names() ?? []) this.queue.wake(keyOf(name));
    try {
      for (const name of await this.store.keys({ origin: 'resource' })) this.queue.wake(keyOf(name));
    } catch (err) {
      this.log.warn({ err }, 'Cannot list the clusters');
    }
  }
}
