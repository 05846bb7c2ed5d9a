import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { Context, ContextRemoval, ContextRequest } from '../../../api/context.js';
import type { ListQuery, Page } from '../../../api/listing.js';
import { labelsSchema, qualifiedName } from '../../../api/metadata.js';
import { parseWith } from '../../../api/validation.js';
import type { DeclaredContext } from '../../../clients/kube/context-secret.js';
import { parseKubeconfig, refuseKubeconfig, type Kubeconfig } from '../../../clients/kube/kubeconfig.js';
import { OWNER_LABEL } from '../../../clients/kube/owned-objects.js';
import { invalid, Refusal } from '../../../lib/errors.js';
import { mergePatch, sameJson } from '../../../lib/json.js';
import { count, listOf, quote, suggest } from '../../../lib/words.js';
import { AuditStore, SUCCEEDED } from '../../../platform/auth/audit.store.js';
import { Caller } from '../../../platform/auth/caller.js';
import { ChangeFeed, type ChangeNotice } from '../../../platform/database/change-feed.js';
import { Cipher } from '../../../platform/database/cipher.js';
import { alsoLock, Inventory, nextResourceVersion } from '../../../platform/database/inventory.js';
import { contextLock, namespaceLock } from '../../../platform/database/locks.js';
import { mapPage } from '../../../platform/database/paging.js';
import { ContextConnectionPool } from '../../access/context-connection-pool.js';
import type { ProbeResult } from '../../access/context-probe.js';
import { allowsNamespace, ContextRecord, kubeconfigSealLabel, type SecretVersion } from './context.entity.js';
import { clustersHostedIn, ContextStore, forgetClustersIn, type HostedCluster } from './context.store.js';

/** Short, since a context that does not answer is registered anyway, and the caller should not be kept waiting. */
const TRIAL_PROBE_TIMEOUT_MS = 3000;

/** A kubeconfig that passed the guard, and the result of probing with it. */
interface ProbedKubeconfig {
  kubeconfig: Kubeconfig;
  probed: ProbeResult;
}

type RemovalListener = (manager: EntityManager, context: string) => Promise<void>;

function present(record: ContextRecord): Context {
  const { name, server, labels, allowedNamespaces, secret, status, staleAt } = record;
  const stale = staleAt !== null && staleAt < new Date();
  return {
    name,
    server,
    labels,
    allowedNamespaces,
    managedBy: secret ? `Secret ${qualifiedName(secret)}` : undefined,
    creationTimestamp: record.createdAt.toISOString(),
    status: stale ? { ...status, reachable: false, message: `Not probed since ${status.observedAt}` } : status,
  };
}

function describeClusters(hosted: HostedCluster[]): string {
  return `${count(hosted.length, 'cluster')} (${listOf(hosted.map(qualifiedName))})`;
}

function checkEditableByApi({ name, secret }: ContextRecord): void {
  if (!secret) return;
  const message = `Context ${name} comes from the Secret ${qualifiedName(secret)} in the hub cluster. Change or delete it there, with kubectl.`;
  throw new Refusal('ManagedByResource', message);
}

function deletionNoticeOf({ uid, namespace, name }: HostedCluster): ChangeNotice {
  return { topic: 'cluster', what: 'deleted', uid, namespace, name };
}

@Injectable()
export class ContextsService {
  private readonly removalListeners: RemovalListener[] = [];

  constructor(
    private readonly contexts: ContextStore,
    private readonly inventory: Inventory,
    private readonly cipher: Cipher,
    private readonly changes: ChangeFeed,
    private readonly connections: ContextConnectionPool,
    private readonly audit: AuditStore,
  ) {}

  async list(query: ListQuery): Promise<Page<Context>> {
    return mapPage(await this.contexts.page(query), present);
  }

  /** Every context that a hub namespace may use. */
  async openTo(namespace: string, manager?: EntityManager): Promise<Context[]> {
    const select = {
      name: true,
      server: true,
      labels: true,
      allowedNamespaces: true,
      status: true,
      staleAt: true,
      createdAt: true,
    };
    const records = await this.contexts.all({ select, order: { name: 'ASC' } }, manager);
    return records.filter((record) => allowsNamespace(record, namespace)).map(present);
  }

  async get(name: string): Promise<Context> {
    return present(await this.require(name));
  }

