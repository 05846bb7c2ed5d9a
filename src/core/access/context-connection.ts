import type { ObjectName } from '../../api/metadata.js';
import type { KubeClient } from '../../clients/kube/client.js';
import { Informer, keyOf } from '../../clients/kube/informer.js';
import { resourceName, type Kind, type KubeObject } from '../../clients/kube/objects.js';
import { MANAGED_BY_LABEL } from '../../clients/kube/owned-objects.js';
import { Deadline } from '../../lib/time.js';
import type { HookResult } from '../contract/hook-result.js';
import type { ObjectFeed } from '../contract/provider.js';
import type { ProbeResult } from './context-probe.js';

const WATCH_START_MS = 3000;

/** Everything that the hub holds open to one context. A change of credentials replaces the whole connection. */
export class ContextConnection {
  /** The latest probe's result. `undefined` until the first probe has ended. */
  probed?: ProbeResult;
  probing?: Promise<void>;
  readonly mutations = new Map<string, string>();
  private operators: string[] = [];
  /** By provider: its `init` in this context, if that is done or running. */
  private readonly initialised = new Map<string, Promise<HookResult>>();
  private readonly informers = new Map<Kind, Informer>();
  private readonly feeds = new Map<ObjectFeed, Informer>();
  private watchesStarting = Promise.resolve();

  constructor(
    readonly name: string,
    readonly kubeconfigVersion: string,
    readonly client: KubeClient,
    private readonly onObjectChange: (object: KubeObject) => void,
  ) {}

  /** Runs a provider's `init` until it is done. Clusters that arrive meanwhile share the run. */
  async initialise(provider: string, init: () => Promise<HookResult>): Promise<HookResult> {
    const running = this.initialised.get(provider) ?? init();
    this.initialised.set(provider, running);
    let result: HookResult | undefined;
    try {
      return (result = await running);
    } finally {
      if (result?.outcome !== 'done' && this.initialised.get(provider) === running) this.initialised.delete(provider);
    }
  }

  /** A provider whose operator came or went is initialised again. Returns whether any operator did. */
  noteOperators(operators: string[]): boolean {
    const changed = [...operators, ...this.operators].filter(
      (one) => operators.includes(one) !== this.operators.includes(one),
    );
    for (const provider of changed) this.initialised.delete(provider);
    this.operators = operators;
    return changed.length > 0;
  }

  /** Watches the hub's own objects of these kinds from now on. */
  watch(kinds: Kind[]): void {
    for (const kind of kinds.filter((one) => !this.informers.has(one))) {
      const options = { labelSelector: `${MANAGED_BY_LABEL}=etcdhub`, onChange: this.onObjectChange };
      const informer = new Informer(this.client, kind, options);
      this.informers.set(kind, informer);
      const started = new Deadline(WATCH_START_MS).limit(informer.started).catch(() => undefined);
      this.watchesStarting = this.watchesStarting.then(() => started);
    }
  }

  /** Waits a moment for watches that are starting. Until a watch is up, each read of an object is an API call. */
  untilWatching(): Promise<void> {
    return this.watchesStarting;
  }

  informerFor<T extends KubeObject>(kind: Kind<T>): Informer<T> | undefined {
    return this.informers.get(kind) as Informer<T> | undefined;
  }

  /** One cluster's objects in a feed. Starts the feed's watch, and lists the namespace until that watch is up. */
  async follow<T extends KubeObject>(feed: ObjectFeed<T>, cluster: ObjectName, signal: AbortSignal): Promise<T[]> {
    const { kind, fieldSelector, labelSelector } = feed;
    const selectors = { fieldSelector, labelSelector };
    const groupOf = (object: T): string =>
      keyOf({ namespace: object.metadata.namespace, name: feed.clusterOf(object) });
    if (!this.feeds.has(feed)) this.feeds.set(feed, new Informer(this.client, kind, { ...selectors, groupOf }));
    const watched = this.feeds.get(feed)?.group(keyOf(cluster)) as T[] | undefined;
    const filter = (object: T): boolean => groupOf(object) === keyOf(cluster);
    return (
      watched ?? (await this.client.list(kind, { namespace: cluster.namespace, ...selectors, filter, signal })).items
    );
  }

  failingWatches(): string[] {
    return [...this.informers.values(), ...this.feeds.values()].flatMap(({ kind, failure }) =>
      failure ? `${resourceName(kind)}: ${failure}` : [],
    );
  }
}
