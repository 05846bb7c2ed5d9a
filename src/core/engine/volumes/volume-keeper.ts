import { Inject, Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { retainedRecordOf } from '../../../api/retained-record.js';
import { shareIn } from '../../../api/spread.js';
import { isRefusal } from '../../../clients/kube/errors.js';
import { isUnclaimed, lastMembersAmong } from '../../../clients/kube/kept-volumes.js';
import { VOLUME, type Volume, type VolumeClaim } from '../../../clients/kube/objects.js';
import { patchVolume } from '../../../clients/kube/reclaim-policy.js';
import { messageOf } from '../../../lib/errors.js';
import { fingerprint } from '../../../lib/json.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { done, firstRequeue, type HookResult } from '../../contract/hook-result.js';
import type { ClusterProvider, HookScope } from '../../contract/provider.js';
import { lastingScopesOf } from '../../contract/siblings.js';
import type { ClusterRecord, VolumeProgress } from '../../inventory/clusters/cluster.entity.js';
import { ClusterHolds } from '../../inventory/clusters/holds.js';
import { reclaimVolumes } from './reclaiming.js';
import { volumePatches, type VolumeGoal } from './volume-patches.js';

/** One placement's volumes, as they were before the hub changed them. */
interface FoundVolumes {
  scope: HookScope;
  volumes: Volume[];
  refusal?: string;
}

/**
 * Keeps a cluster's PersistentVolumes on `Retain`, so that its data outlives its claims, their owner and its namespace.
 */
@Injectable()
export class VolumeKeeper {
  /** By cluster UID: the state that its volumes last matched. This saves a call for each volume in most passes. */
  private readonly checked = new Map<string, { state: string; at: number }>();

  constructor(
    private readonly holds: ClusterHolds,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Without `retain`, each volume gets its own policy back. The volumes found go into the record's progress. */
  async keep(record: ClusterRecord, provider: ClusterProvider, lead: HookScope, retain: boolean): Promise<HookResult> {
    const { uid, spec, reading } = record;
    const isDeleting = this.holds.isDeleting(record);
    const retained = retainedRecordOf(spec, reading?.detail.members ?? []);
    const places = await Promise.all(
      lastingScopesOf(lead).map(async (scope) => ({ scope, claims: (await provider.claimsOf?.(scope)) ?? [] })),
    );
    const goal = {
      record,
      retain,
      isDeleting,
      retained,
      ownerLabels: lead.objects.ownerLabels,
      isHubManaged: provider.supports.managesMembers === true,
    };
    const bound = places
      .flatMap(({ claims }) => claims)
      .filter((claim) => claim.spec?.volumeName && !claim.metadata.deletionTimestamp);
    const volumeNames = bound.map((claim) => claim.spec?.volumeName);
    const state = fingerprint([volumeNames, retain, retained, isDeleting, spec.paused]);
    const last = this.checked.get(uid);
    const isWhole = bound.length >= (spec.size ?? 0);
    if (isWhole && last?.state === state && Date.now() - last.at < this.settings.resyncInterval / 2) return done;

    const known = record.progress.volumes?.known ?? [];
    const found = await Promise.all(
      places.map(({ scope, claims }) =>
        this.update(scope, known, { ...goal, claims, size: (shareIn(spec, scope.contextName) ?? spec).size ?? 0 }),
      ),
    );
    const isPartial = lead.siblings.some(
      ({ placement, scope }) => !scope && !placement.lost && placement.role !== 'Bridged',
    );
    record.progress.volumes = describe(found, isPartial || found.some(({ refusal }) => refusal) ? known : [], retain);
    this.checked.set(uid, { state, at: Date.now() });
    // A member that has lost its volume is replaced. Volumes are reclaimed only if the loss breaks quorum.
    const members = found.flatMap(({ volumes }) => lastMembersAmong(volumes));
    const isQuorumLost = members.length > 0 && 2 * members.filter(isUnclaimed).length >= members.length;
    const mayAct = !spec.paused && !isDeleting && !record.operation && !isPartial;
    if (isWhole || !isQuorumLost || !spec.adopt || !mayAct) return done;
    const results = await Promise.all(
      found.map(({ scope, volumes }) => reclaimVolumes(scope, lastMembersAmong(volumes))),
    );
    return firstRequeue(...results) ?? done;
  }

  @Interval('forget checked volumes', 600_000)
  forgetStale(): void {
    for (const [uid, { at }] of this.checked)
      if (Date.now() - at > this.settings.resyncInterval) this.checked.delete(uid);
  }

  private async update(scope: HookScope, known: string[], goal: VolumeGoal): Promise<FoundVolumes> {
    try {
      const volumes = await this.fetch(scope, known, goal.claims);
      for (const [volume, patch] of volumePatches(volumes, goal))
        await patchVolume(scope.kube, volume, patch, scope.signal);
      return { scope, volumes };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return { scope, volumes: [], refusal: messageOf(error) };
    }
  }

  /** Leaves out a volume that another cluster has taken over since. */
  private async fetch({ objects }: HookScope, known: string[], claims: VolumeClaim[]): Promise<Volume[]> {
    const claimed = claims.flatMap(({ spec }) => spec?.volumeName ?? []);
    const names = [...new Set([...known, ...claimed])].sort();
    const found = await Promise.all(names.map((name) => objects.fetch(VOLUME, { name })));
    return found.filter((one): one is Volume => !!one && (claimed.includes(one.metadata.name) || objects.owns(one)));
  }
}

/** `unseen` are the names to remember although they were not found. */
function describe(found: FoundVolumes[], unseen: string[], retain: boolean): VolumeProgress {
  const volumes = found.flatMap((one) => one.volumes);
  const namesOf = (some: Volume[]): string[] => some.map(({ metadata }) => metadata.name);
  const isKept = (one: Volume): boolean => isUnclaimed(one) && one.spec?.persistentVolumeReclaimPolicy === 'Retain';
  return {
    known: [...new Set([...namesOf(volumes), ...unseen])].sort(),
    unclaimed: namesOf(volumes.filter(isKept)),
    refusal: retain ? found.find(({ refusal }) => refusal)?.refusal : undefined,
  };
}
