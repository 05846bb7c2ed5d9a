import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { EvacuationRequest, Evacuee } from '../../../api/evacuation.js';
import type { OperationRequest } from '../../../api/operation.js';
import { DRILL_LABEL } from '../../../api/restore.js';
import { shareIn } from '../../../api/spread.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { ContextConnectionPool } from '../../../core/access/context-connection-pool.js';
import { unlessUnreachable } from '../../../core/contract/hook-result.js';
import { ProviderRegistry } from '../../../core/contract/provider-registry.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { OperationsService } from '../../../core/operations/operations.service.js';
import { Refusal } from '../../../lib/errors.js';
import type { StoredEvacuee } from './evacuation.store.js';
import { byPriority } from './priority.js';

/** A request does not wait for the plans of a whole fleet. Each is made again when its turn comes. */
const TRIAL_MS = 45_000;
const TRIALS_AT_ONCE = 4;
const OUTLIVES =
  'It is spread, and has its quorum. If the context is gone for good, give its voters to others in spec.spread.';

type EvacuationType = NonNullable<Evacuee['type']>;

function showsQuorum({ reading }: ClusterRecord): boolean {
  return reading ? reading.staleAt > new Date() && hasQuorum(reading) : false;
}

export function runsIn({ spec }: ClusterRecord, context: string): boolean {
  return shareIn(spec, context) !== undefined;
}

@Injectable()
export class EvacuationPlanner {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly connections: ContextConnectionPool,
    private readonly providers: ProviderRegistry,
    private readonly operations: OperationsService,
  ) {}

  /** The context's clusters, in the order in which they are to go. With `tries`, each says what its dry run found. */
  async plan(context: string, request: EvacuationRequest, { tries = false } = {}): Promise<StoredEvacuee[]> {
    const all = await this.clusters.findEach((await this.clusters.keysIn(context)).map(({ uid }) => uid));
    const lasting = all
      .filter((one) => one !== null)
      .filter((one) => runsIn(one, context) && !one.labels[DRILL_LABEL] && !one.deletionRequestedAt);
    const endsAt = Date.now() + TRIAL_MS;
    return pLimit(TRIALS_AT_ONCE).map(byPriority(lasting, request), async (cluster) => {
      const { uid, namespace, name, labels } = cluster;
      const listed = { uid, namespace, name, priority: labels[request.priorityLabel] };
      if (await this.outlives(cluster, context)) return { ...listed, phase: 'Skipped', message: OUTLIVES };
      const type = await this.typeFor(cluster);
      const evacuee = { ...listed, type, phase: 'Pending' } as const;
      if (!tries) return { ...evacuee, message: 'Waiting for its turn' };
      if (Date.now() > endsAt) return { ...evacuee, message: 'There was no time to check it' };
      return { ...evacuee, ...(await this.tryOut(cluster, this.requestFor(cluster, type, request))) };
    });
  }

  /** A cluster is failed over only if its context does not answer, and the hub sees no quorum. */
  async typeFor(cluster: ClusterRecord): Promise<EvacuationType> {
    // A spread cluster has members elsewhere. The refusal of its move says what to do.
    if (cluster.spreadPlacements.length > 0) return 'Move';
    return showsQuorum(cluster) || (await this.answers(cluster.context)) ? 'Move' : 'Failover';
  }

  requestFor(cluster: ClusterRecord, type: EvacuationType, request: EvacuationRequest): OperationRequest {
    const { to: context, spec, mode, network, serviceAnnotations } = request;
    if (type === 'Failover') return { type, context, spec, confirm: cluster.name };
    const isLive = mode !== 'Snapshot' && this.providers.find(cluster.provider)?.bridging !== undefined;
    return { type, context, spec, mode, ...(isLive && { network, serviceAnnotations }) };
  }

  /** Whether the cluster is spread, and takes writes although this context is lost. */
  private async outlives(cluster: ClusterRecord, context: string): Promise<boolean> {
    return cluster.spreadPlacements.length > 0 && showsQuorum(cluster) && !(await this.answers(context));
  }

  private async answers(context: string | null): Promise<boolean> {
    return (await this.connections.get(context).catch(unlessUnreachable)) !== undefined;
  }

  private async tryOut(cluster: ClusterRecord, request: OperationRequest): Promise<Pick<Evacuee, 'phase' | 'message'>> {
    try {
      const plan = await this.operations.start(cluster, request, { dryRun: true });
      return { phase: 'Pending', message: plan.request.mode === 'Live' ? 'It moves live.' : (plan.warnings[0] ?? '') };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { phase: error.code === 'OperationInProgress' ? 'Pending' : 'Failed', message: error.message };
    }
  }
}
