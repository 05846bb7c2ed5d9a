import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import type { ClusterLineage } from '../../api/lineage.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import { snapshotSources } from '../../clients/etcd/snapshot.js';
import { hasQuorum } from '../../clients/etcd/survey.js';
import { fingerprint, sameJson } from '../../lib/json.js';
import { Inventory } from '../../platform/database/inventory.js';
import { EtcdSessionPool } from '../access/etcd-session-pool.js';
import { highestPolledRevision } from '../health/reading.js';
import { lineageOf } from '../inventory/clusters/cluster-lineage.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { EventStore } from '../inventory/events/event.store.js';
import { LandmarkProbe } from './landmark-probe.js';
import type { Landmark } from './landmark.js';
import { LandmarkStore, type StoredLandmark } from './landmark.store.js';

/** A cluster's lineage, and the latest point that is known to be in it. */
export interface TracedLineage {
  id: string;
  landmark?: Landmark;
  /** The hub has just seen the data. If false, the cluster has no quorum, and the other fields are the stored ones. */
  isCurrent: boolean;
}

/** Runs in the transaction that changed a cluster's lineage. `formerUid` is the deleted cluster that last had it. */
export type LineageListener = (manager: EntityManager, cluster: ClusterRecord, formerUid?: string) => Promise<void>;

interface LineageChange {
  lineage: ClusterLineage;
  /** The landmark that identified the lineage, if the hub knew the lineage already. */
  resumed?: StoredLandmark;
  /** Why the data differs from before. Set only if a `DataChanged` event is due. */
  cause?: string;
}

const TRIES = 3;

/** Records that `before` has ended. The first loss of data matters most, so a second loss does not replace it. */
function withEnd(lineage: ClusterLineage, before: ClusterLineage, cause: string): LineageChange {
  if (before.previous?.id === lineage.id) return { lineage };
  const ended = { id: before.id, endTime: new Date().toISOString(), cause };
  return { lineage: { ...lineage, previous: before.previous?.lastBackup ? before.previous : ended }, cause };
}

/** Decides which history of revisions a cluster's data belongs to, by comparing the data with stored landmarks. */
@Injectable()
export class LineageTracer {
  private readonly listeners: LineageListener[] = [];

  constructor(
    private readonly clusters: ClusterStore,
    private readonly landmarks: LandmarkStore,
    private readonly sessions: EtcdSessionPool,
    private readonly inventory: Inventory,
    private readonly events: EventStore,
  ) {}

  onChanged(listener: LineageListener): void {
    this.listeners.push(listener);
  }

  /** Looks at the data now, and ends the lineage if the data has been replaced. */
  async trace(clusterUid: string): Promise<TracedLineage> {
    for (let tries = 0; tries < TRIES; tries += 1) {
      // The stored state is read before the data, so that it can never be ahead of the data.
      const cluster = await this.clusters.find({ uid: clusterUid });
      if (!cluster) throw new Error('The cluster has been deleted.');
      const traced = await this.traceOnce(cluster);
      if (traced) return traced;
    }
    throw new Error("The cluster's data keeps changing.");
  }

  /** Resolves to the lineage of an etcd that is no cluster of the hub, and that the hub sees only during a backup. */
  async traceAddress(namespace: string, address: string, probe: LandmarkProbe): Promise<string> {
    const holder = { uid: fingerprint([namespace, address]).padEnd(32, '0'), namespace, name: address };
    const known = await this.landmarks.find(holder.uid);
    const id = known && (await probe.compareWith(known.landmark)).continues ? known.lineage.id : randomUUID();
    await this.landmarks.save(holder, { id }, probe.landmark);
    return id;
  }

  /** Resolves to `undefined` if someone else has changed the lineage meanwhile. */
  private async traceOnce(cluster: ClusterRecord): Promise<TracedLineage | undefined> {
    const lineage = lineageOf(cluster);
    const stored = await this.landmarks.find(cluster.uid, lineage.id);
    const landmark = stored?.lineage.since === lineage.since ? stored?.landmark : undefined;
    const known = landmark && { ...landmark, reached: highestPolledRevision(cluster, landmark.clusterId) };
    let last: { probe: LandmarkProbe; cause: string } | undefined;
    // One diverged member does not end a lineage: every member must disagree with the landmark.
    for (const member of await this.membersOf(cluster)) {
      const probe = await LandmarkProbe.take(member, { hasQuorum: true });
      if (!known) return this.begin(cluster, probe);
      const comparison = await probe.compareWith(known);
      if (comparison.continues) return this.advance(cluster, probe.landmark, known);
      last ??= { probe, cause: comparison.cause };
    }
    if (!known || !last) return { id: lineage.id, landmark, isCurrent: false };
    const next = await this.nextLineageOf(cluster, last.probe);
    const { resumed } = next;
    return this.change(cluster, { ...withEnd(next.lineage, lineage, last.cause), resumed }, last.probe, known);
  }

