import type { Duplex } from 'node:stream';
import { messageOf } from '../../lib/errors.js';
import { listOf } from '../../lib/words.js';
import type { KubeClient } from '../kube/client.js';
import { POD, type Pod } from '../kube/objects.js';
import { describePodState, hasRequests, isPodDown, isPodRunning, namesOfPod } from '../kube/pods.js';
import { openTunnel } from '../kube/port-forward.js';
import type { DialTarget, MetricsPort } from './dial-target.js';
import { ConnectionError } from './errors.js';
import type { KnownMember, Route } from './route.js';

export interface PodRouteOptions {
  namespace: string;
  selector: string;
  port: number;
  tls: boolean;
  /** The name to verify. Default: the pod's own names in Kubernetes. */
  serverName?: string;
  trustAdvertisedName?: boolean;
  metrics?: MetricsPort;
}

/** A pod list this fresh is kept even when a member is silent: it was made for the survey in progress. */
const FRESH_MS = 200;

/** Reaches the pods that a selector matches, through the API server's port-forward. */
export class PodRoute implements Route {
  private pods: Pod[] = [];
  private cachedTargets: DialTarget[] = [];
  private listedAt = 0;
  private isCacheValid = false;

  constructor(
    private readonly client: KubeClient,
    private readonly options: PodRouteOptions,
  ) {}

  async targets(_members: KnownMember[], timeoutMs: number): Promise<DialTarget[]> {
    if (!this.isCacheValid) {
      const { namespace, selector: labelSelector } = this.options;
      const list = await this.client.list(POD, { namespace, labelSelector, timeoutMs }).catch((error: unknown) => {
        throw new ConnectionError('address', `cannot list the pods: ${messageOf(error)}`);
      });
      this.pods = list.items;
      this.cachedTargets = this.pods.map((pod) => this.targetFor(pod));
      this.listedAt = Date.now();
      this.isCacheValid = true;
    }
    return this.cachedTargets;
  }

  invalidate(): void {
    if (Date.now() - this.listedAt > FRESH_MS) this.isCacheValid = false;
  }

  seenDown(everAnswered: boolean): string | undefined {
    if (this.pods.length === 0) return everAnswered ? 'No member answers, and the pods are gone' : undefined;
    if (!this.pods.every(isPodDown)) return undefined;
    const states = this.pods.map(
      (pod) => `${pod.metadata.name} is ${isPodRunning(pod) ? 'not ready' : describePodState(pod)}`,
    );
    return `No member answers, and every pod is down: ${listOf(states, 3)}`;
  }

  private targetFor(pod: Pod): DialTarget {
    const { namespace, port, tls, serverName, trustAdvertisedName, metrics } = this.options;
    const { name, uid = '' } = pod.metadata;
    const running = isPodRunning(pod);
    const names = namesOfPod(pod);
    const open = async (to: number, signal: AbortSignal): Promise<Duplex> => {
      if (!running) throw new ConnectionError('TCP', `the pod is ${describePodState(pod)}`);
      return this.client.limitTunnels(() => openTunnel(this.client, pod.metadata, to, signal));
    };
    return {
      label: `pod ${name}`,
      key: `${uid} ${running || describePodState(pod)}`,
      tls,
      serverNames: serverName ? [serverName] : names,
      trustAdvertisedName: trustAdvertisedName && !serverName,
      aliases: [name, ...names],
      pod: { namespace, name, uid },
      terminating: Boolean(pod.metadata.deletionTimestamp),
      node: pod.spec?.nodeName,
      hasRequests: hasRequests(pod),
      open: (signal) => open(port, signal),
      metrics: metrics && { tls: metrics.tls, open: (signal) => open(metrics.port, signal) },
    };
  }
}