  /** Registers, relabels or rotates. What the request leaves out keeps its value. */
  async put(
    name: string,
    request: ContextRequest,
    { createOnly = false } = {},
  ): Promise<{ context: Context; created: boolean }> {
    const kubeconfig = request.kubeconfig === undefined ? undefined : await parseKubeconfig(request.kubeconfig);
    const probedKubeconfig = kubeconfig && (await this.checkAndProbe(kubeconfig));

    return this.inventory.change([contextLock(name)], async (manager) => {
      const stored = await manager.findOneBy(ContextRecord, { name });
      if (stored && createOnly) {
        const message = `There is a context ${name} already. Choose another name, or edit that one.`;
        throw new Refusal('AlreadyExists', message);
      }
      if (stored) checkEditableByApi(stored);
      else if (!probedKubeconfig) throw refuseKubeconfig('', 'Is required to register a context.');
      const { labelPatch = {}, allowedNamespaces = stored?.allowedNamespaces ?? null } = request;
      const labels = parseWith(labelsSchema, mergePatch(request.labels ?? stored?.labels, labelPatch), ['labels']);
      const credentials = probedKubeconfig && (await this.credentialColumns(manager, name, probedKubeconfig, stored));
      // A released context belongs to the HTTP API once it gets credentials that way.
      const origin = probedKubeconfig ? 'api' : stored?.origin;
      await this.store(manager, name, stored, { labels, allowedNamespaces, origin, ...credentials });
      return { context: present(await this.require(name, manager)), created: !stored };
    });
  }

  /** By context name: the Secret that declares the context. */
  async declaringSecrets(): Promise<Map<string, SecretVersion>> {
    const records = await this.contexts.all({ select: { name: true, secret: true } });
    return new Map(records.flatMap(({ name, secret }) => (secret ? [[name, secret]] : [])));
  }

  /** Creates or updates a context from a Secret, with the checks of `put`. Stores nothing once `signal` has fired. */
  async declare(
    { name, kubeconfig, ...fields }: DeclaredContext,
    secret: SecretVersion,
    signal: AbortSignal,
  ): Promise<void> {
    const probedKubeconfig = await this.checkAndProbe(kubeconfig);
    await this.inventory.change([contextLock(name)], async (manager) => {
      signal.throwIfAborted();
      const stored = await manager.findOneBy(ContextRecord, { name });
      if (stored?.origin === 'api') {
        const message = `Context ${stored.name} was registered through the HTTP API, and is left as it is. Remove that one, or choose another name.`;
        throw new Refusal('AlreadyExists', message);
      }
      const credentials = await this.credentialColumns(manager, name, probedKubeconfig, stored);
      await this.store(manager, name, stored, { ...fields, ...credentials, origin: 'resource', secret });
      await this.auditSecretAction(manager, 'register', name, secret);
    });
  }

  /**
   * Removes a context whose Secret is gone. That is no request to forget clusters, so a context that has any is
   * released to the HTTP API instead. Does nothing if the context has passed to another Secret.
   */
  withdraw(name: string, secret: SecretVersion, signal: AbortSignal): Promise<'removed' | 'released' | undefined> {
    return this.inventory.change([contextLock(name)], async (manager) => {
      signal.throwIfAborted();
      const stored = await manager.findOneBy(ContextRecord, { name });
      if (stored?.secret?.uid !== secret.uid) return undefined;
      if ((await clustersHostedIn(manager, name)).length > 0) {
        await this.store(manager, name, stored, { origin: 'released', secret: null });
        return 'released';
      }
      await manager.delete(ContextRecord, name);
      await this.auditSecretAction(manager, 'delete', name, secret);
      await this.changes.publish(manager, { topic: 'context', name });
      return 'removed';
    });
  }

  /** The listener runs in the transaction, before the context's clusters are forgotten. */
  beforeForcedRemoval(listener: RemovalListener): void {
    this.removalListeners.push(listener);
  }

