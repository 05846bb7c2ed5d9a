import { Inject, Injectable } from '@nestjs/common';
import { Stores } from '../../backups/stores.js';
import { placeOf } from '../../backups/uploads.js';
import { SETTINGS, type Settings } from '../../config/settings.js';
import { compareCopies } from '../../etcd/copies.js';
import { currentRevision } from '../../etcd/maintenance.js';
import { countKeysAt } from '../../etcd/snapshot.js';
import { done, wait, type HookResult } from '../../providers/hook-result.js';
import { applyWorkload, viewPeer } from '../../reconcile/membership/workloads.js';
import { seedOf } from '../../restores/seeds.js';
import { Failure } from '../../support/errors.js';
import { count } from '../../support/words.js';
import type { StoredStep } from '../operation.entity.js';
import { doneWith, type StepResult, type Turn } from '../procedure.js';
import { StepBackups } from '../step-backups.js';
import { Sides } from './sides.js';
import type { Target } from './targets.js';

/** Builds a second etcd cluster from a snapshot, and proves that it holds the same data as the source. */
@Injectable()
export class Copier {
  constructor(
    private readonly sides: Sides,
    private readonly backups: StepBackups,
    private readonly stores: Stores,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  makeVolumes({ hooks, scope, peers }: Target): Promise<HookResult> {
    return hooks.arrival.awaitSnapshot(scope, peers, this.settings.helperImage);
  }

  /** The revision is not bumped: no write is lost, so each watcher can go on where it was. */
  async restore(ctx: Turn, { hooks, scope, peers }: Target, snapshotStep: StoredStep): Promise<HookResult> {
    const backup = await this.backups.of(snapshotStep);
    const facts = backup?.facts;
    if (!facts) throw new Failure('BackupGone', 'The snapshot has been deleted.');
    const result = await this.stores.use(placeOf(backup), ctx.signal, (stored) =>
      hooks.arrival.seed(scope, peers, seedOf(stored, facts, { bump: 0, helperImage: this.settings.helperImage }, ctx)),
    );
    if (result.outcome === 'blocked') throw new Failure(result.reason, result.message);
    return result;
  }

  async start({ hooks, scope, peers, side }: Target): Promise<HookResult> {
    for (const peer of peers) {
      const workload = await hooks.makeWorkload(scope, peer);
      const { drift, pod } = await viewPeer(scope.objects, peer, workload, { fresh: true, storageSize: 0 });
      if (drift.length > 0) await applyWorkload(scope.objects, peer, workload);
      if (pod?.failed) throw new Failure('PodFailing', `The pod of ${peer.name} is ${pod.state}`);
    }
    const healthy = (await this.sides.observe(side)).members.filter((member) => member.healthy).length;
    return healthy === peers.length
      ? done
      : wait('Starting', `${healthy} of ${count(peers.length, 'member')} healthy`, 300);
  }

  /** Compares at the snapshot's revision, since leases go on expiring in the copy, where nobody renews them yet. */
  compare({ cluster, signal }: Turn, { side }: Target, revision: number): Promise<StepResult> {
    return this.sides.useEtcd(cluster, signal, ([source]) =>
      this.sides.useEtcd(side, signal, async (copies) => {
        const wrong = (how: string): Failure => new Failure('CopyDiffers', `The copy ${how}, so it is not used.`);
        const reached = await currentRevision(copies[0]);
        if (reached < revision) throw wrong(`is at revision ${reached}, and the source at ${revision}`);
        const counts = await Promise.all([source, ...copies].map((member) => countKeysAt(member, revision)));
        const [keys] = counts;
        if (keys === undefined) return wait('Compacted', 'The source has moved on', 0);
        if (counts.some((one) => one !== keys))
          throw wrong(`has ${counts.slice(1).join(', ')} keys on its members, and the source ${keys}`);
        const proof = await compareCopies(source, copies[0], revision);
        if (!proof) throw wrong(`differs from the source at revision ${revision}`);
        return doneWith(
          `Both have ${count(keys, 'key')} at revision ${revision}, and ${proof === 'hash' ? 'the same hash' : 'each is the same'}`,
        );
      }),
    );
  }
}
