import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { MemberStatus } from '../../api/cluster-status.js';
import { shareIn } from '../../api/spread.js';
import { ClusterClient } from '../../clients/etcd/cluster-client.js';
import { JoinedRoute } from '../../clients/etcd/joined-route.js';
import type { ConnectionGate, MemberClient } from '../../clients/etcd/member-client.js';
import { PodRoute } from '../../clients/etcd/pod-route.js';
import { DirectRoute, type Route } from '../../clients/etcd/route.js';
import { unknownObservation, type Observation } from '../../clients/etcd/survey.js';
import type { KubeClient } from '../../clients/kube/client.js';
import { AddressPolicy } from '../../lib/address-policy.js';
import { fingerprint } from '../../lib/json.js';
import { Mutex } from '../../lib/mutex.js';
import { withDeadline } from '../../lib/time.js';
import { deadlineBaseMsOf, SETTINGS, type Settings } from '../../platform/config/settings.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import type { Placement } from '../contract/placement.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { EtcdAccess } from '../contract/provider.js';
import { nextDueTime } from '../health/poll-schedule.js';
import { ClusterRecord, placementsOfEtcd } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { isSeparate } from '../inventory/clusters/placement.js';
import { ContextConnectionPool } from './context-connection-pool.js';
import { EtcdClaimStore } from './etcd-claim.store.js';
import { EtcdGate, type Claimant, type EtcdVisit } from './etcd-gate.js';
import { withLogin } from './login.js';
import { ProviderScopeFactory, type UnstoredSecrets } from './provider-scope-factory.js';

interface Session {
  /** Observations by the poller, hooks and operations run one at a time. */
  observing: Mutex;
  members: MemberStatus[];
  clusterId?: string;
  client?: ClusterClient;
  usedAt?: number;
  last?: { observation: Observation; generation: number; at: number };
  /** What the client was built from. */
  accessFingerprint?: string;
  kubes: KubeClient[];
  /** The provider is asked for the access again when the generation or the placement moves, or this time passes. */
  generation?: number;
  placement?: string;
  recheckAt: number;
  /** The session only serves a gate, to compare this etcd with the etcd behind a new connection. */
  isRival?: boolean;
  /** The session is with the separate etcd of this placement, and not with the home's. */
  separate?: Placement;
  unstored?: Unstored;
}

/** What a dry run would have stored beside a cluster. */
export interface Unstored {
  secrets: UnstoredSecrets;
  /** An admin's leave to share another namespace's etcd. */
  isGranted: boolean;
}

/** How the members in one place are reached. */
interface MemberAccess {
  placementId: string;
  access: EtcdAccess;
  route: Route;
  kube?: KubeClient;
}

type Probe<Seen> = (client: ClusterClient) => Promise<Seen>;

interface SessionEvents {
  /** A member's connection has ended, and not by the hub's doing. */
  dropped: [clusterUid: string];
}

/** With the poll's own delays, a frozen member is noticed within the interval and three seconds. */
const LONGEST_STEP_MS = 2500;
const RECHECK_ACCESS_MS = 300_000;
const ACCESS_TIMEOUT_MS = 5000;
const IDLE_MS = 120_000;

function newSession({ reading }: ClusterRecord, placement?: Placement): Session {
  const separate = placement && isSeparate(placement) ? placement : undefined;
  const { members = [], clusterId } = (separate ? undefined : reading?.detail) ?? {};
  return { observing: new Mutex(), members, clusterId, kubes: [], recheckAt: 0, separate };
}

function placementKey({ provider, context, targetNamespace, other, placements }: ClusterRecord): string {
  return [provider, context, targetNamespace, other?.role, other?.lost, placements.length].join(' ');
}

function unconfirmed(members: MemberStatus[]): MemberStatus[] {
  return members.map(({ id, name, peerURLs, clientURLs, role }) => ({
    id,
    name,
    peerURLs,
    clientURLs,
    role: role === 'Learner' ? role : 'Unknown',
    healthy: false,
    alarms: [],
    error: 'could not be asked',
  }));
}

/** The only path from a cluster's record to its members. Keeps each cluster's connections between observations. */
@Injectable()
export class EtcdSessionPool extends EventEmitter<SessionEvents> implements OnApplicationShutdown {
  /** The deadline for each step of an observation. Shorter than the interval, so a hung member delays no later poll. */
  readonly stepTimeoutMs: number;
  private readonly recentMs: number;
  private readonly sessions = new Map<string, Session>();

  constructor(
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopeFactory,
    private readonly connections: ContextConnectionPool,
    private readonly addresses: AddressPolicy,
    private readonly ownership: Ownership,
    private readonly claims: EtcdClaimStore,
    private readonly clusters: ClusterStore,
    @Inject(SETTINGS) settings: Settings,
  ) {
    super();
    this.stepTimeoutMs = Math.min(deadlineBaseMsOf(settings) * 0.8, LONGEST_STEP_MS);
    this.recentMs = Math.min(2 * settings.pollInterval, IDLE_MS / 2);
  }

