import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import type { ObjectName } from '../../../api/metadata.js';
import { KubeClient } from '../../../clients/kube/client.js';
import { Informer, keyOf } from '../../../clients/kube/informer.js';
import type { Kubeconfig } from '../../../clients/kube/kubeconfig.js';
import { resourceName, SECRET, type ObjectReference } from '../../../clients/kube/objects.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import { withoutLease } from '../../../lib/fence.js';
import { LOG, type Log } from '../../../platform/config/log.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { LoopRuntime } from '../../../platform/runtime/control-loop.js';
import {
  BackupsService,
  PoliciesService,
  RestoresService,
  SchedulesService,
  type BackupRecord,
} from '../../backups/index.js';
import { SetsService, type SetRecord } from '../../sets/index.js';
import { UsersService } from '../../users/index.js';
import { ClusterResourceAdapter } from './cluster-resource-adapter.js';
import { backupSpecOnDeletion, setSpecOnDeletion } from './deletion-specs.js';
import { KstoneResourceAdapter } from './kstone-resource-adapter.js';
import { ResourceAdapter } from './resource-adapter.js';
import { ResourceIntake } from './resource-intake.js';
import { ResourceLoop } from './resource-loop.js';

export const HUB_CLUSTER = Symbol('HubCluster');

/** Follows the custom resources of the hub cluster, and the Secrets that they name. */
@Injectable()
export class ResourceSync implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly client: KubeClient;
  private loops: ResourceLoop[] = [];
  private secrets?: Informer;
  private readonly wakersBySecret = new Map<string, Map<string, () => void>>();
  private reportedFailure?: string;

  constructor(
    @Inject(HUB_CLUSTER) hubCluster: Kubeconfig,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
    private readonly runtime: LoopRuntime,
    private readonly intake: ResourceIntake,
    private readonly events: EventStore,
    private readonly clusters: ClusterResourceAdapter,
    private readonly sets: SetsService,
    private readonly backups: BackupsService,
    private readonly schedules: SchedulesService,
    private readonly policies: PoliciesService,
    private readonly restores: RestoresService,
    private readonly users: UsersService,
    private readonly kstone: KstoneResourceAdapter,
  ) {
    this.client = new KubeClient(hubCluster, settings.contextConcurrency);
  }

  async onApplicationBootstrap(): Promise<void> {
    const { client, intake, events, runtime, settings } = this;
    const parts = { client, intake, events, watchSecret: this.watchSecret.bind(this) };
    const kinds = [
      this.clusters,
      new ResourceAdapter<SetRecord>(this.sets, setSpecOnDeletion),
      new ResourceAdapter<BackupRecord>(this.backups, backupSpecOnDeletion),
      new ResourceAdapter(this.schedules),
      new ResourceAdapter(this.policies),
      new ResourceAdapter(this.restores),
      new ResourceAdapter(this.users),
      ...(settings.followKstone ? [this.kstone] : []),
    ];
    this.loops = kinds.map((followed) => new ResourceLoop(runtime, { ...parts, followed }));
    if (!settings.followKstone) await withoutLease(() => this.releaseKstoneClusters());
    runtime.changes.subscribe((change) => {
      if (change.topic === 'secret') this.onSecretChange(change);
    });
    for (const loop of this.loops) {
      void loop.chooseVersion();
      loop.onApplicationBootstrap();
    }
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.client.close();
    await Promise.all(this.loops.map((loop) => loop.beforeApplicationShutdown()));
  }

  /** Logs failing watches, since an admin has no other sign that resources are being ignored. */
  @Interval('report on CR sync', 5000)
  reportFailure(): void {
    for (const loop of this.loops) void loop.chooseVersion();
    const failure = [...this.loops, this.secrets].flatMap((watch) => watch?.failure ?? []).join('; ') || undefined;
    if (failure === this.reportedFailure) return;
    this.reportedFailure = failure;
    if (failure) this.log.warn(`Cannot follow the hub cluster: ${failure}`);
    else this.log.info('Following the hub cluster again');
  }

  /** Hands the clusters from kstone's resources to the HTTP API, since nobody could edit them otherwise. */
  private async releaseKstoneClusters(): Promise<void> {
    const { store } = this.kstone.service;
    for (const name of await store.keys({ resourceKind: resourceName(this.kstone.kind) })) {
      const record = await store.findNamed(name);
      if (record) await this.intake.release(this.kstone, record, "The hub no longer follows kstone's resources");
    }
  }

  private watchSecret(secret: ObjectName, subscriber: string, wake: () => void): void {
    const key = keyOf(secret);
    this.wakersBySecret.set(key, (this.wakersBySecret.get(key) ?? new Map<string, () => void>()).set(subscriber, wake));
    // Only names and versions are watched. Values are read for the Secrets that a resource names, and no others.
    this.secrets ??= new Informer(this.client, SECRET, {
      metadataOnly: true,
      onChange: ({ metadata }) => this.onSecretChange(metadata),
    });
  }

  private onSecretChange(secret: ObjectReference): void {
    const wakers = this.wakersBySecret.get(keyOf(secret));
    // A resource that still names the Secret follows it again in its pass.
    this.wakersBySecret.delete(keyOf(secret));
    for (const wake of wakers?.values() ?? []) wake();
  }
}
