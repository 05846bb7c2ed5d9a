import { Injectable } from '@nestjs/common';
import { deletionSettings } from '../../api/cluster.js';
import { DRILL_LABEL } from '../../api/restore.js';
import { MARK_ANNOTATION, type KubeObject } from '../../clients/kube/objects.js';
import { fingerprint, sameJson } from '../../lib/json.js';
import { withDeadline } from '../../lib/time.js';
import { ProviderScopeFactory } from '../access/provider-scope-factory.js';
import { unlessUnreachable } from '../contract/hook-result.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterProvider, ClusterScope, HookScope } from '../contract/provider.js';
import { lastingScopesOf } from '../contract/siblings.js';
import {
  ClusterRecord,
  declarationOf,
  describeDatabaseBehind,
  isDatabaseBehind,
} from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { ClusterHolds } from '../inventory/clusters/holds.js';
import { EventStore } from '../inventory/events/event.store.js';
import { orderOf } from './orders.js';

const READ_TIMEOUT_MS = 15_000;
/** Pausing and orphaning must work while a context hangs. */
const SHORT_TIMEOUT_MS = 3000;

/** An adopted object still carries the mark of its former cluster. */
function markOn(anchor: KubeObject | undefined, clusterUid: string): number {
  const [uid, mark] = anchor?.metadata.annotations?.[MARK_ANNOTATION]?.split('/') ?? [];
  return uid === clusterUid && /^\d{1,9}$/.test(mark ?? '') ? Number(mark) : 0;
}

/** The anchor is the downstream object that carries the mark. `undefined` if it is missing, or not the cluster's. */
export async function findAnchor(provider: ClusterProvider, scope: ClusterScope): Promise<KubeObject | undefined> {
  const anchor = provider.anchorOf?.(scope.cluster);
  const live = anchor && (await scope.objects.peek(anchor.kind, anchor.reference));
  return live && scope.objects.owns(live) ? live : undefined;
}

/** The highest mark in the cluster's contexts, or `undefined` if none of those that answer has an anchor. */
export async function findMark(provider: ClusterProvider, lead: ClusterScope): Promise<number | undefined> {
  const anchors = await Promise.all(lastingScopesOf(lead).map((scope) => findAnchor(provider, scope)));
  return anchors.some(Boolean) ? Math.max(...anchors.map((anchor) => markOn(anchor, lead.cluster.uid))) : undefined;
}

/**
 * Tells when downstream is ahead of the database. Each change raises a cluster's mark, first in its row and then on
 * one of its objects. So a higher mark downstream means that the row has been put back to an earlier state.
 */
@Injectable()
export class StaleDatabaseGuard {
  constructor(
    private readonly store: ClusterStore,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopeFactory,

    private readonly events: EventStore,
    private readonly holds: ClusterHolds,
  ) {}

  /** Whether the cluster is or may be ahead of the database, and must be left alone. Throws if the read fails. */
  async blocksChanges(record: ClusterRecord, leaseSignal: AbortSignal, { skipsHome = false } = {}): Promise<boolean> {
    const provider = this.providers.find(record.provider);
    if (isDatabaseBehind(record)) return true;
    const markThere = await this.markInOtherPlacement(record, leaseSignal);
    if (markThere > record.mark) return this.flagIfAhead(record, markThere);
    if (!provider?.anchorOf || skipsHome) return false;
    const scopes = await this.scopes.open(record).catch(unlessUnreachable);
    if (!scopes) return record.standing === 'Unchecked';
    const mark = await withDeadline(READ_TIMEOUT_MS, leaseSignal, (signal) => findMark(provider, scopes.at(signal)));
    const wasMeantToStay = record.progress.applied && !this.holds.isDeleting(record) && !record.labels[DRILL_LABEL];
    const isGone = mark === undefined && record.standing === 'Unchecked' && wasMeantToStay;
    // The anchors may all be in the contexts that are away.
    if (isGone && (scopes.siblingConnections?.length ?? 0) < record.spreadPlacements.length) return true;
    if (isGone || (mark ?? 0) > record.mark) return this.flagIfAhead(record, mark ?? Infinity);
    if (record.standing) await this.store.saveQuietly(record.uid, { standing: null });
    record.standing = null;
    return false;
  }

