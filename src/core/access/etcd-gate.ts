import type { IMember } from 'etcd3';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { ClusterSpec } from '../../api/cluster.js';
import { EtcdTaken } from '../../clients/etcd/errors.js';
import {
  CONNECT_TIMEOUT_MS,
  type ConnectionGate,
  type MemberClient,
  type NewConnection,
} from '../../clients/etcd/member-client.js';
import { toHexId } from '../../clients/etcd/protocol.js';
import { isSameEtcd } from '../../clients/etcd/same-etcd.js';
import type { Observation } from '../../clients/etcd/survey.js';
import { sameJson } from '../../lib/json.js';
import type { Placement } from '../contract/placement.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { isSeparate } from '../inventory/clusters/placement.js';
import { MANAGED, type EtcdClaim, type EtcdClaimStore } from './etcd-claim.store.js';

/** A cluster, or a backup of a bare address. */
export interface Claimant {
  uid: string;
  namespace: string;
  /** The set or the schedule that the claimant comes from. */
  parentUid: string | null;
  spec: Partial<Pick<ClusterSpec, 'context' | 'connection'>> & { source?: { clusterURL: string } };
}

/** An observation, and the connections on which the members answered. */
export interface EtcdVisit {
  observation: Observation;
  clientOf: (memberId: string) => MemberClient | undefined;
}

export interface GateParts {
  claims: EtcdClaimStore;
  clusters: ClusterStore;
  /** Observes a rival, without passing a gate. */
  visit(rival: ClusterRecord, placement: Placement, work: (visit: EtcdVisit) => Promise<Verdict>): Promise<Verdict>;
}

type Verdict = 'same' | 'different' | 'unknown';

const RIVALS_AT_ONCE = 4;
/** Each comparison connects to the rival, and may add to an etcd's log. */
const VERDICT_KEPT_MS = { same: 300_000, unknown: 5000 };
const MAX_VERDICTS = 1000;

function placeOf({ context, connection, source }: Claimant['spec'], address: string | undefined): string {
  if (!connection && !source) return MANAGED;
  const { namespace, selector, port } = connection?.pods ?? {};
  return selector ? JSON.stringify([context, namespace, selector, port]) : (address ?? '');
}

/** False only if the rival's last reading shows an etcd of this ID whose members all advertise other addresses. */
function looksAlike({ reading }: ClusterRecord, clusterId: string, listed: IMember[]): boolean {
  if (reading?.detail.clusterId !== clusterId || reading.detail.members.length === 0) return true;
  return reading.detail.members.some(({ id, clientURLs }) =>
    listed.some((member) => toHexId(member.ID) === id && sameJson(member.clientURLs, clientURLs)),
  );
}

/** Whether the rival's member had a higher raft index. A log does not shrink, so this is then another etcd. */
function hadHigherRaftIndex({ reading }: ClusterRecord, { status }: NewConnection): boolean {
  const member = reading?.detail.members.find(({ id }) => id === toHexId(status.header.member_id));
  return (member?.raftIndex ?? 0) > Number(status.raftIndex);
}

/**
 * Keeps one namespace from reaching the etcd of another. The gate sees each connection before anything is read on it,
 * so how the address was spelt, resolved or advertised makes no difference.
 */
export class EtcdGate implements ConnectionGate {
  private admitted = { clusterId: '', places: new Set<string>() };
  /** Made on first use, since few clusters have a rival. */
  private verdicts?: LRUCache<string, Verdict>;

  constructor(
    private readonly claimant: Claimant,
    private readonly parts: GateParts,
  ) {}

  async admit(newcomer: NewConnection): Promise<void> {
    const { uid, namespace, spec } = this.claimant;
    const { clusterId, label, address } = newcomer;
    const place = placeOf(spec, address);
    if (this.admitted.clusterId === clusterId && this.admitted.places.has(place)) return;
    const claim: EtcdClaim = { uid, namespace, clusterId, place, label, cleared: [], beside: [] };
    for (let rivals; (rivals = await this.parts.claims.claim(claim)).length > 0; claim.cleared.push(...rivals))
      claim.beside.push(...(await this.clear(newcomer, rivals)));
    if (this.admitted.clusterId !== clusterId) this.admitted = { clusterId, places: new Set() };
    this.admitted.places.add(place);
  }

