import { Injectable } from '@nestjs/common';
import { JsonContains, type EntityManager } from 'typeorm';
import type { ScheduleManifest } from '../../../api/backup-schedule.js';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { DRILL_LABEL } from '../../../api/restore.js';
import { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { FROM_API } from '../../../core/inventory/stored-object.js';
import { Refusal } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { pause } from '../../../lib/time.js';
import { storableText } from '../../../lib/words.js';
import type { ChangeNotice } from '../../../platform/database/change-feed.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../../platform/runtime/control-loop.js';
import { ScheduleRecord } from '../schedules/schedule.entity.js';
import { SchedulesService } from '../schedules/schedules.service.js';
import { scheduleFor } from './policy-schedule.js';
import type { Coverage, PolicyRecord } from './policy.entity.js';
import { PolicyStore } from './policy.store.js';

/** Spaces out the passes while many clusters are made or deleted. */
const SPACING_MS = 250;
const [BUSY_MS, REFUSED_MS, SWEEP_MS] = [1000, 5000, 60_000];
const UNCOVERED_SHOWN = 20;

function isCurrent(stored: ScheduleRecord | undefined, { metadata, spec }: ScheduleManifest): boolean {
  return (
    !!stored &&
    sameJson([stored.labels, stored.annotations, stored.spec], [metadata.labels, metadata.annotations, spec])
  );
}

/** Gives each cluster that a policy selects its schedule, and takes it from each that it no longer selects. */
@Injectable()
export class PolicyReconciler extends ControlLoop {
  private listing?: Promise<LoopKey[]>;

  constructor(
    runtime: LoopRuntime,
    private readonly policies: PolicyStore,
    private readonly schedules: SchedulesService,
    private readonly inventory: Inventory,
  ) {
    super(runtime, { name: 'policies', sweepMs: SWEEP_MS });
  }

  protected override async keys(): Promise<LoopKey[]> {
    return (await this.policies.keys({})).map(({ uid, namespace }) => [uid, namespace]);
  }

  protected override async onChange(change: ChangeNotice): Promise<void> {
    if (change.topic === 'policy') this.wake(change.uid, change.namespace);
    if (change.topic !== 'cluster' || !['created', 'edited', 'deleted'].includes(change.what) || this.listing) return;
    // A new policy has a notice of its own, so the notices that arrive meanwhile can share this listing.
    this.listing = this.keys().finally(() => (this.listing = undefined));
    await this.wakeAll(undefined, this.listing);
  }

  protected async reconcile(uid: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    const policy = await this.policies.find({ uid });
    if (!policy) return undefined;
    const wanted = policy.deletionRequestedAt
      ? []
      : (await this.selectedBy(policy)).map((cluster) => scheduleFor(policy, cluster));
    const own = await this.policies.manager.findBy(ScheduleRecord, { policyUid: uid });
    const unwanted = new Map(own.map((schedule) => [qualifiedName(schedule), schedule]));
    const uncovered: Coverage['uncovered'] = [];
    const busy = new Set<string>();
    const change = async (
      { namespace }: ObjectName,
      work: (manager: EntityManager) => Promise<void>,
    ): Promise<void> => {
      leaseSignal.throwIfAborted();
      if (!busy.has(namespace) && !(await this.inventory.changeUnlessBusy({ namespace }, work))) busy.add(namespace);
    };
    for (const manifest of wanted) {
      const { metadata, spec } = manifest;
      const stored = unwanted.get(qualifiedName(metadata));
      unwanted.delete(qualifiedName(metadata));
      if (isCurrent(stored, manifest)) continue;
      await change(metadata, (manager) => this.declare(manager, policy, manifest)).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        const cluster = qualifiedName({
          namespace: metadata.namespace,
          name: spec.backupTemplate.source.cluster ?? '',
        });
        uncovered.push({ cluster, message: storableText(error.message) });
      });
    }
    for (const schedule of unwanted.values())
      await change(schedule, (manager) => this.schedules.store.forget(manager, schedule));
    if (busy.size > 0) return BUSY_MS;
    if (policy.deletionRequestedAt)
      await this.inventory.change(policy, (manager) => this.policies.forget(manager, policy));
    else await this.note(policy, wanted.length, uncovered);
    await pause(SPACING_MS, leaseSignal);
    return uncovered.length > 0 ? REFUSED_MS : undefined;
  }

  private async selectedBy({ namespace, spec }: PolicyRecord): Promise<ObjectName[]> {
    const where = { labels: JsonContains(spec.clusterSelector.matchLabels), ...(!spec.allNamespaces && { namespace }) };
    const select = { uid: true, namespace: true, name: true, labels: true };
    const clusters = await this.policies.manager.find(ClusterRecord, {
      where,
      select,
      order: { namespace: 'ASC', name: 'ASC' },
    });
    return clusters.filter(({ labels }) => !Object.hasOwn(labels, DRILL_LABEL));
  }

  private async declare(manager: EntityManager, policy: PolicyRecord, manifest: ScheduleManifest): Promise<void> {
    const { store } = this.schedules;
    const { metadata } = manifest;
    const stored = await store.findNamed(metadata, manager);
    if (stored && stored.policyUid !== policy.uid)
      throw new Refusal(
        'AlreadyExists',
        `The schedule ${metadata.name} is not this policy's. Delete it, or rename the policy.`,
      );
    await this.schedules.declare(manager, manifest, stored, { ...FROM_API, origin: 'policy' });
    const secretNamespace = metadata.namespace === policy.namespace ? null : policy.namespace;
    if (!stored)
      await store.save(await store.require(metadata, manager), { policyUid: policy.uid, secretNamespace }, manager);
  }

  private async note(policy: PolicyRecord, selected: number, uncovered: Coverage['uncovered']): Promise<void> {
    const counts = { selected, covered: selected - uncovered.length };
    const found = { observedGeneration: policy.generation, counts, uncovered: uncovered.slice(0, UNCOVERED_SHOWN) };
    if (!sameJson({ ...policy.coverage, changedAt: undefined }, found))
      await this.policies.save(policy, { coverage: { ...found, changedAt: new Date().toISOString() } });
  }
}