  onApplicationShutdown(): void {
    for (const uid of this.sessions.keys()) this.close(uid);
  }

  /** Observes the members now. Never rejects: a failure gives the health Unknown. */
  observe(record: ClusterRecord): Promise<Observation> {
    return this.observeSerially(record, (client) => client.observe(this.stepTimeoutMs));
  }

  /** Like `observe`, but resolves to `undefined` if a connection breaks meanwhile. */
  observeUnlessDisconnected(record: ClusterRecord): Promise<Observation | undefined> {
    return this.observeSerially(record, (client) => client.observeUnlessDisconnected(this.stepTimeoutMs));
  }

  /** Observes the etcd at `placement`, on connections that last only as long as `work`. */
  visit<T>(record: ClusterRecord, work: (visit: EtcdVisit) => Promise<T> | T, placement?: Placement): Promise<T> {
    return this.visitIn(newSession(record, placement), record, work);
  }

  observeAt(record: ClusterRecord, placement: Placement): Promise<Observation> {
    return this.visit(record, ({ observation }) => observation, placement);
  }

  /** Observes the etcd that a record would lead to if it were stored. Under another UID, the gate stores no claim. */
  rehearse(record: ClusterRecord, unstored: Unstored): Promise<Observation> {
    const standIn = Object.assign(new ClusterRecord(), record, {
      uid: randomUUID(),
      setUid: record.uid,
      reading: null,
    });
    return this.visitIn({ ...newSession(standIn), unstored }, standIn, ({ observation }) => observation);
  }

  /** Every connection that is made for a tenant must pass a gate. */
  gateFor(claimant: Claimant): ConnectionGate {
    return new EtcdGate(claimant, {
      claims: this.claims,
      clusters: this.clusters,
      visit: (rival, placement, work) => this.visitIn({ ...newSession(rival, placement), isRival: true }, rival, work),
    });
  }

  hasObserved(clusterUid: string): boolean {
    return this.sessions.get(clusterUid)?.last !== undefined;
  }

  /** The connection on which a member answered in the last observation. */
  memberClient(clusterUid: string, memberId: string): MemberClient | undefined {
    return this.sessions.get(clusterUid)?.client?.memberClient(memberId);
  }

  /** Returns this hub's last observation if it is recent, and otherwise makes a new one. */
  recentObservation(record: ClusterRecord): Promise<Observation> {
    const last = this.sessions.get(record.uid)?.last;
    const isUsable = last && last.generation === record.generation && Date.now() - last.at < this.recentMs;
    return isUsable ? Promise.resolve(last.observation) : this.observe(record);
  }

  /** Makes the next observation ask the provider again how to reach the cluster. */
  recheck(clusterUid: string): void {
    const session = this.sessions.get(clusterUid);
    if (session) session.recheckAt = 0;
  }

  /** Another hub's cluster keeps its connections for a while, since this hub may be using them for a request. */
  @Interval('close idle sessions', IDLE_MS / 12)
  closeIdle(): void {
    for (const [uid, { usedAt = 0 }] of this.sessions)
      if (Date.now() - usedAt > IDLE_MS && !this.ownership.leaseSignal(uid)) this.close(uid);
  }

  close(clusterUid: string): void {
    const session = this.sessions.get(clusterUid);
    this.sessions.delete(clusterUid);
    session?.client?.close();
    void session?.observing.drained().then(() => session.client?.close());
  }

  private async visitIn<T>(
    session: Session,
    record: ClusterRecord,
    work: (visit: EtcdVisit) => Promise<T> | T,
  ): Promise<T> {
    try {
      const observation = await this.observeIn(record, session, (client) => client.observe(this.stepTimeoutMs));
      return await work({ observation, clientOf: (memberId) => session.client?.memberClient(memberId) });
    } finally {
      session.client?.close();
    }
  }

  private observeSerially<Seen extends Observation | undefined>(
    record: ClusterRecord,
    probe: Probe<Seen>,
  ): Promise<Seen | Observation> {
    const session = this.sessions.get(record.uid) ?? newSession(record);
    this.sessions.set(record.uid, Object.assign(session, { usedAt: Date.now() }));
    return session.observing.run(() => this.observeIn(record, session, probe));
  }

  private async observeIn<Seen extends Observation | undefined>(
    record: ClusterRecord,
    session: Session,
    probe: Probe<Seen>,
  ): Promise<Seen | Observation> {
    let observation: Seen | Observation;
    try {
      const client = await this.clientFor(record, session);
      observation = client
        ? await probe(client)
        : { health: 'Unknown', reason: 'NotCreated', message: 'There is no cluster to poll yet', members: [] };
    } catch (error) {
      observation = unknownObservation(error as Error, unconfirmed(session.members));
    }
    if (!observation) return observation;
    if (observation.health !== 'Healthy') session.recheckAt = 0;
    session.members = observation.members;
    session.clusterId = observation.clusterId ?? session.clusterId;
    session.last = { observation, generation: record.generation, at: Date.now() };
    return observation;
  }

