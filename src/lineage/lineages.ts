import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import { lineageOf } from '../clusters/cluster-lineage.js';
import { ClusterStore } from '../clusters/cluster-store.js';
import type { ClusterRecord } from '../clusters/cluster.entity.js';
import { Inventory } from '../database/inventory.js';
import type { MemberClient } from '../etcd/member-client.js';
import { snapshotSources } from '../etcd/snapshot.js';
import { hasQuorum } from '../etcd/survey.js';
import { EventsService } from '../events/events.service.js';
import { EtcdSessions } from '../health/etcd-sessions.js';
import { reachedBy } from '../health/reading.js';
import type { ClusterLineage } from '../resources/lineage.js';
import { fingerprint, sameJson } from '../support/json.js';
import { LandmarkStore, type StoredLandmark } from './landmark-store.js';
import type { Landmark } from './landmark.js';
import { Sighting } from './sighting.js';

/** A cluster's lineage, and the latest point that is known to be in it. */
export interface Traced {
  id: string;
  landmark?: Landmark;
  /** The hub has just seen the data. Otherwise the cluster has no quorum, and this is what was stored. */
  isCurrent: boolean;
}

/** Runs in the transaction that gave a cluster another lineage. `formerUid` is the deleted cluster that had it before. */
export type LineageListener = (manager: EntityManager, cluster: ClusterRecord, formerUid?: string) => Promise<void>;

interface Succession {
  lineage: ClusterLineage;
  /** Where the lineage was found, if the hub knew it already. */
  resumed?: StoredLandmark;
  /** Why the data is not what it was, if that is news. */
  cause?: string;
}

const TRIES = 3;

/** The first loss is the one that matters, so a second does not take its place. */
function withEnd(lineage: ClusterLineage, before: ClusterLineage, cause: string): Succession {
  if (before.previous?.id === lineage.id) return { lineage };
  const ended = { id: before.id, endTime: new Date().toISOString(), cause };
  return { lineage: { ...lineage, previous: before.previous?.lastBackup ? before.previous : ended }, cause };
}

/** Says which history of revisions a cluster's data belongs to, by comparing the data with the landmarks that it keeps. */
@Injectable()
export class Lineages {
  private readonly listeners: LineageListener[] = [];

  constructor(
    private readonly clusters: ClusterStore,
    private readonly landmarks: LandmarkStore,
    private readonly sessions: EtcdSessions,
    private readonly inventory: Inventory,
    private readonly events: EventsService,
  ) {}

  onChanged(listener: LineageListener): void {
    this.listeners.push(listener);
  }

  /** Looks at the data now, and ends the lineage if the data has been replaced. */
  async trace(clusterUid: string): Promise<Traced> {
    for (let tries = 0; tries < TRIES; tries += 1) {
      // What is stored is read before the look, so that it can never be ahead of what the look finds.
      const cluster = await this.clusters.find({ uid: clusterUid });
      if (!cluster) throw new Error('The cluster has been deleted.');
      const traced = await this.traceOnce(cluster);
      if (traced) return traced;
    }
    throw new Error("The cluster's data keeps changing.");
  }

  /** For an etcd that no cluster stands for, and that the hub sees only when it takes a backup. Resolves to its lineage. */
  async traceAddress(namespace: string, address: string, sighting: Sighting): Promise<string> {
    const holder = { uid: fingerprint([namespace, address]).padEnd(32, '0'), namespace, name: address };
    const known = await this.landmarks.find(holder.uid);
    const id = known && (await sighting.compareWith(known.landmark)).continues ? known.lineage.id : randomUUID();
    await this.landmarks.save(holder, { id }, sighting.landmark);
    return id;
  }

