import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { EntityManager } from 'typeorm';
import { Reason } from '../../../api/reason.js';
import { Refusal, type RefusalCode } from '../../../lib/errors.js';
import { done, firstRequeue, type HookResult } from '../../contract/hook-result.js';
import { describeDatabaseBehind, type ClusterRecord } from './cluster.entity.js';

/** Keeps the engine from a cluster, from deleting it, or from letting go of it under the policy `Orphan`. */
export interface EngineHold {
  /** Who holds the cluster, for the log. */
  by: string;
  blocks: ('passes' | 'deletion' | 'orphaning')[];
  /** The reason and the message become the `Synced` condition. Its status is `False` unless `status` is given. */
  reason: string;
  message: string;
  status?: 'Unknown';
  /** The hold needs a person to end it. */
  blocked?: true;
  /** The condition stays as it is while the engine has nothing to do anyway. */
  quiet?: true;
}

/** Refuses users' edits. `deletionPolicy`, `finalBackup` and `paused` can always be changed. */
export interface EditHold {
  by: string;
  /** `metadata` includes a takeover by another custom resource. */
  blocks: ('spec' | 'metadata')[];
  reason: RefusalCode;
  message: string;
}

export type Hold = EngineHold | EditHold;

/** How a feature makes a cluster wait. Whoever ends a hold must wake the cluster. No method sleeps, and each may run twice. */
export interface HoldSource {
  /** Pure. */
  holdsOn?(cluster: ClusterRecord): (Hold | false)[];
  /** Runs before a cluster is created with no data. */
  beforeEmptyStart?(cluster: ClusterRecord, options: { dryRun: boolean }): Promise<HookResult>;
  /** Runs before a cluster's delete chain begins. */
  beforeDeletion?(cluster: ClusterRecord): Promise<HookResult>;
  /** Ends the holds that rest on a stale database, in the transaction that catches up with what runs. */
  onCatchUp?(manager: EntityManager, cluster: ClusterRecord): Promise<void>;
}

/** Marks a Nest provider as a `HoldSource`. */
export const HoldsClusters = DiscoveryService.createDecorator<void>();

function ownHolds(cluster: ClusterRecord): (Hold | false)[] {
  return [
    cluster.spec.paused && {
      by: 'spec.paused',
      blocks: ['passes'],
      status: 'Unknown',
      reason: Reason.Paused,
      message: 'spec.paused is set, so nothing is changed or deleted',
    },
    cluster.standing === 'Ahead' && {
      by: 'a stale database',
      blocks: ['passes'],
      blocked: true,
      reason: 'DownstreamAhead',
      message: describeDatabaseBehind(cluster),
    },
  ];
}

/** The one list of what holds a cluster. The engine and `ClustersService` ask it, and know no feature's state. */
@Injectable()
export class ClusterHolds implements OnModuleInit {
  private sources: HoldSource[] = [];

  constructor(private readonly discovery: DiscoveryService) {}

  onModuleInit(): void {
    this.sources = this.discovery
      .getProviders({ metadataKey: HoldsClusters.KEY })
      .map(({ instance }) => instance as HoldSource);
  }

  /** The first hold that blocks this. A pause and a stale database come before any feature's hold. */
  find(cluster: ClusterRecord, what: EngineHold['blocks'][number]): EngineHold | undefined {
    return this.blocking(cluster, what) as EngineHold | undefined;
  }

  /** While its deletion is held, a cluster is reconciled as if none had been asked for. */
  isDeleting(cluster: ClusterRecord): boolean {
    return cluster.deletionRequestedAt !== null && !this.find(cluster, 'deletion');
  }

  /** Throws a refusal if a hold blocks edits of this part. */
  checkEdit(cluster: ClusterRecord, part: EditHold['blocks'][number]): void {
    const hold = this.blocking(cluster, part) as EditHold | undefined;
    if (hold) throw new Refusal(hold.reason, hold.message);
  }

  beforeEmptyStart(cluster: ClusterRecord, { dryRun = false } = {}): Promise<HookResult> {
    return this.firstRequeueOf((source) => source.beforeEmptyStart?.(cluster, { dryRun }));
  }

  async beforeDeletion(cluster: ClusterRecord): Promise<HookResult> {
    if (!this.isDeleting(cluster) || cluster.progress.chain === 'delete') return done;
    return this.firstRequeueOf((source) => source.beforeDeletion?.(cluster));
  }

  async onCatchUp(manager: EntityManager, cluster: ClusterRecord): Promise<void> {
    for (const source of this.sources) await source.onCatchUp?.(manager, cluster);
  }

  private blocking(cluster: ClusterRecord, what: string): Hold | undefined {
    const holds = [...ownHolds(cluster), ...this.sources.flatMap((source) => source.holdsOn?.(cluster) ?? [])];
    return holds.find((hold): hold is Hold => hold !== false && hold.blocks.some((one) => one === what));
  }

  private async firstRequeueOf(ask: (source: HoldSource) => Promise<HookResult> | undefined): Promise<HookResult> {
    for (const source of this.sources) {
      const requeue = firstRequeue(await ask(source));
      if (requeue) return requeue;
    }
    return done;
  }
}