  /** Throws if a rival has this very etcd. Where an admin has allowed that, resolves to the rivals' namespaces. */
  private async clear(newcomer: NewConnection, rivalUids: string[]): Promise<string[]> {
    const { claims, clusters } = this.parts;
    const { uid, parentUid, spec } = this.claimant;
    const { members } = await newcomer.call('Cluster/MemberList', {}, CONNECT_TIMEOUT_MS);
    const rivals = (await clusters.findEach(rivalUids)).flatMap((rival) =>
      rival && looksAlike(rival, newcomer.clusterId, members) ? rival : [],
    );
    if (await claims.isGranted([uid, parentUid ?? uid], spec, newcomer.clusterId))
      return rivals.map(({ namespace }) => namespace);
    const verdicts = await pLimit(RIVALS_AT_ONCE).map(rivals, (rival) => this.verdictOn(newcomer, rival));
    if (verdicts.includes('same')) throw new EtcdTaken('another namespace has this etcd');
    if (verdicts.includes('unknown'))
      throw new EtcdTaken('another namespace has an etcd with the same IDs, which does not answer and may be this one');
    return [];
  }

  private async verdictOn(newcomer: NewConnection, rival: ClusterRecord): Promise<Verdict> {
    this.verdicts ??= new LRUCache({ max: MAX_VERDICTS });
    const key = [newcomer.clusterId, newcomer.label, newcomer.address, rival.uid, rival.generation].join(' ');
    const kept = this.verdicts.get(key);
    if (kept) return kept;
    const verdict = await this.compare(newcomer, rival);
    if (verdict !== 'different') this.verdicts.set(key, verdict, { ttl: VERDICT_KEPT_MS[verdict] });
    return verdict;
  }

  private async compare(newcomer: NewConnection, rival: ClusterRecord): Promise<Verdict> {
    const claims = await this.parts.claims.placesOf([this.claimant.uid, rival.uid], newcomer.clusterId);
    const places = claims.flatMap(({ uid, place }) => (uid === rival.uid ? place : []));
    const { other } = rival;
    const oldSides = rival.oldSides.filter(({ clusterId }) => clusterId === newcomer.clusterId);
    const sides = [rival.home, ...(other && isSeparate(other) && !other.lost ? [other] : []), ...oldSides];
    const verdicts = await Promise.all(
      sides.map((side) => this.parts.visit(rival, side, (visit) => compareWith(newcomer, side, places, visit))),
    );
    if (verdicts.includes('same')) return 'same';
    // A rival that no longer answers does not block a cluster whose claim is older.
    const claimedFirst = claims[0]?.uid === this.claimant.uid;
    const mayBeSame = verdicts.includes('unknown') && !claimedFirst && !hadHigherRaftIndex(rival, newcomer);
    return mayBeSame ? 'unknown' : 'different';
  }
}

/** Compares only at `places` where the rival was admitted: it could have been pointed at the new etcd since. */
async function compareWith(
  newcomer: NewConnection,
  rival: Placement,
  places: string[],
  visit: EtcdVisit,
): Promise<Verdict> {
  const { clusterId, members } = visit.observation;
  if (clusterId !== newcomer.clusterId) return clusterId ? 'different' : 'unknown';
  const holders = members.flatMap(({ id, healthy, role }) => {
    const [client, sameMember] = [visit.clientOf(id), id === toHexId(newcomer.status.header.member_id)];
    const place = placeOf(rival.spec, client?.address);
    const counts = client && (place === MANAGED || places.includes(place));
    return counts && (sameMember || (healthy && role !== 'Learner')) ? { client, sameMember } : [];
  });
  const holder = holders.find(({ sameMember }) => sameMember) ?? holders[0];
  if (!holder) return 'unknown';
  return isSameEtcd(newcomer, holder.client.lean, holder).then(
    (isSame) => (isSame ? 'same' : 'different'),
    () => 'unknown',
  );
}