  /** Whether the cluster has been in this placement since the database was copied. Throws if the read fails. */
  async isAheadAt(record: ClusterRecord, scope: ClusterScope): Promise<boolean> {
    const mark = markOn(await findAnchor(this.providers.get(scope.cluster.spec.provider), scope), record.uid);
    return mark > record.mark && this.flagIfAhead(record, mark);
  }

  /** Raises the mark if the cluster's state has moved since the last mark. `chain` is the chain that is under way. */
  async advance(record: ClusterRecord, provider: ClusterProvider, scope: HookScope, chain?: string): Promise<void> {
    const { progress, resourceVersion } = record;
    // An operator's cluster is what its spec says. With members, each step changes what the database must know.
    const isEdited = progress.applied && !sameJson(progress.applied, declarationOf(record));
    const peers =
      provider.supports.managesMembers && (await scope.peers.list()).map(({ name, state }) => [name, state]);
    const markedState = fingerprint([resourceVersion, peers && [peers, chain, orderOf(record).order]]);
    await this.raise(record, provider, scope, peers || isEdited ? markedState : undefined);
  }

  /**
   * Marks an edit of `deletionPolicy`, `finalBackup` or `paused`. Such an edit runs no chain, and an older copy of the
   * database would otherwise revert it unnoticed.
   */
  async markDeletionSettings(record: ClusterRecord, leaseSignal: AbortSignal): Promise<void> {
    const { spec, progress, resourceVersion } = record;
    const provider = this.providers.find(record.provider);
    const isEdited = progress.applied && !sameJson(deletionSettings(progress.applied.spec), deletionSettings(spec));
    if (!isEdited || !provider?.anchorOf || (progress.chain === 'update' && !spec.paused)) return;
    const scopes = await this.scopes.open(record);
    await withDeadline(SHORT_TIMEOUT_MS, leaseSignal, async (signal) => {
      if (await this.blocksChanges(record, signal)) return;
      await this.raise(record, provider, scopes.at(signal), resourceVersion);
    });
  }

  /** Raises the mark for a new `markedState`, and ensures that the anchor carries the row's mark. */
  private async raise(
    record: ClusterRecord,
    provider: ClusterProvider,
    lead: ClusterScope,
    markedState: string | undefined,
  ): Promise<void> {
    const { uid } = record;
    if (markedState && markedState !== record.markedState)
      await this.store.saveMark(record, record.mark + 1, markedState);
    for (const scope of record.mark > 0 ? lastingScopesOf(lead) : []) {
      const anchor = await findAnchor(provider, scope);
      const kind = provider.anchorOf?.(scope.cluster).kind;
      if (kind && anchor && markOn(anchor, uid) < record.mark)
        await scope.objects.patchMetadata(kind, anchor, {
          annotations: { [MARK_ANNOTATION]: `${uid}/${record.mark}` },
        });
    }
  }

  /** A move that the row says is under way may have ended long ago, and undoing it would delete the cluster. */
  private async markInOtherPlacement(record: ClusterRecord, leaseSignal: AbortSignal): Promise<number> {
    const { other } = record;
    if (!other || other.role === 'Source' || other.lost) return 0;
    const scopes = await this.scopes.open(record, { placement: other }).catch(unlessUnreachable);
    if (!scopes) return 0;
    const provider = this.providers.get(other.spec.provider);
    const anchor = withDeadline(READ_TIMEOUT_MS, leaseSignal, (signal) => findAnchor(provider, scopes.at(signal)));
    // A target that does not answer must not keep the source's writes stopped, and nothing can be deleted there.
    return markOn(await anchor.catch(() => undefined), record.uid);
  }

  /** Reads the row again: a caller without the cluster's lock may hold a record from before the engine's last step. */
  private flagIfAhead(record: ClusterRecord, mark: number): Promise<boolean> {
    return this.store.manager.transaction(async (manager) => {
      const stored = await this.store.lock(manager, { uid: record.uid });
      if (!stored || stored.mark >= mark) return false;
      if (isDatabaseBehind(stored)) return true;
      await this.store.update(manager, record, { standing: 'Ahead' });
      const event = { type: 'Warning', reason: 'DownstreamAhead', message: describeDatabaseBehind(record) } as const;
      await this.events.record(record, event, manager);

      record.standing = 'Ahead';
      return true;
    });
  }
}
