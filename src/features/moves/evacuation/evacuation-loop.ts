import { Injectable } from '@nestjs/common';
import type { Evacuee } from '../../../api/evacuation.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { OperationStore } from '../../../core/operations/operation.store.js';
import { OperationsService } from '../../../core/operations/operations.service.js';
import { Refusal } from '../../../lib/errors.js';
import { storableText } from '../../../lib/words.js';
import type { ChangeNotice } from '../../../platform/database/change-feed.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../../platform/runtime/control-loop.js';
import { EvacuationPlanner, runsIn } from './evacuation-planner.js';
import { EvacuationStore, type EvacuationRecord, type StoredEvacuee } from './evacuation.store.js';

const POLL_MS = 1000;
/** The refusals that pass by themselves. */
const PASSING = ['OperationInProgress', 'StaleResourceVersion', 'TooManyRequests'];

/** Starts an ordinary operation for each cluster of an evacuation, a few at a time. Its key is the context. */
@Injectable()
export class EvacuationLoop extends ControlLoop {
  constructor(
    runtime: LoopRuntime,
    private readonly store: EvacuationStore,
    private readonly planner: EvacuationPlanner,
    private readonly clusters: ClusterStore,
    private readonly operations: OperationsService,
    private readonly history: OperationStore,
  ) {
    super(runtime, { name: 'evacuations', ownerKey: 'evacuations', sweepMs: 60_000 });
  }

  protected override async keys(): Promise<LoopKey[]> {
    return (await this.store.unfinished()).map((context) => [context, context]);
  }

  protected override onChange(change: ChangeNotice): void {
    if (change.topic === 'evacuation') this.wake(change.name, change.name);
  }

  protected async reconcile(context: string): Promise<number | undefined> {
    const record = await this.store.find(context);
    if (!record || record.completedAt) return undefined;
    const inPhase = (wanted: Evacuee['phase']): StoredEvacuee[] =>
      record.clusters.filter(({ phase }) => phase === wanted);
    for (const evacuee of inPhase('Running')) await this.save(record, evacuee, await this.follow(evacuee));

    const waiting = inPhase('Pending');
    if (record.isCancelled)
      for (const one of waiting.splice(0))
        await this.save(record, one, { phase: 'Cancelled', message: 'It was not begun' });
    // A cluster that must wait gives its turn to the next.
    for (let free; waiting.length > 0 && (free = record.request.concurrency - inPhase('Running').length) > 0;) {
      const starts = waiting.splice(0, free).map(async (one) => this.save(record, one, await this.start(record, one)));
      await Promise.all(starts);
    }
    if (inPhase('Running').length + inPhase('Pending').length > 0) return POLL_MS;
    await this.store.complete(record);
    return undefined;
  }

  private async follow({ operation: uid }: StoredEvacuee): Promise<Partial<Evacuee>> {
    const operation = await this.history.latest({ uid });
    if (!operation) return { phase: 'Failed', message: 'The cluster has been deleted' };
    return { phase: operation.completedAt ? operation.phase : 'Running', message: operation.message };
  }

  /** A hub that crashed may have started the operation already. */
  private async start({ context, request }: EvacuationRecord, evacuee: StoredEvacuee): Promise<Partial<Evacuee>> {
    const [cluster, active] = await Promise.all([this.clusters.find(evacuee), this.history.activeOn(evacuee.uid)]);
    if (!cluster) return { phase: 'Cancelled', message: 'The cluster has been deleted' };
    const begun = active?.request;
    const isAsPlanned = begun?.type === 'Failover' || (begun?.type === 'Move' && evacuee.type === 'Move');
    if (isAsPlanned && begun.context === request.to)
      return { phase: 'Running', type: begun.type, operation: active?.uid };
    if (!runsIn(cluster, context)) return { phase: 'Completed', message: `It runs in context ${cluster.context}` };
    // A context that is lost meanwhile turns no move into a failover, since nobody has agreed to that.
    const type = evacuee.type === 'Failover' ? await this.planner.typeFor(cluster) : 'Move';
    try {
      const { id, message } = await this.operations.start(cluster, this.planner.requestFor(cluster, type, request), {});
      return { phase: 'Running', type, operation: id, message };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { phase: PASSING.includes(error.code) ? 'Pending' : 'Failed', message: storableText(error.message) };
    }
  }

  private async save(record: EvacuationRecord, evacuee: StoredEvacuee, changes: Partial<Evacuee>): Promise<void> {
    if (changes.phase !== evacuee.phase || changes.message !== evacuee.message)
      await this.store.saveEvacuee(record, evacuee, changes);
  }
}
