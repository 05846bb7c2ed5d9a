import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import type { ClusterSpec } from '../../api/cluster.js';
import { Reason } from '../../api/reason.js';
import { isDenied } from '../../clients/etcd/errors.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import { snapshotSources } from '../../clients/etcd/snapshot.js';
import { hasQuorum, type Observation } from '../../clients/etcd/survey.js';
import type { EtcdVisit } from '../../core/access/etcd-gate.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import { HookScopeFactory } from '../../core/access/hook-scope-factory.js';
import type { ScopeOptions } from '../../core/access/provider-scope-factory.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { Placement } from '../../core/contract/placement.js';
import type { HookScope } from '../../core/contract/provider.js';
import type { OldSidePlacement } from '../../core/inventory/clusters/placement.js';
import { ContextStore } from '../../core/inventory/contexts/context.store.js';
import type { StepContext } from '../../core/operations/procedure.js';
import { Failure } from '../../lib/errors.js';
import { findHandover, type SourceWorkload } from './handover.js';

export type MoveContext = Pick<StepContext, 'cluster' | 'signal'>;

/** Reaches the placements of a cluster that is being moved. */
@Injectable()
export class PlacementAccess {
  constructor(
    private readonly scopes: HookScopeFactory,
    private readonly sessions: EtcdSessionPool,
    private readonly contexts: ContextStore,
  ) {}

  async scopeOf({ cluster, signal }: MoveContext, options?: ScopeOptions): Promise<HookScope> {
    return (await this.scopes.open(cluster, options)).at(signal);
  }

  /** `clients` are the healthy voters' clients, the leader first. Throws a `RequeueError` without quorum. */
  useEtcd<T>(
    { cluster, signal }: MoveContext,
    work: (clients: [MemberClient, ...MemberClient[]], observation: Observation) => Promise<T>,
    placement?: Placement,
  ): Promise<T> {
    const use = async (visit: EtcdVisit): Promise<T> => {
      const { observation } = visit;
      const [first, ...others] = snapshotSources(observation.members)
        .reverse()
        .flatMap(({ id }) => visit.clientOf(id) ?? []);
      if (!first || !hasQuorum(observation)) throw new RequeueError(blocked(Reason.NoQuorum, observation.message));
      const close = (): void => [first, ...others].forEach((client) => client.close());
      signal.addEventListener('abort', close);
      try {
        signal.throwIfAborted();
        return await work([first, ...others], observation);
      } catch (error) {
        if (!isDenied(error)) throw error;
        throw new Failure('PermissionDenied', "etcd does not let the hub's user do this. Grant it the root role.");
      } finally {
        signal.removeEventListener('abort', close);
      }
    };
    return this.sessions.visit(cluster, use, placement);
  }

  /** The name under which the old side's Kubernetes cluster is registered now, if it is. */
  async contextOfOldSide({ spec, identity }: OldSidePlacement): Promise<string | undefined> {
    if (!identity) return spec.context;
    const found = await this.contexts.all({ select: { name: true, status: true }, where: { identity } });
    // Credentials that may not read kube-system show no identity.
    if (found.length === 0) return (await this.contexts.find({ name: spec.context, identity: IsNull() }))?.name;
    const usable = found.filter(({ status }) => status.reachable);
    return (usable.find(({ name }) => name === spec.context) ?? usable[0] ?? found[0])?.name;
  }

  async inSameKubernetesCluster(a: ClusterSpec, b: ClusterSpec): Promise<boolean> {
    return a.context !== undefined && (await this.contexts.aliasesOf(a.context)).includes(b.context ?? '');
  }

  /** The workload of an import whose Service the cluster would take over under this spec. */
  async handoverTo(ctx: MoveContext, spec: ClusterSpec): Promise<SourceWorkload | undefined> {
    const isPossible =
      ctx.cluster.spec.connection?.pods && (await this.inSameKubernetesCluster(ctx.cluster.spec, spec));
    return isPossible ? findHandover(await this.scopeOf(ctx), spec) : undefined;
  }

  /** Two placements in one Kubernetes namespace compete for some of the same object names. */
  async inSameNamespace(a: ClusterSpec, b: ClusterSpec): Promise<boolean> {
    return a.targetNamespace === b.targetNamespace && this.inSameKubernetesCluster(a, b);
  }
}
