import { Inject, Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { BackupsService } from '../../backups/backups.service.js';
import type { StoredSnapshot } from '../../backups/stored-snapshot.js';
import { Stores } from '../../backups/stores.js';
import { placeOf } from '../../backups/uploads.js';
import { carriedOn } from '../../clusters/cluster-lineage.js';
import { ClusterStore } from '../../clusters/cluster-store.js';
import { declaredCluster, type ClusterRecord } from '../../clusters/cluster.entity.js';
import { SETTINGS, type Settings } from '../../config/settings.js';
import { hasQuorum } from '../../etcd/survey.js';
import { blocked, done, wait, type HookResult } from '../../providers/hook-result.js';
import type { Peer } from '../../providers/peer.js';
import { ProviderRegistry } from '../../providers/provider-registry.js';
import type { Recovery } from '../../providers/repair.js';
import { newPeers } from '../../reconcile/membership/new-peers.js';
import { stopWorkload } from '../../reconcile/membership/workloads.js';
import type { SnapshotFacts } from '../../resources/backup.js';
import { qualifiedName } from '../../resources/metadata.js';
import type { RequestOf } from '../../resources/operation.js';
import { REVISION_MARGIN } from '../../restores/restore-plan.js';
import { seedOf } from '../../restores/seeds.js';
import { Failure, refuse } from '../../support/errors.js';
import { drain } from '../../support/streams.js';
import { count, listOf } from '../../support/words.js';
import { findPeer, ManagedPeers } from '../managed-peers.js';
import { Members } from '../members.js';
import { doneWith, Superseded, type Plan, type Procedure, type StepResult, type Turn } from '../procedure.js';
import { revisionOf } from './compact.js';
import { objectionTo, RecoveryPlanner } from './recovery-planner.js';

type Request = RequestOf<'RecoverQuorum'>;

/** Of the step that fills the heir's volume. */
interface Memo {
  backupUid?: string;
  version?: string;
  bump: number;
  /** Its name, once that is reserved. */
  heir?: string;
}

const SLOW_STOP_MS = 60_000;

function memoOf({ operation }: Turn): Memo {
  return operation.steps.find(({ action }) => action === 'Copy')?.memo as unknown as Memo;
}

/** Until the step `Switch`, no old volume has changed, and the engine brings the old members back if this ends. */
@Injectable()
export class RecoverQuorum implements Procedure<Request> {
  constructor(
    private readonly planner: RecoveryPlanner,
    private readonly members: Members,
    private readonly peers: ManagedPeers,
    private readonly clusters: ClusterStore,
    private readonly backups: BackupsService,
    private readonly stores: Stores,
    private readonly providers: ProviderRegistry,
    private readonly dataSource: DataSource,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async plan(cluster: ClusterRecord, request: Request, { dryRun }: { dryRun: boolean }): Promise<Plan<Request>> {
    const { survivor, backup, version, highestRevision, warnings } = await this.planner.chooseSource(cluster, request);
    const isConfirmed = [cluster.name, qualifiedName(cluster)].includes(request.confirm ?? '');
    if (!isConfirmed && !(dryRun && request.confirm === undefined))
      throw refuse('Invalid', [
        { path: 'confirm', message: `Must be the cluster's name, ${cluster.name}. ${warnings[0]}` },
      ]);
    const obstacle = this.providers.get(cluster.provider).restorer?.bumpObstacle({ ...cluster.spec, version });
    if (obstacle) warnings.push(`The revision is not bumped (${obstacle}), so restart whatever watches the cluster.`);
    // etcdutl adds this to the last change that the data holds, whatever that is.
    const memo = { backupUid: backup?.uid, version, bump: obstacle ? 0 : highestRevision + REVISION_MARGIN };
    const member = survivor?.name;
    const copy = member
      ? `Copy the data of ${member} to a new volume, and keep its own as it is`
      : `Restore ${backup?.name} to a new volume`;
    const steps = [
      ...(backup ? [{ action: 'Verify', description: `Read the backup ${backup.name} whole, and check it` }] : []),
      {
        action: 'Stop',
        description: member ? `Stop the other members, and then ${member}` : 'Stop every member',
        exclusive: true,
      },
      { action: 'Copy', description: copy, member, exclusive: true, memo },
      {
        action: 'Switch',
        description: 'Put a new member on that volume in the place of the old ones',
        exclusive: true,
      },
      { action: 'Grow', description: `Start it, and grow to ${count(cluster.spec.size ?? 0, 'member')}` },
    ];
    return { steps, warnings, request: { ...request, member } };
  }

  run(turn: Turn<Request>): Promise<StepResult> {
    const { action } = turn.step;
    if (action === 'Verify') return this.verify(turn);
    if (action === 'Stop') return this.stop(turn);
    if (action === 'Copy') return this.copy(turn);
    return action === 'Switch' ? this.switchOver(turn) : this.grow(turn);
  }

  async undo(turn: Turn): Promise<HookResult> {
    const { cluster, signal } = turn;
    const heir = await this.heirOf(turn);
    if (heir?.state !== 'Gone') return done;
    const scope = await this.peers.scopeOf(cluster, signal, { spec: heir.spec });
    const result = await this.recoveryOf(cluster).abandon(scope, heir);
    // The old members stay stopped meanwhile, so this must not wait for ever.
    return result.outcome === 'done' ? result : { ...result, outcome: 'blocked' };
  }

  private verify(turn: Turn): Promise<StepResult> {
    return this.withBackup(turn, async (stored, facts) => {
      await drain((await stored.read(facts, (read) => turn.report('Verifying', read, facts.sizeBytes))).snapshot);
      return done;
    });
  }

  private async stop(turn: Turn<Request>): Promise<StepResult> {
    const { cluster, request, step, signal } = turn;
    // On every turn: the hub may have been away since the last, and the members back and taking writes.
    const observation = await this.members.observe(cluster);
    if (hasQuorum(observation)) throw new Superseded('Quorum has come back, and no data was replaced.');
    if (!step.memo.begun) {
      const doubt = objectionTo(observation) ?? (await this.planner.doubtOfOutage(cluster, observation));
      if (doubt) return blocked('MayHaveQuorum', doubt);
      await turn.remember({ begun: true });
    }
    const scope = await this.peers.scopeOf(cluster, signal);
    const peers = (await this.peers.store.list(cluster)).filter(({ state }) => state !== 'Gone');
    for (const isSurvivor of [false, true]) {
      const running: string[] = [];
      for (const peer of peers.filter(({ name }) => (name === request.member) === isSurvivor)) {
        const workload = await this.peers.hooksOf(cluster).makeWorkload(scope, peer);
        if (!(await stopWorkload(scope.objects, workload))) running.push(workload.pod.name);
      }
      if (running.length === 0) continue;
      const isSlow = Date.now() > Date.parse(step.startTime ?? '') + SLOW_STOP_MS;
      const advice = isSlow
        ? '. If its node is gone, make sure that it stays off, and delete the pod with --force'
        : '';
      return wait('Stopping', `Waiting for the pod ${listOf(running)} to go${advice}`, 500);
    }
    return doneWith('Every member has stopped');
  }

  private async copy(turn: Turn<Request>): Promise<StepResult> {
    const { cluster, request, signal } = turn;
    const { bump } = memoOf(turn);
    const heir = (await this.heirOf(turn)) ?? (await this.reserveHeir(turn));
    const scope = await this.peers.scopeOf(cluster, signal, { spec: heir.spec });
    const recovery = this.recoveryOf(cluster);
    const result = request.member
      ? await recovery.seed(scope, heir, {
          survivor: findPeer(await this.peers.present(cluster), request.member),
          bump,
        })
      : await this.withBackup(turn, (stored, facts) =>
          recovery.seed(scope, heir, seedOf(stored, facts, { bump, helperImage: this.settings.helperImage }, turn)),
        );
    if (result.outcome === 'blocked')
      throw new Failure(result.reason, `${result.message}. The old members start again`);
    return result.outcome === 'done' ? doneWith(`The volume of ${heir.name} holds the data`) : result;
  }

  /** As a peer that is gone, the heir has its name, and the engine leaves it alone. */
  private async reserveHeir(turn: Turn): Promise<Peer> {
    const { cluster } = turn;
    const declared = { ...declaredCluster(cluster), spec: { ...cluster.spec, version: memoOf(turn).version } };
    const gone = (await this.peers.store.list(cluster)).map((peer): Peer => ({ ...peer, state: 'Gone' }));
    const heirs = newPeers(this.peers.hooksOf(cluster), declared, gone, 1, 'Existing').map((peer): Peer => ({
      ...peer,
      state: 'Gone',
    }));
    await this.dataSource.transaction(async (manager) => {
      await this.peers.store.add(cluster, heirs, manager);
      await turn.remember({ heir: heirs[0]?.name }, manager);
    });
    return findPeer(heirs, memoOf(turn).heir ?? '');
  }

  private async switchOver(turn: Turn): Promise<StepResult> {
    const { cluster } = turn;
    const heir = findPeer(await this.peers.store.list(cluster), memoOf(turn).heir ?? '');
    const old = await this.peers.present(cluster);
    if (heir.state !== 'Gone') return done;
    const { backupUid } = memoOf(turn);
    const backup = backupUid ? await this.backups.find({ uid: backupUid }) : null;
    await this.dataSource.transaction(async (manager) => {
      await this.clusters.note(manager, cluster, { lineage: carriedOn(cluster, backup?.facts ?? undefined) });
      const leaving = { state: 'Removed', retirement: { removeFirst: true, keepVolume: true } } as const;
      for (const peer of old)
        await this.peers.store.update(cluster, peer, leaving, 'MemberRemoved', `${peer.name} is left behind`, manager);
      await this.peers.store.update(
        cluster,
        heir,
        { state: 'Joined' },
        'Recovering',
        `${heir.name} goes on alone`,
        manager,
      );
    });
    return done;
  }

  private async grow(turn: Turn<Request>): Promise<StepResult> {
    const { cluster, request, signal } = turn;
    const progress = await turn.followEngine();
    // The data carries its alarms. One that says that this very data is corrupt, or names no member, stays.
    const others = (await this.peers.store.list(cluster)).filter(({ name }) => name !== request.member);
    await this.members.disarmFormerMembers(
      cluster,
      signal,
      (kind, id) => kind === 'Nospace' || others.some(({ memberId }) => memberId === id),
    );
    if (progress.outcome !== 'done') return progress;
    const observation = await this.members.observeAllServing(cluster, signal);
    return doneWith(
      `Quorum is back, with ${count(observation.members.length, 'member')} at revision ${revisionOf(observation)}`,
    );
  }

  private async withBackup<T>(
    turn: Turn,
    work: (stored: StoredSnapshot, facts: SnapshotFacts) => Promise<T>,
  ): Promise<T> {
    const backup = await this.backups.find({ uid: memoOf(turn).backupUid });
    const facts = backup?.facts;
    if (!facts) throw new Failure('BackupGone', 'The backup has been deleted.');
    return this.stores.use(placeOf(backup), turn.signal, (stored) => work(stored, facts));
  }

  private async heirOf(turn: Turn): Promise<Peer | undefined> {
    return (await this.peers.store.list(turn.cluster)).find(({ name }) => name === memoOf(turn).heir);
  }

  private recoveryOf(cluster: ClusterRecord): Recovery {
    const { recovery } = this.peers.hooksOf(cluster);
    if (!recovery) throw new Error(`The ${cluster.provider} provider recovers no quorum`);
    return recovery;
  }
}