  /** Resolves to nothing if someone else has changed the lineage meanwhile. */
  private async traceOnce(cluster: ClusterRecord): Promise<Traced | undefined> {
    const lineage = lineageOf(cluster);
    const stored = await this.landmarks.find(cluster.uid, lineage.id);
    const landmark = stored?.lineage.since === lineage.since ? stored?.landmark : undefined;
    const known = landmark && { ...landmark, reached: reachedBy(cluster, landmark.clusterId) };
    let last: { sighting: Sighting; cause: string } | undefined;
    // One member that has diverged ends no lineage: all of them must disagree.
    for (const member of await this.membersOf(cluster)) {
      const sighting = await Sighting.take(member, { hasQuorum: true });
      if (!known) return this.begin(cluster, sighting);
      const comparison = await sighting.compareWith(known);
      if (comparison.continues) return this.advance(cluster, sighting.landmark, known);
      last ??= { sighting, cause: comparison.cause };
    }
    if (!known || !last) return { id: lineage.id, landmark, isCurrent: false };
    const succession = await this.successorOf(cluster, last.sighting);
    const { resumed } = succession;
    return this.change(cluster, { ...withEnd(succession.lineage, lineage, last.cause), resumed }, last.sighting, known);
  }

  /** The healthy voters, the leader first. None without quorum. */
  private async membersOf(cluster: ClusterRecord): Promise<MemberClient[]> {
    const observation = await this.sessions.observe(cluster);
    const voters = hasQuorum(observation) ? snapshotSources(observation.members).toReversed() : [];
    return voters.flatMap(({ id }) => this.sessions.memberClient(cluster.uid, id) ?? []);
  }

  private async advance(cluster: ClusterRecord, landmark: Landmark, known?: Landmark): Promise<Traced> {
    const lineage = lineageOf(cluster);
    // A user who has lost the right to read must not cost the hub the sample that it has.
    const isAsGood = landmark.sample !== undefined || known?.sample === undefined;
    const isSame = landmark.revision === known?.revision && sameJson(landmark.sample, known.sample);
    if (isAsGood && !isSame) await this.landmarks.save(cluster, lineage, landmark);
    return { id: lineage.id, landmark, isCurrent: true };
  }

  /** The first sight of a cluster's data, or the first since the hub has put it in a new place. */
  private async begin(cluster: ClusterRecord, sighting: Sighting): Promise<Traced | undefined> {
    if (cluster.lineage) return this.change(cluster, { lineage: cluster.lineage }, sighting);
    const { spec, progress } = cluster;
    const wasFound = spec.connection !== undefined || spec.adopt === true || progress.adopted === true;
    if (!wasFound) return this.advance(cluster, sighting.landmark);
    const succession = await this.successorOf(cluster, sighting);
    if (succession.resumed) return this.change(cluster, await this.unlessForked(cluster, succession), sighting);
    const namesake = await this.landmarks.ofNamesake(cluster);
    if (!namesake) return this.advance(cluster, sighting.landmark);
    const cause = 'it is not the data that the last cluster of this name had';
    return this.change(cluster, withEnd(succession.lineage, namesake.lineage, cause), sighting);
  }

  /** A restore may have carried the lineage on under this name. The copy that was left behind then starts one of its own. */
  private async unlessForked(cluster: ClusterRecord, succession: Succession): Promise<Succession> {
    const { lineage, resumed } = succession;
    const last = await this.landmarks.ofNamesake(cluster, lineage.id);
    if (!last || last.clusterUid === resumed?.clusterUid) return succession;
    const cause = 'it is another copy than the one that the last cluster of this name went on with';
    return withEnd({ id: randomUUID(), since: lineage.since }, last.lineage, cause);
  }

  /** A lineage that the data goes on from, or else a new one. Only under the same name is the lack of a difference enough. */
  private async successorOf(cluster: ClusterRecord, sighting: Sighting): Promise<Succession> {
    const since = new Date().toISOString();
    for (const resumed of await this.landmarks.candidatesFor(cluster, sighting.landmark.clusterId)) {
      if (resumed.lineage.id === lineageOf(cluster).id) continue;
      const comparison = await sighting.compareWith(resumed.landmark);
      const isNamesake = resumed.name === cluster.name && !cluster.lineage && resumed.clusterUid !== cluster.uid;
      if (comparison.continues && (comparison.proven || isNamesake))
        return { lineage: { ...resumed.lineage, since }, resumed };
    }
    return { lineage: { id: randomUUID(), since } };
  }

  private change(
    seen: ClusterRecord,
    { lineage, resumed, cause }: Succession,
    { landmark }: Sighting,
    ended?: Landmark,
  ): Promise<Traced | undefined> {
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
