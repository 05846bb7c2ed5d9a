import { Injectable } from '@nestjs/common';
import { survivorsOf } from '../../clients/etcd/snapshot.js';
import { hasQuorum } from '../../clients/etcd/survey.js';
import { readDatabase } from '../../clients/kube/volume-reader.js';
import type { Rebuild } from '../../clients/snapshots/rebuild/rebuild.js';
import { SnapshotVerifier } from '../../clients/snapshots/snapshot-verifier.js';
import { ContextConnectionPool } from '../../core/access/context-connection-pool.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { OldSidePlacement } from '../../core/inventory/clusters/placement.js';
import { Failure } from '../../lib/errors.js';
import type { BackupWork, DatabaseFile } from './backup.entity.js';
import { RebuildLoader } from './log/rebuild-loader.js';
import { RebuildPool } from './log/rebuild-pool.js';
import { memberFeed, type SnapshotFeed } from './snapshot-feed.js';

type Work<T> = (feed: SnapshotFeed) => Promise<T>;

/** Reads the old side of a failover for a backup. That data has no lineage, so it never counts as the cluster's. */
@Injectable()
export class OldSideFeeds {
  constructor(
    private readonly sessions: EtcdSessionPool,
    private readonly connections: ContextConnectionPool,
    private readonly loader: RebuildLoader,
    private readonly pool: RebuildPool,
  ) {}

  use<T>(
    cluster: ClusterRecord,
    { placementId, file }: Required<BackupWork>['oldSide'],
    signal: AbortSignal,
    work: Work<T>,
  ): Promise<T> {
    const side = cluster.oldSides.find(({ id }) => id === placementId);
    if (!side) throw new Failure('Released', 'The old side has been released.');
    return file ? this.useVolume(cluster, side, file, signal, work) : this.useMember(cluster, side, work);
  }

  private useMember<T>(cluster: ClusterRecord, side: OldSidePlacement, work: Work<T>): Promise<T> {
    return this.sessions.visit(
      cluster,
      async ({ observation, clientOf }) => {
        const { clusterId, members, message } = observation;
        const [member] = clusterId === side.clusterId ? survivorsOf(members) : [];
        const client = member && clientOf(member.id)?.dedicatedConnection({ keepsLogin: true });
        if (!client || !clusterId) throw new Error(`No member of the old side answers. ${message}`);
        const origin = { clusterId, forkRevision: side.fork?.revision, withoutQuorum: !hasQuorum(observation) };
        const feed = memberFeed({ client, member, observation }, () => Promise.resolve(origin));
        return work(feed).finally(() => client.close());
      },
      side,
    );
  }

  /** The file is rebuilt, which checks it, counts its keys, and leaves out its free pages. */
  private useVolume<T>(
    { namespace }: ClusterRecord,
    { id, spec, fork, clusterId = '0' }: OldSidePlacement,
    file: DatabaseFile,
    signal: AbortSignal,
    work: Work<T>,
  ): Promise<T> {
    const load = async (stop: AbortSignal): Promise<Rebuild> => {
      const { client } = await this.connections.get(spec.context ?? null);
      const bytes = readDatabase(client, { namespace: spec.targetNamespace, name: file.claim }, stop);
      return this.loader.loadPlain(new SnapshotVerifier(true).through(bytes), file, stop);
    };
    return this.pool.use({ namespace, id: `${id} ${file.sha256}`, load }, signal, (rebuild) => {
      const origin = { clusterId, forkRevision: fork?.revision, etcdVersion: fork?.etcdVersion ?? '' };
      const facts = { ...origin, revision: file.revision, keyCount: rebuild.keyCount };
      const opened = { bytes: rebuild.snapshot(), describe: () => Promise.resolve(facts) };
      return work({ name: file.claim, open: () => Promise.resolve(opened) });
    });
  }
}