  /** Uses no network. With `force`, the context's clusters are forgotten and left as they are. */
  remove(name: string, force: boolean): Promise<ContextRemoval> {
    return this.inventory.change([contextLock(name)], async (manager) => {
      checkEditableByApi(await this.require(name, manager));
      const hosted = await clustersHostedIn(manager, name);
      if (hosted.length > 0 && !force) {
        const cause = `Context ${name} is used by ${describeClusters(hosted)}.`;
        const remedy =
          'Evacuate or delete them first. If the context is gone for good, use force (--force) to forget it, and the clusters that still run there.';
        throw new Refusal('ContextInUse', `${cause} ${remedy}`);
      }
      await alsoLock(manager, ...hosted.map(({ namespace }) => namespaceLock(namespace)));
      for (const listener of this.removalListeners) await listener(manager, name);
      const gone = new Set(await forgetClustersIn(manager, name));
      await manager.delete(ContextRecord, name);
      const forgotten = hosted.filter(({ uid }) => gone.has(uid)).map(deletionNoticeOf);
      await this.changes.publish(manager, { topic: 'context', name }, ...forgotten);
      const leftBehind = hosted.map(({ uid, targetNamespace, ...cluster }) =>
        targetNamespace ? { ...cluster, targetNamespace, selector: `${OWNER_LABEL}=${uid}` } : cluster,
      );
      return { name, leftBehind };
    });
  }

  /** Throws a refusal that names `spec.context` unless a cluster of this hub namespace may use the context. */
  async checkUsableFrom(namespace: string, name: string, manager?: EntityManager): Promise<void> {
    if (manager) await alsoLock(manager, contextLock(name, { shared: true }));
    const record = await this.contexts.accessOf(name, manager);
    if (record && allowsNamespace(record, namespace)) return;
    if (record) {
      const message = `Context ${name} is not open to the namespace ${namespace}. Add it to the context's allowedNamespaces.`;
      throw invalid('spec.context', message);
    }
    const names = (await this.openTo(namespace, manager)).map((one) => one.name);
    const remedy = names.length > 0 ? suggest(name, names) : 'Register it with: etcdhub context add';
    throw invalid('spec.context', `There is no context ${quote(name)}. ${remedy}`);
  }

  private async require(name: string, manager?: EntityManager): Promise<ContextRecord> {
    const record = await this.contexts.find({ name }, manager);
    if (!record) throw new Refusal('NotFound', `There is no context ${name}.`);
    return record;
  }

  private async auditSecretAction(
    manager: EntityManager,
    action: string,
    name: string,
    secret: SecretVersion,
  ): Promise<void> {
    const entry = { action, kind: 'Context', name, detail: `Secret ${qualifiedName(secret)}` };
    await this.audit.record(new Caller(Caller.KUBERNETES, []), entry, SUCCEEDED, manager);
  }

  private async checkAndProbe(kubeconfig: Kubeconfig): Promise<ProbedKubeconfig> {
    await this.connections.checkKubeconfigAllowed(kubeconfig);
    return { kubeconfig, probed: await this.connections.probeKubeconfig(kubeconfig, TRIAL_PROBE_TIMEOUT_MS) };
  }

  private async store(
    manager: EntityManager,
    name: string,
    stored: ContextRecord | null,
    columns: Partial<ContextRecord>,
  ): Promise<void> {
    if (stored) await manager.update(ContextRecord, name, columns);
    else await manager.insert(ContextRecord, { ...columns, name, createdAt: new Date() });
    await this.changes.publish(manager, { topic: 'context', name });
  }

  private async credentialColumns(
    manager: EntityManager,
    name: string,
    { kubeconfig, probed: { identity, ...found } }: ProbedKubeconfig,
    stored: ContextRecord | null,
  ): Promise<Partial<ContextRecord>> {
    const hosted = await clustersHostedIn(manager, name);
    const expected = hosted.length > 0 ? stored?.identity : undefined;
    if (expected && identity && expected !== identity) {
      const cause = `The kubeconfig leads to a different Kubernetes cluster, and ${name} is used by ${describeClusters(hosted)}.`;
      throw new Refusal('ContextRepointed', `${cause} Check the file, or register it under a new name.`);
    }
    const place = kubeconfigSealLabel(name);
    const unchanged = stored && sameJson(this.cipher.open(place, stored.sealedKubeconfig), kubeconfig);
    return {
      server: kubeconfig.cluster.server,
      sealedKubeconfig: this.cipher.seal(place, kubeconfig),
      kubeconfigVersion: unchanged ? stored.kubeconfigVersion : await nextResourceVersion(manager),
      identity: expected ?? identity ?? null,
      status: { ...found, failingWatches: [], observedAt: new Date().toISOString() },
      staleAt: this.connections.staleAt(),
    };
  }
}