  private async clientFor(record: ClusterRecord, session: Session): Promise<ClusterClient | undefined> {
    const { context, connection } = (session.separate ?? record).spec;
    if (context && this.connections.excludes(context, record.namespace)) {
      throw new Error(`Context ${context} is not open to the namespace ${record.namespace}`);
    }
    const { generation } = record;
    const placement = placementKey(record);
    const current = session.generation === generation && session.placement === placement;
    if (current && Date.now() < session.recheckAt && !session.kubes.some(({ closed }) => closed.aborted))
      return session.client;

    const placements = placementsOfEtcd(record, session.separate);
    const usable = placements.filter(({ lost, role, spec }) =>
      role === 'Spread'
        ? !this.connections.excludes(spec.context ?? '', record.namespace)
        : !(lost && role === 'Bridged'),
    );
    const accesses = await this.accessesTo(record, usable, session.unstored?.secrets);
    const kubes = accesses.flatMap(({ kube }) => kube ?? []);
    // A context that has been taken out of `spread` is given up, so the others show whether the cluster is down.
    const expected =
      record.spreadPlacements.length > 0 ? placements.filter(({ spec }) => shareIn(record.spec, spec.context)) : usable;
    const isPartial = expected.some(({ id }) => !accesses.some(({ placementId }) => placementId === id));
    const accessFingerprint = fingerprint([accesses.map(({ access }) => access), usable.length, isPartial]);
    if (accessFingerprint !== session.accessFingerprint || kubes.some((kube, index) => kube !== session.kubes[index])) {
      session.client?.close();
      // After an edit the old members may belong to another cluster, and must not be dialled as this cluster's.
      const edited = connection && (session.generation ?? record.reading?.detail.generation) !== generation;
      const [first] = accesses;
      const routes = accesses.map(({ route }) => route);
      const joined = placements.length > 1 && new JoinedRoute(routes, isPartial);
      if (edited) Object.assign(session, { members: [], clusterId: undefined });
      else if (session.placement && session.placement !== placement) session.clusterId = undefined;
      const { members, clusterId } = session;
      const { uid, namespace, setUid: parentUid } = record;
      const gate =
        session.isRival || session.unstored?.isGranted
          ? undefined
          : this.gateFor({ uid, namespace, parentUid, spec: { context, connection } });
      const onDropped = session.isRival ? undefined : this.dropReporter(uid);
      const options = { members, clusterId, gate, isPolled: this.sessions.get(uid) === session, onDropped };
      session.client = first && new ClusterClient(joined || first.route, first.access.credentials, options);
    }
    const recheckAt = nextDueTime(record.uid, RECHECK_ACCESS_MS, Date.now());
    Object.assign(session, { accessFingerprint, kubes, generation, placement, recheckAt });
    return session.client;
  }

  /** A separate method, so that the callback which the connections hold captures only the UID. */
  private dropReporter(clusterUid: string): () => void {
    return () => void this.emit('dropped', clusterUid);
  }

  /** While members are in several contexts, reaching one is enough. */
  private async accessesTo(
    record: ClusterRecord,
    placements: Placement[],
    secrets?: UnstoredSecrets,
  ): Promise<MemberAccess[]> {
    // Sorted, so that a swap of the placements keeps the order, and with it the connections.
    const sorted = placements.toSorted((a, b) => a.id.localeCompare(b.id));
    const results = await Promise.allSettled(sorted.map((placement) => this.accessTo(record, placement, secrets)));
    const failures = results.filter((result) => result.status === 'rejected');
    if (failures.length === results.length) throw failures[0]?.reason;
    return results.flatMap((result) => (result.status === 'fulfilled' && result.value) || []);
  }

  private async accessTo(
    record: ClusterRecord,
    placement: Placement,
    secrets?: UnstoredSecrets,
  ): Promise<MemberAccess | undefined> {
    const provider = this.providers.get(placement.spec.provider);
    const scopes = await this.scopes.open(record, { context: 'optional', placement, secrets });
    return withDeadline(ACCESS_TIMEOUT_MS, undefined, async (signal) => {
      const scope = scopes.at(signal);
      const given = await provider.access?.(scope);
      if (!given) return undefined;
      const access = { ...given, credentials: await withLogin(scope, given.credentials) };
      const placementId = placement.id;
      if ('direct' in access) return { placementId, access, route: new DirectRoute(access.direct, this.addresses) };
      return { placementId, access, route: new PodRoute(scope.kube, access.pods), kube: scope.kube };
    });
  }
}
