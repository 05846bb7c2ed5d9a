import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import { z } from 'zod';
import type { NamespaceScope, Page } from '../../api/listing.js';
import { qualifiedName, type ObjectName } from '../../api/metadata.js';
import type { Operation, OperationQuery, OperationRequest, OperationType } from '../../api/operation.js';
import { invalid, Refusal } from '../../lib/errors.js';
import { quote, storableText } from '../../lib/words.js';
import { Inventory } from '../../platform/database/inventory.js';
import { mapPage } from '../../platform/database/paging.js';
import type { Peer } from '../contract/peer.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterProvider } from '../contract/provider.js';
import { describeDatabaseBehind, isDatabaseBehind, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { PeerStore } from '../inventory/clusters/peer.store.js';
import { operationsOf } from './offered-operations.js';
import { presentOperation } from './operation-view.js';
import { OperationRecord, PAUSE } from './operation.entity.js';
import { OperationStore } from './operation.store.js';
import { ProcedureRegistry } from './procedure-registry.js';
import { notSafe, toStoredStep, type Plan, type PlanOptions } from './procedure.js';

function newOperation(
  cluster: ClusterRecord,
  request: OperationRequest,
  plan: Plan,
  automatic: boolean,
): OperationRecord {
  return Object.assign(new OperationRecord(), {
    uid: randomUUID(),
    clusterUid: cluster.uid,
    namespace: cluster.namespace,
    clusterName: cluster.name,
    generation: cluster.generation,
    type: request.type,
    request,
    automatic,
    phase: 'Pending',
    warnings: plan.warnings.map(storableText),
    steps: plan.steps.map(toStoredStep),
    message: 'Waiting for its turn',
    cancelRequested: false,
    resumed: false,
    createdAt: new Date(),
  });
}

function hasEnded({ phase, message }: OperationRecord): Refusal {
  return new Refusal('OperationEnded', `It has ended already, as ${phase}: ${message}`);
}

export function inProgress(cluster: ObjectName, { uid, type }: OperationRecord): Refusal {
  const cause = `${qualifiedName(cluster)} takes one operation at a time, and ${type} has not ended`;
  return new Refusal('OperationInProgress', `${cause}. Wait for it, or run etcdhub operation cancel ${uid}.`);
}

type StartOptions = Partial<Omit<PlanOptions, 'superseded'>> & { automatic?: boolean };

/** These operations handle peers in one context only. */
const NEED_ONE_CONTEXT: OperationType[] = [
  'Restart',
  'Upgrade',
  'ReplaceMember',
  'RecoverQuorum',
  'Rewind',
  'RotateCertificates',
  'Release',
];

function checkNotBridged({ other, namespace, name }: ClusterRecord, type: OperationType, peers: Peer[]): void {
  if (other?.role !== 'Bridged' || !NEED_ONE_CONTEXT.includes(type)) return;
  const isAllHere = other.lost ?? peers.every(({ placementId }) => placementId !== other.id);
  if (type === 'RecoverQuorum' && isAllHere) return;
  const state = `${qualifiedName({ namespace, name })} is still on its way to context ${other.aim.home}`;
  throw notSafe(
    `${state}. See what it waits for with etcdhub status. If a context is gone for good, remove it by force.`,
  );
}

function checkMaintainable(cluster: ClusterRecord, { supports }: ClusterProvider): void {
  const { spec, progress } = cluster;
  const id = qualifiedName(cluster);
  if (cluster.deletionRequestedAt) throw new Refusal('BeingDeleted', `${id} is being deleted.`);
  if (!supports.createsClusters && !spec.allowMaintenance)
    throw new Refusal('MaintenanceNotAllowed', `The hub only watches ${id}. Set spec.allowMaintenance to true first.`);
  if (spec.paused) throw new Refusal('MaintenanceNotAllowed', `${id} has spec.paused set. Unset it first.`);
  if (supports.createsClusters && !progress.applied && !cluster.reading?.detail.everHadQuorum && !progress.adopted)
    throw notSafe(`${id} has not started yet. See why with etcdhub status.`);
}

/** Plans, starts and cancels operations. */
@Injectable()
export class OperationsService {
  constructor(
    private readonly store: OperationStore,
    private readonly procedures: ProcedureRegistry,
    private readonly clusters: ClusterStore,
    private readonly peers: PeerStore,
    private readonly providers: ProviderRegistry,
    private readonly inventory: Inventory,
  ) {}

  async list(query: OperationQuery, name?: ObjectName): Promise<Page<Operation>> {
    const cluster = name && (await this.clusters.require(name));
    return mapPage(await this.store.page({ ...query, clusterUid: cluster?.uid }), presentOperation);
  }

  async get(id: string, { within }: NamespaceScope): Promise<Operation> {
    return presentOperation(await this.require(id, undefined, within));
  }

  /** Throws a refusal. A dry run makes the same checks, and shows the plan. */
  async start(name: ObjectName, asked: OperationRequest, options: StartOptions): Promise<Operation> {
    const { dryRun = false, automatic = false, authorize = (): void => undefined } = options;
    const seen = await this.admit(name, asked);
    const procedure = this.procedures.of(asked.type, seen);
    if (seen.other) checkNotBridged(seen, asked.type, await this.peers.present(seen));
    const superseded = (procedure.presumesLoss && (await this.store.activeOn(seen.uid))) || undefined;
    const plan = await procedure.plan(seen, asked, { dryRun, authorize, superseded });
    const request = plan.request ?? asked;
    const operation = await this.inventory.change(
      name,
      async (manager) => {
        const admitted = await this.admit(name, request, manager);
        if (admitted.uid !== seen.uid || admitted.generation !== seen.generation)
          throw new Refusal('StaleResourceVersion', `${qualifiedName(name)} was changed meanwhile. Try again.`);
        if (procedure.presumesLoss) await this.supersede(manager, admitted, request, superseded);
        await procedure.begin?.(manager, admitted, request);
        const cluster = await this.clusters.require(name, manager);
        const record = newOperation(cluster, request, plan, automatic);
        if (dryRun) return record;
        await this.store.insert(manager, record, cluster);
        await this.store.wake(manager, record);
        return record;
      },
      { dryRun },
    );
    const shown = presentOperation(operation);
    return dryRun
      ? { ...shown, keys: plan.keys, id: undefined, reason: 'DryRun', message: 'Nothing was started' }
      : shown;
  }

  async cancel(id: string): Promise<Operation> {
    return this.inventory.change(await this.require(id), async (manager) => {
      const operation = await this.require(id, manager);
      if (operation.completedAt && operation.phase !== 'Cancelled') throw hasEnded(operation);
      if (!operation.completedAt) await this.checkCanBeUndone(operation);
      return this.saveAndWake(manager, operation, { cancelRequested: true });
    });
  }

  /** An operation that is resumed before it reaches its pause does not stop there. */
  async resume(id: string): Promise<Operation> {
    return this.inventory.change(await this.require(id), async (manager) => {
      const operation = await this.require(id, manager);
      if (operation.completedAt) throw hasEnded(operation);
      if (!operation.steps.some(({ action }) => action === PAUSE))
        throw new Refusal('NotPaused', `This ${operation.type} has no pause, and goes on by itself.`);
      return this.saveAndWake(manager, operation, { resumed: true });
    });
  }

  /** The operation is not undone, since that would need the context that is lost. */
  private async supersede(
    manager: EntityManager,
    cluster: ClusterRecord,
    { type }: OperationRequest,
    planned: OperationRecord | undefined,
  ): Promise<void> {
    const active = await this.store.activeOn(cluster.uid, manager);
    if (!active) return;
    if (active.uid !== planned?.uid && !active.automatic) throw inProgress(cluster, active);
    const message = `A ${type} has taken its place.`;
    await this.store.drop(manager, cluster, { phase: 'Cancelled', reason: 'Superseded', message });
  }

  private async saveAndWake(
    manager: EntityManager,
    operation: OperationRecord,
    columns: Partial<OperationRecord>,
  ): Promise<Operation> {
    await this.store.save(operation, columns, manager);
    await this.store.wake(manager, operation);
    return presentOperation(operation);
  }

  private async checkCanBeUndone(operation: OperationRecord): Promise<void> {
    const cluster = await this.clusters.require({ namespace: operation.namespace, name: operation.clusterName });
    if (await this.procedures.of(operation.type, cluster).isIrreversible?.(cluster, operation))
      throw notSafe(
        `It has gone too far to be undone, and the cluster runs in context ${cluster.context}. Let it end.`,
      );
  }

  private async require(id: string, manager?: EntityManager, within?: string[]): Promise<OperationRecord> {
    const operation = z.uuid().safeParse(id).success && (await this.store.latest({ uid: id }, manager));
    if (operation && (!within || within.includes(operation.namespace))) return operation;
    throw new Refusal('NotFound', `There is no operation ${quote(id)}. List them with etcdhub operation list.`);
  }

  private async admit(name: ObjectName, { type }: OperationRequest, manager?: EntityManager): Promise<ClusterRecord> {
    const cluster = await this.clusters.require(name, manager);
    const provider = this.providers.get(cluster.provider);
    const offered = operationsOf(provider);
    if (!offered.includes(type)) {
      const message = `The ${provider.type} provider has no ${type}. ${provider.alternatives?.[type] ?? `It offers ${offered.join(', ')}.`}`;
      throw invalid('type', message);
    }
    // Releasing a move's leftover target is exempt, since the source's writes may still be stopped.
    if (type !== 'Release' || cluster.other?.role !== 'Target') checkMaintainable(cluster, provider);
    if (isDatabaseBehind(cluster)) throw notSafe(describeDatabaseBehind(cluster));
    const active = await this.store.activeOn(cluster.uid, manager);
    if (active && !this.procedures.of(type, cluster).presumesLoss) throw inProgress(name, active);
    return cluster;
  }
}