  /** The healthy voters, the leader first. Empty without quorum. */
  private async membersOf(cluster: ClusterRecord): Promise<MemberClient[]> {
    const observation = await this.sessions.observe(cluster);
    const voters = hasQuorum(observation) ? snapshotSources(observation.members).toReversed() : [];
    return voters.flatMap(({ id }) => this.sessions.memberClient(cluster.uid, id) ?? []);
  }

  private async advance(cluster: ClusterRecord, landmark: Landmark, known?: Landmark): Promise<TracedLineage> {
    const lineage = lineageOf(cluster);
    // If etcd's user has lost the right to read keys, the hub must keep the sample that it has.
    const isAsGood = landmark.sample !== undefined || known?.sample === undefined;
    const isSame = landmark.revision === known?.revision && sameJson(landmark.sample, known.sample);
    if (isAsGood && !isSame) await this.landmarks.save(cluster, lineage, landmark);
    return { id: lineage.id, landmark, isCurrent: true };
  }

  /** Handles the first trace of a cluster's data, or the first since the hub put the data in a new place. */
  private async begin(cluster: ClusterRecord, probe: LandmarkProbe): Promise<TracedLineage | undefined> {
    if (cluster.lineage) return this.change(cluster, { lineage: cluster.lineage }, probe);
    const { spec, progress } = cluster;
    const wasFound = spec.connection !== undefined || spec.adopt === true || progress.adopted === true;
    if (!wasFound) return this.advance(cluster, probe.landmark);
    const next = await this.nextLineageOf(cluster, probe);
    if (next.resumed) return this.change(cluster, await this.unlessForked(cluster, next), probe);
    const namesake = await this.landmarks.ofNamesake(cluster);
    if (!namesake) return this.advance(cluster, probe.landmark);
    const cause = 'it is not the data that the last cluster of this name had';
    return this.change(cluster, withEnd(next.lineage, namesake.lineage, cause), probe);
  }

  /** A restore may have continued the lineage under this name. The copy left behind then starts a new lineage. */
  private async unlessForked(cluster: ClusterRecord, next: LineageChange): Promise<LineageChange> {
    const { lineage, resumed } = next;
    const last = await this.landmarks.ofNamesake(cluster, lineage.id);
    if (!last || last.clusterUid === resumed?.clusterUid) return next;
    const cause = 'it is another copy than the one that the last cluster of this name went on with';
    return withEnd({ id: randomUUID(), since: lineage.since }, last.lineage, cause);
  }

  /** The known lineage that the data continues, or a new one. An unproven match counts only under the same name. */
  private async nextLineageOf(cluster: ClusterRecord, probe: LandmarkProbe): Promise<LineageChange> {
    const since = new Date().toISOString();
    for (const resumed of await this.landmarks.candidatesFor(cluster, probe.landmark.clusterId)) {
      if (resumed.lineage.id === lineageOf(cluster).id) continue;
      const comparison = await probe.compareWith(resumed.landmark);
      const isNamesake = resumed.name === cluster.name && !cluster.lineage && resumed.clusterUid !== cluster.uid;
      if (comparison.continues && (comparison.proven || isNamesake))
        return { lineage: { ...resumed.lineage, since }, resumed };
    }
    return { lineage: { id: randomUUID(), since } };
  }

  private change(
    seen: ClusterRecord,
    { lineage, resumed, cause }: LineageChange,
    { landmark }: LandmarkProbe,
    ended?: Landmark,
  ): Promise<TracedLineage | undefined> {
    return this.inventory.change(seen, async (manager) => {
      const cluster = await this.clusters.find({ uid: seen.uid }, manager);
      if (!cluster || !sameJson(cluster.lineage, seen.lineage)) return undefined;
      if (resumed && !(await this.landmarks.remove(manager, resumed))) return undefined;
      if (ended) await this.landmarks.save(cluster, lineageOf(cluster), ended, manager);
      await this.landmarks.save(cluster, lineage, landmark, manager);
      await this.clusters.note(manager, cluster, { lineage });
      for (const listener of this.listeners)
        await listener(manager, Object.assign(cluster, { lineage }), resumed?.clusterUid);
      const message = `The data was replaced, and not by the hub: ${cause}. Retention keeps the last good backup of the earlier data`;
      if (cause) await this.events.record(cluster, { type: 'Warning', reason: 'DataChanged', message }, manager);
      return { id: lineage.id, landmark, isCurrent: true };
    });
  }
}
