import type { NewEvent } from '../../api/cluster-status.js';
import { changedPaths } from '../../lib/json.js';
import type { ContextConnection } from '../access/context-connection.js';
import { done, firstRequeue, type HookResult, type Requeue } from '../contract/hook-result.js';
import {
  declarationOf,
  isNewlyRestored,
  type Chain,
  type ClusterRecord,
} from '../inventory/clusters/cluster.entity.js';
import { adopt, adoptRestored, reclaimForAdoption } from './adoption.js';
import { runChain, type ChainParts } from './chains.js';
import { noteBusy, noteSteady } from './orders.js';

interface Plan {
  chain: Chain;
  /** Stored when the chain begins. */
  event: NewEvent;
}

const DIFFERENCES_SHOWN = 5;

/** Compares one cluster with its spec, and runs the one chain of hooks that follows from the result. */
export class ReconcilePass {
  constructor(
    private readonly record: ClusterRecord,
    private readonly parts: ChainParts,
    private readonly connection: ContextConnection | undefined,
    private readonly isDeleting: boolean,
  ) {}

  async run(): Promise<HookResult> {
    const initialised = await this.initialise();
    // A missing operator must not keep a cluster from being deleted.
    if (initialised.outcome !== 'done' && !this.isDeleting) return initialised;
    const plan = await this.plan();
    const { managesMembers, operations } = this.parts.provider.supports;
    const takesOrders = managesMembers ?? operations?.includes('Upgrade');
    if (takesOrders) (plan ? noteBusy : noteSteady)(this.record);
    if (!plan) return done;
    if (plan.chain !== this.record.progress.chain) await this.parts.recorder.begin(plan.chain, plan.event);
    if (plan.chain === 'update') await this.parts.mark(plan.chain);
    const result = (await this.takeOver(plan.chain)) ?? (await runChain(plan.chain, this.parts));
    if (result.outcome !== 'done' || plan.chain === 'delete') return result;
    await this.parts.mark();
    if (takesOrders && !managesMembers) noteSteady(this.record);
    return result;
  }

  /** Adopts what the chain is to work on. Resolves to a requeue if the chain must wait for that. */
  private async takeOver(chain: Chain): Promise<Requeue | undefined> {
    if (chain === 'delete' && isNewlyRestored(this.record)) await adoptRestored(this.parts);
    if (chain !== 'create') return undefined;
    const requeue = firstRequeue(await reclaimForAdoption(this.parts));
    if (!requeue) await adopt(this.parts);
    return requeue;
  }

  private async initialise(): Promise<HookResult> {
    const { provider, runner } = this.parts;
    if (!this.connection) return done;
    const init = (): Promise<HookResult> => runner.run('init', async (scope) => (await provider.init?.(scope)) ?? done);
    const result = await this.connection.initialise(provider.type, init);
    if (result.outcome === 'done') this.connection.watch(provider.watches ?? []);
    await this.connection.untilWatching();
    return result;
  }

  private async plan(): Promise<Plan | undefined> {
    const { provider, runner } = this.parts;
    const { progress, other, spec, context } = this.record;
    if (other?.role === 'Bridged')
      return { chain: 'update', event: { type: 'Normal', reason: 'Moving', message: 'Moving the members' } };
    if (this.isDeleting) {
      return {
        chain: 'delete',
        event: { type: 'Normal', reason: 'Deleting', message: `Deleting, with the policy ${spec.deletionPolicy}` },
      };
    }
    if (!progress.applied || progress.chain === 'create') {
      const message = `Starting with the ${provider.type} provider${context ? ` in context ${context}` : ''}`;
      return { chain: 'create', event: { type: 'Normal', reason: 'Creating', message } };
    }
    if (!(await runner.run('exists', async (scope) => (await provider.exists?.(scope)) ?? true))) {
      const message = 'The downstream cluster was deleted by someone else';
      return { chain: 'create', event: { type: 'Warning', reason: 'Recreating', message } };
    }
    // A chain that has begun runs to its end, even if nothing differs any more: its last hook is still owed.
    if (progress.chain === 'update') return this.planUpdate([]);
    const differences = await runner.run('equal', async (scope) => (await provider.equal?.(scope)) ?? []);

    return differences.length > 0 ? this.planUpdate(differences) : undefined;
  }

  private planUpdate(differences: string[]): Plan {
    const edited = changedPaths(this.record.progress.applied, declarationOf(this.record));
    const event: NewEvent =
      edited.length > 0
        ? {
            type: 'Normal',
            reason: 'Updating',
            message: `Applying the change to ${edited.slice(0, DIFFERENCES_SHOWN).join(', ')}`,
          }
        : {
            type: 'Normal',
            reason: 'Repairing',
            message: `Repairing: ${differences.slice(0, DIFFERENCES_SHOWN).join('; ')}`,
          };
    return { chain: 'update', event };
  }
}
