import { Inject, Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { SchedulerRegistry } from '@nestjs/schedule';
import { EventEmitter } from 'node:events';
import { In } from 'typeorm';
import type { Labels } from '../../api/metadata.js';
import { KubeClient } from '../../clients/kube/client.js';
import { checkKubeconfig } from '../../clients/kube/kubeconfig-guard.js';
import { refuseKubeconfig, type Kubeconfig } from '../../clients/kube/kubeconfig.js';
import type { KubeObject } from '../../clients/kube/objects.js';
import { AddressPolicy } from '../../lib/address-policy.js';
import { messageOf, Refusal } from '../../lib/errors.js';
import { sameJson } from '../../lib/json.js';
import { Mutex } from '../../lib/mutex.js';
import { storableText } from '../../lib/words.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { ChangeFeed } from '../../platform/database/change-feed.js';
import { Cipher } from '../../platform/database/cipher.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import { SoftSemaphore } from '../../platform/runtime/soft-semaphore.js';
import { ContextUnreachable } from '../contract/hook-result.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import { allowsNamespace, ContextRecord, kubeconfigSealLabel } from '../inventory/contexts/context.entity.js';
import { ContextStore } from '../inventory/contexts/context.store.js';
import { ContextConnection } from './context-connection.js';
import { probeContext, type ProbeResult } from './context-probe.js';

interface ConnectionEvents {
  /** A context was connected afresh, became reachable or unreachable, or gained or lost an operator. */
  changed: [name: string];
  objectChanged: [context: string, object: KubeObject];
}

const PROBE_TIMEOUT_MS = 5000;
const LONGEST_PROBE_INTERVAL_MS = 10_000;
const WIDEST_PROBE_SPACING_MS = 100;
const ANOTHER_CLUSTER =
  'The kubeconfig now leads to a different Kubernetes cluster than the one that was registered. ' +
  'Correct it, or remove the context and add it again';

/** Keeps one connection per registered context, and probes each. */
@Injectable()
export class ContextConnectionPool
  extends EventEmitter<ConnectionEvents>
  implements OnModuleInit, OnApplicationShutdown
{
  private readonly connections = new Map<string, ContextConnection>();
  private readonly refusals = new Map<string, { kubeconfigVersion: string; message: string }>();
  private rows = new Map<string, Pick<ContextRecord, 'kubeconfigVersion' | 'allowedNamespaces' | 'labels'>>();
  private readonly probeIntervalMs: number;
  private readonly mutex = new Mutex();
  /** A refresh that is queued but has not begun, so new callers can share it. */
  private nextRefresh?: Promise<void>;
  private retriesRefused = false;
  /** Limits concurrent probes, so that at start-up many contexts do not make one another miss their deadlines. */
  private readonly probes = new SoftSemaphore(8, 200);
  private stopped = false;

  constructor(
    private readonly contexts: ContextStore,
    private readonly cipher: Cipher,
    private readonly changes: ChangeFeed,
    private readonly providers: ProviderRegistry,
    private readonly scheduler: SchedulerRegistry,
    private readonly ownership: Ownership,
    private readonly addresses: AddressPolicy,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    super();
    this.probeIntervalMs = Math.min(Math.max(settings.pollInterval, 1000), LONGEST_PROBE_INTERVAL_MS);
  }

  async onModuleInit(): Promise<void> {
    this.changes.subscribe(async ({ topic }) => {
      if (topic === 'context' || topic === 'missed') await this.refresh();
    });
    await this.refresh();
    const probeAll = async (): Promise<void> => {
      // A file that a refused kubeconfig names may have appeared, and the context's status must not go stale.
      this.retriesRefused = true;
      await this.refresh();
      // The probes are staggered: many at once would delay everything else for a moment.
      const spacingMs = Math.min((0.9 * this.probeIntervalMs) / this.connections.size, WIDEST_PROBE_SPACING_MS);
      for (const [index, connection] of [...this.connections.values()].entries())
        setTimeout(() => void this.probe(connection), index * spacingMs).unref();
    };
    const tick = (): void =>
      void probeAll().catch((err: unknown) => this.log.debug({ err }, 'Cannot read the contexts'));
    this.scheduler.addInterval('probe contexts', setInterval(tick, this.probeIntervalMs));
  }

  onApplicationShutdown(): void {
    this.stopped = true;
    for (const { client } of this.connections.values()) client.close();
  }

  /** Rejects with `ContextUnreachable` if the context cannot be used now. Waits only for a new connection's first probe. */
  async get(name: string | null): Promise<ContextConnection> {
    if (!name) throw new ContextUnreachable('The cluster has no context');
    if (!this.connections.has(name) && !this.refusals.has(name)) await this.refresh();
    const connection = this.connections.get(name);
    if (connection && !connection.probed) await connection.probing;
    if (connection?.probed?.reachable) return connection;
    const cause = connection
      ? (connection.probed?.message ?? 'it has not been probed')
      : (this.refusals.get(name)?.message ?? 'it is not registered');
    throw new ContextUnreachable(`Context ${name} cannot be used: ${cause}`);
  }

  /** Like `get`, for a request: rejects with a refusal. */
  require(name: string | null): Promise<ContextConnection> {
    return this.get(name).catch((error: unknown) => {
      throw error instanceof ContextUnreachable ? new Refusal('ContextUnreachable', error.message) : error;
    });
  }

  /** As last read. `get` reads again before it rejects a name that it does not know. */
  isRegistered(name: string): boolean {
    return this.rows.has(name);
  }

  /** Whether the context's allowedNamespaces, as last read, shut this hub namespace out. */
  excludes(name: string, namespace: string): boolean {
    const row = this.rows.get(name);
    return row !== undefined && !allowsNamespace(row, namespace);
  }

  /** The context's labels, as last read. */
  labelsOf(name: string | null): Labels {
    return this.rows.get(name ?? '')?.labels ?? {};
  }

  /** Throws a refusal unless the hub's settings allow the kubeconfig. */
  async checkKubeconfigAllowed(kubeconfig: Kubeconfig): Promise<void> {
    await checkKubeconfig(kubeconfig, {
      allowedCommands: this.settings.kubeconfigAllowCommands,
      allowedFolders: this.settings.kubeconfigAllowDirs,
      allowInsecure: this.settings.kubeconfigAllowInsecure,
    });
    for (const field of ['server', 'proxy-url'] as const) {
      const host = URL.parse(kubeconfig.cluster[field] ?? '')?.hostname;
      const objection = host && this.addresses.denialReason(host);
      if (objection) throw refuseKubeconfig(`cluster.${field}`, `${objection}.`);
    }
  }

  /** Probes with a kubeconfig that is not stored yet. */
  async probeKubeconfig(kubeconfig: Kubeconfig, timeoutMs: number): Promise<ProbeResult> {
    const client = new KubeClient(kubeconfig, 1, this.addresses);
    return probeContext(client, this.providers.all(), timeoutMs).finally(() => client.close());
  }

  /** The time at which a status that is observed now becomes stale. */
  staleAt(): Date {
    return new Date(Date.now() + 3 * this.probeIntervalMs + PROBE_TIMEOUT_MS);
  }

  /** Makes the connections match the table. */
  private refresh(): Promise<void> {
    return (this.nextRefresh ??= this.mutex.run(async () => {
      const { retriesRefused } = this;
      [this.nextRefresh, this.retriesRefused] = [undefined, false];
      const select = { name: true, kubeconfigVersion: true, allowedNamespaces: true, labels: true };
      const rows = await this.contexts.all({ select });
      this.rows = new Map(rows.map((row) => [row.name, row]));

      for (const [name, connection] of this.connections) {
        if (this.rows.get(name)?.kubeconfigVersion === connection.kubeconfigVersion) continue;
        connection.client.close();
        this.connections.delete(name);
      }
      for (const [name, { kubeconfigVersion }] of this.refusals)
        if (this.rows.get(name)?.kubeconfigVersion !== kubeconfigVersion) this.refusals.delete(name);
      const missing = rows
        .map(({ name }) => name)
        .filter((name) => !this.connections.has(name) && (retriesRefused || !this.refusals.has(name)));
      if (missing.length === 0) return;
      for (const record of await this.contexts.all({ where: { name: In(missing) } }))
        if (!this.stopped) await this.connect(record);
    }));
  }

  private async connect(record: ContextRecord): Promise<void> {
    const { name } = record;
    let kubeconfig: Kubeconfig;
    try {
      kubeconfig = this.cipher.open(kubeconfigSealLabel(name), record.sealedKubeconfig);
      // The settings may have been tightened since the kubeconfig was stored.
      await this.checkKubeconfigAllowed(kubeconfig);
    } catch (error) {
      this.refusals.set(name, { kubeconfigVersion: record.kubeconfigVersion, message: messageOf(error) });
      return this.record(record, { reachable: false, message: messageOf(error), operators: [] }, []);
    }
    this.refusals.delete(name);
    const client = new KubeClient(kubeconfig, this.settings.contextConcurrency, this.addresses);
    const onChange = (object: KubeObject): void => void this.emit('objectChanged', name, object);
    const connection = new ContextConnection(name, record.kubeconfigVersion, client, onChange);
    this.connections.set(name, connection);
    void this.probe(connection);
  }

  private probe(connection: ContextConnection): Promise<void> {
    connection.probing ??= this.probeAndRecord(connection)
      .catch((err: unknown) => this.log.debug({ err, context: connection.name }, "Cannot store a context's status"))
      .finally(() => (connection.probing = undefined));
    return connection.probing;
  }

  private async probeAndRecord(connection: ContextConnection): Promise<void> {
    const { name, client, kubeconfigVersion, probed: previous } = connection;
    if (client.closed.aborted) return;
    let result = await this.probes.run(() => probeContext(client, this.providers.all(), PROBE_TIMEOUT_MS));
    const record = await this.contexts.find({ name, kubeconfigVersion });
    if (!record || client.closed.aborted) return;
    if (record.identity && result.identity && record.identity !== result.identity) {
      result = { reachable: false, message: ANOTHER_CLUSTER, operators: [] };
    }
    connection.probed = result;
    const operatorsChanged = result.reachable && connection.noteOperators(result.operators);
    const reachabilityChanged = result.reachable !== previous?.reachable;
    if (reachabilityChanged && result.reachable) this.log.info({ context: name }, 'The context is reachable');
    else if (reachabilityChanged) this.log.warn({ context: name }, `The context is not reachable: ${result.message}`);
    if (reachabilityChanged || operatorsChanged) this.emit('changed', name);
    await this.record(record, result, connection.failingWatches().map(storableText));
  }

  private async record(
    record: ContextRecord,
    { identity, ...found }: ProbeResult,
    failingWatches: string[],
  ): Promise<void> {
    // An unreachable context keeps its last known version and operators.
    const { kubernetesVersion, operators } = found.reachable ? found : record.status;
    const observedAt = new Date().toISOString();
    const unreachableSince = found.reachable ? undefined : (record.status.unreachableSince ?? observedAt);
    const isBack = found.reachable && record.status.unreachableSince !== undefined;
    const reachableSince = isBack ? observedAt : record.status.reachableSince;
    const since = { unreachableSince, reachableSince };
    const status = { ...found, ...since, kubernetesVersion, operators, failingWatches, observedAt };
    const changes = { status, staleAt: this.staleAt(), identity: record.identity ?? identity ?? null };
    const hasChanged = !sameJson([found.reachable, operators], [record.status.reachable, record.status.operators]);
    const wasStale = record.staleAt !== null && record.staleAt < new Date();
    // Every hub probes its own connection, but only the context's owner stores the result.
    await this.ownership.run(`context ${record.name}`, () =>
      this.contexts.saveStatus(record, changes, { announce: hasChanged || wasStale }),
    );
  }
}
