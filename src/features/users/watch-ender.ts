import { Injectable } from '@nestjs/common';
import { memberNameOf } from '../../api/cluster-status.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { qualifiedName } from '../../api/metadata.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { Vault } from '../../core/contract/scope.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { EventStore } from '../../core/inventory/events/event.store.js';
import { isTooSoon } from '../../core/operations/automation-backoff.js';
import { MemberAccess } from '../../core/operations/member-access.js';
import { offers } from '../../core/operations/offered-operations.js';
import { OperationStore } from '../../core/operations/operation.store.js';
import { OperationsService } from '../../core/operations/operations.service.js';
import { RestartProcedure } from '../../core/operations/procedures/restart.js';
import { Refusal } from '../../lib/errors.js';
import { listOf } from '../../lib/words.js';

const VAULT_KEY = 'revoked-watches';

/** A member may still serve a watch that is no longer permitted. */
interface RevokedWatches {
  /** The restart that is to end it. */
  operation?: string;
}

/** Call it before etcd is changed, so that a crash cannot lose the restart. */
export function noteRevocation(vault: Vault): Promise<void> {
  return vault.write(VAULT_KEY, {} satisfies RevokedWatches);
}

/** etcd checks a watch only when it begins, and has no call that ends one. So a revocation needs a restart. */
@Injectable()
export class WatchEnder {
  constructor(
    private readonly providers: ProviderRegistry,
    private readonly members: MemberAccess,
    private readonly restart: RestartProcedure,
    private readonly operations: OperationsService,
    private readonly history: OperationStore,
    private readonly events: EventStore,
  ) {}

  /** Call it once etcd has every revocation. Resolves to true if nothing is left to do. */
  async settle(cluster: ClusterRecord, vault: Vault): Promise<boolean> {
    const revoked = await vault.read<RevokedWatches | null>(VAULT_KEY);
    if (!revoked) return true;
    const restarts = await this.history.history(cluster.uid, 'Restart');
    const own = restarts.find(({ uid }) => uid === revoked.operation);
    const isOver = own?.phase === 'Completed' || own?.cancelRequested;
    if (!isOver && (cluster.operation || isTooSoon(cluster, restarts, Date.now()))) return false;
    try {
      const operation = isOver ? undefined : await this.restartOrWarn(cluster);
      await vault.write(VAULT_KEY, operation ? ({ operation } satisfies RevokedWatches) : null);
      return !operation;
    } catch (error) {
      // A member is down, or another operation has come first.
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  /** Resolves to the ID of the restart, if it has started one. */
  private async restartOrWarn(cluster: ClusterRecord): Promise<string | undefined> {
    const isOffered =
      offers(this.providers.get(cluster.provider), 'Restart') && !(await this.restart.wouldLoseData(cluster));
    const mayRestart = isOffered && maintenancePolicyOf(cluster.spec).restartAfterRevocation;
    // A restart needs every voter, so no metrics are read while it waits for one.
    const { members } = await this.members.observeOrRefuse(cluster, { everyVoter: mayRestart });
    const watched = await this.members.withOpenWatches(cluster, members);
    if (watched.length === 0) return undefined;
    if (mayRestart)
      return (await this.operations.start(cluster, { type: 'Restart', onlyWatched: true }, { automatic: true })).id;
    const remedy = isOffered
      ? `Run etcdhub restart ${qualifiedName(cluster)} --only-watched`
      : 'The hub cannot restart these members, so restart them one at a time';
    const message = `A user has lost access, but etcd goes on serving the watches that it may have open on ${listOf(watched.map(memberNameOf))}. ${remedy}`;
    await this.events.record(cluster, { type: 'Warning', reason: 'WatchesNotEnded', message });
    return undefined;
  }
}
