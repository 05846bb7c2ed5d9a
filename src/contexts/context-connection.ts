import type { KubeClient } from '../kube/client.js';
import { Informer } from '../kube/informer.js';
import { resourceName, type Kind, type KubeObject } from '../kube/objects.js';
import { MANAGED_BY_LABEL } from '../kube/owned-objects.js';
import type { HookResult } from '../providers/hook-result.js';
import type { ProbeResult } from './context-probe.js';

/** Everything that the hub holds open to one context. It is replaced whole when the credentials change. */
export class ContextConnection {
  /** The latest probe. Nothing until the first has ended. */
  probed?: ProbeResult;
  probing?: Promise<void>;
  readonly mutations = new Map<string, string>();
  private operators: string[] = [];
  /** By provider: an `init` that is done here, or is running. */
  private readonly initialised = new Map<string, Promise<HookResult>>();
  private readonly informers = new Map<Kind, Informer>();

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

  /** A provider whose operator came or went is initialised again. Returns whether there was one. */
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
      this.informers.set(kind, new Informer(this.client, kind, options));
    }
  }

  informerFor<T extends KubeObject>(kind: Kind<T>): Informer<T> | undefined {
    return this.informers.get(kind) as Informer<T> | undefined;
  }

  failingWatches(): string[] {
    return [...this.informers.values()].flatMap(({ kind, failure }) =>
      failure ? `${resourceName(kind)}: ${failure}` : [],
    );
  }
}
