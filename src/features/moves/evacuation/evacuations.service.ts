import { Injectable } from '@nestjs/common';
import type { Evacuation, EvacuationRequest, Evacuee } from '../../../api/evacuation.js';
import { ContextConnectionPool } from '../../../core/access/context-connection-pool.js';
import { ContextStore } from '../../../core/inventory/contexts/context.store.js';
import { ContextsService } from '../../../core/inventory/contexts/contexts.service.js';
import { invalid, Refusal } from '../../../lib/errors.js';
import { count, listOf, quote, suggest } from '../../../lib/words.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { contextLock } from '../../../platform/database/locks.js';
import { EvacuationPlanner } from './evacuation-planner.js';
import { EvacuationStore, type EvacuationRecord } from './evacuation.store.js';
import { rankOf } from './priority.js';

function tallyOf(clusters: Evacuee[], words: Partial<Record<Evacuee['phase'], string>>): string {
  const parts = Object.entries(words).flatMap(([wanted, word]) => {
    const { length } = clusters.filter(({ phase }) => phase === wanted);
    return length > 0 ? `${length} ${word}` : [];
  });
  return clusters.length > 0 ? `Of ${count(clusters.length, 'cluster')}: ${parts.join(', ')}.` : 'It has no cluster.';
}

function warningsOf({ context, clusters, request }: EvacuationRecord): string[] {
  const { priorityLabel } = request;
  const values = new Set(clusters.flatMap(({ priority }) => priority ?? []));
  const unranked = [...values].filter((value) => rankOf({ [priorityLabel]: value }, request) === undefined);
  const warnings = [
    clusters.some(({ type }) => type === 'Failover') &&
      `The hub cannot see the members in ${context}. They may still be serving, and then two clusters take writes. Cut their applications off if you can. Once ${context} answers, the hub stops them, and reports the keys that only they have.`,
    unranked.length > 0 &&
      `The clusters whose label ${priorityLabel} is ${listOf(unranked)} go last. Rank those values with priorityOrder.`,
  ];
  return warnings.filter((warning) => warning !== false);
}

function phaseOf({ clusters, completedAt, isCancelled }: EvacuationRecord): Evacuation['phase'] {
  if (!completedAt) return 'Running';
  if (clusters.every(({ phase }) => phase === 'Completed' || phase === 'Skipped')) return 'Completed';
  return isCancelled ? 'Cancelled' : 'Failed';
}

function present(record: EvacuationRecord): Evacuation {
  const { context, request, clusters, createdAt, completedAt } = record;
  const words = {
    Completed: 'done',
    Running: 'on the way',
    Pending: 'waiting',
    Failed: 'failed',
    Cancelled: 'cancelled',
    Skipped: 'skipped',
  };
  return {
    context,
    request,
    phase: phaseOf(record),
    message: tallyOf(clusters, words),
    warnings: warningsOf(record),
    clusters: clusters.map(({ uid: _uid, ...evacuee }) => evacuee),
    creationTime: createdAt.toISOString(),
    completionTime: completedAt?.toISOString(),
  };
}

/** Plans, starts and cancels the evacuation of a context. Its methods throw a refusal. */
@Injectable()
export class EvacuationsService {
  constructor(
    private readonly store: EvacuationStore,
    private readonly planner: EvacuationPlanner,
    private readonly contexts: ContextsService,
    private readonly contextStore: ContextStore,
    private readonly connections: ContextConnectionPool,
    private readonly inventory: Inventory,
  ) {}

  async get(context: string): Promise<Evacuation> {
    const record = await this.store.find(context);
    if (!record) throw new Refusal('NotFound', `Context ${context} has not been evacuated.`);
    return present(record);
  }

  async start(context: string, request: EvacuationRequest, { dryRun = false } = {}): Promise<Evacuation> {
    await this.contexts.get(context);
    await this.checkTarget(context, request.to);
    checkNoneRuns(await this.store.find(context));
    const clusters = await this.planner.plan(context, request, { tries: dryRun });
    const record = { context, request, clusters, isCancelled: false, createdAt: new Date(), completedAt: null };
    const failovers = clusters.filter(({ type }) => type === 'Failover').length;
    const { confirm } = request;
    if (confirm === undefined ? failovers > 0 && !dryRun : confirm !== context)
      throw invalid(
        'confirm',
        `Must be the context's name, ${context}. Up to ${count(failovers, 'cluster')} would be failed over, and may lose writes.`,
      );
    if (dryRun)
      return {
        ...present(record),
        phase: 'Planned',
        message: tallyOf(clusters, { Pending: 'would go', Failed: 'would stay', Skipped: 'skipped' }),
      };
    await this.inventory.change([contextLock(context)], async (manager) => {
      checkNoneRuns(await this.store.find(context, manager));
      await this.store.replace(manager, record);
    });
    return present(record);
  }

  /** The operations that have begun go on. */
  async cancel(context: string): Promise<Evacuation> {
    await this.store.cancel(context);
    return this.get(context);
  }

  private async checkTarget(context: string, to: string): Promise<void> {
    if ((await this.contextStore.aliasesOf(context)).includes(to))
      throw invalid('to', `Is the same Kubernetes cluster as ${context}. Name another.`);
    const names = (await this.contextStore.all({ select: { name: true } })).map(({ name }) => name);
    if (!names.includes(to)) throw invalid('to', `There is no context ${quote(to)}. ${suggest(to, names)}`);
    await this.connections.require(to).catch((error: unknown) => {
      throw error instanceof Refusal ? invalid('to', `${error.message}.`) : error;
    });
  }
}

function checkNoneRuns(last: EvacuationRecord | undefined): void {
  // The operations of a cancelled one may never end, if the context was lost meanwhile.
  if (!last || last.completedAt || last.isCancelled) return;
  const command = `etcdhub context evacuate ${last.context}`;
  const message = `Context ${last.context} is being evacuated to ${last.request.to}. Run ${command} --follow, or --cancel.`;
  throw new Refusal('OperationInProgress', message);
}
