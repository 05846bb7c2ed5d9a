import { Injectable } from '@nestjs/common';
import type { ClusterSpec } from '../../../api/cluster.js';
import { qualifiedName } from '../../../api/metadata.js';
import type { TargetSpec } from '../../../api/move.js';
import type { RequestOf } from '../../../api/operation.js';
import { MAX_MEMBERS } from '../../../api/spread.js';
import { votersAmong } from '../../../clients/etcd/quorum.js';
import { hasQuorum, type Observation } from '../../../clients/etcd/survey.js';
import { ProviderScopeFactory } from '../../../core/access/provider-scope-factory.js';
import type { Placement } from '../../../core/contract/placement.js';
import { ProviderRegistry } from '../../../core/contract/provider-registry.js';
import type { ClusterProvider } from '../../../core/contract/provider.js';
import { refusalOfVersion } from '../../../core/contract/seed.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { loginOf } from '../../../core/inventory/clusters/logins.js';
import { PeerStore } from '../../../core/inventory/clusters/peer.store.js';
import { describePlace } from '../../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../../core/inventory/clusters/placement.store.js';
import { SecretsService } from '../../../core/inventory/secrets/secrets.service.js';
import { bumpPast, checkConfirmed, tried } from '../../../core/operations/going-back.js';
import { MemberAccess } from '../../../core/operations/member-access.js';
import { offers } from '../../../core/operations/offered-operations.js';
import { OperationBackups, type PastData } from '../../../core/operations/operation-backups.js';
import { inProgress } from '../../../core/operations/operations.service.js';
import { notSafe, type Plan, type PlanOptions } from '../../../core/operations/procedure.js';
import { highestRevisionOf } from '../../../core/operations/procedures/compact.js';
import { invalid, problemIf, Refusal, refuse } from '../../../lib/errors.js';
import { count } from '../../../lib/words.js';
import { checkRoomFor, sizedFor } from '../../backups/index.js';
import { MoveTargetManager } from '../move-target-manager.js';
import { PlacementAccess } from '../placement-access.js';
import { authorizeTarget, checkMayLeave, inRequestTerms, placementFieldsOf, targetSpecOf } from '../target-spec.js';
import { describeLoss, warningsFor } from './failover-warnings.js';

export type FailoverRequest = RequestOf<'Failover'>;

/** The memo of a failover's first step. */
export interface FailoverMemo {
  data: PastData;
  bump: number;
}

const OTHER_DATA = 'If that store is lost too, give a backup in another as backup (--backup): see etcdhub get backups.';
const DEFAULT_SIZE = 3;
const READ_TIMEOUT_MS = 15_000;

export function whyNoFailover(cluster: ClusterRecord, observation: Observation, context: string): string | undefined {
  const remedy = cluster.spec.spread
    ? 'Edit spec.spread'
    : `Run etcdhub move ${qualifiedName(cluster)} --to-context ${context}`;
  return hasQuorum(observation)
    ? `The hub can see the cluster's quorum, and a failover would lose writes for nothing. ${remedy} instead.`
    : undefined;
}

/** Checks all that a failover needs. None of it is in the context that is lost. */
@Injectable()
export class FailoverPlanner {
  constructor(
    private readonly members: MemberAccess,
    private readonly backups: OperationBackups,
    private readonly targets: MoveTargetManager,
    private readonly access: PlacementAccess,
    private readonly placements: PlacementStore,
    private readonly peers: PeerStore,
    private readonly providers: ProviderRegistry,
    private readonly secrets: SecretsService,
    private readonly scopes: ProviderScopeFactory,
  ) {}

  /** The provider that clusters can be brought up under. */
  get provider(): ClusterProvider {
    return this.providers.all().find(({ arrival }) => arrival) as ClusterProvider;
  }

  async plan(cluster: ClusterRecord, asked: FailoverRequest, options: PlanOptions): Promise<Plan<FailoverRequest>> {
    options.authorize(placementFieldsOf(cluster));
    authorizeTarget(cluster, asked, options);
    const places = await this.placementsWithMembers(cluster);
    checkState(cluster, places, asked, options);
    try {
      await this.placements.checkFree(cluster, { ...cluster.spec, context: asked.context, targetNamespace: undefined });
      const observation = await this.members.observe(cluster);
      const obstacle = whyNoFailover(cluster, observation, asked.context);
      if (obstacle) throw notSafe(obstacle);
      const data = await tried(this.backups, await this.backups.findPast(cluster, asked), OTHER_DATA);
      const given = cluster.spec.connection ? await this.specOfImport(cluster, data, asked.spec) : asked.spec;
      const request = { ...asked, spec: given, time: asked.time && data.time };
      const spec = targetSpecOf(cluster, request, this.provider);
      await this.checkTarget(cluster, places, spec, data);
      const seen = Math.max(highestRevisionOf(observation), await this.lastKnownRevisionOf(cluster));
      checkConfirmed(cluster, asked.confirm, options.dryRun, describeLoss(cluster, data, seen));
      const { bump, warnings: unbumped } = bumpPast(Math.max(seen, data.revision), spec, this.provider.restorer);
      const facts = { data, seen, observation, spec, superseded: options.superseded };
      const keepsCa = await this.holdsAuthorityOf(cluster);
      const canRecover = offers(this.providers.get(cluster.provider), 'RecoverQuorum');
      const warnings = [...warningsFor(cluster, { ...facts, keepsCa, canRecover }), ...unbumped];
      return { steps: stepsFor(spec, { data, bump }), warnings, request };
    } catch (error) {
      throw inRequestTerms(error);
    }
  }

  /** The home, and the further contexts of `spec.spread` that have got members. */
  async placementsWithMembers(cluster: ClusterRecord): Promise<Placement[]> {
    const peers = await this.peers.list(cluster);
    return [
      cluster.home,
      ...cluster.spreadPlacements.filter(({ id }) => peers.some(({ placementId }) => placementId === id)),
    ];
  }

  private async holdsAuthorityOf(cluster: ClusterRecord): Promise<boolean> {
    const scope = (await this.scopes.open(cluster, { context: 'unused' })).at(AbortSignal.timeout(READ_TIMEOUT_MS));
    return (await this.providers.get(cluster.provider).clientAuthority?.(scope))?.sharedName !== undefined;
  }

  /** The log is usually ahead of the last poll. */
  private async lastKnownRevisionOf(cluster: ClusterRecord): Promise<number> {
    const { clusterId, lastQuorum } = cluster.reading?.detail ?? {};
    const stored = await this.backups.findPast(cluster, {}).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
    return Math.max(lastQuorum?.revision ?? 0, stored && stored.clusterId === clusterId ? stored.revision : 0);
  }

  private async checkTarget(
    cluster: ClusterRecord,
    places: Placement[],
    spec: ClusterSpec,
    data: PastData,
  ): Promise<void> {
    const tooOld = refusalOfVersion(spec.version, data.etcdVersion);
    const isSame = await Promise.all(places.map((place) => this.access.inSameNamespace(place.spec, spec)));
    const problems = [
      ...problemIf(
        isSame.includes(true),
        'context',
        `Is the Kubernetes cluster that it runs in, as context ${places[isSame.indexOf(true)]?.spec.context}. Name another.`,
      ),
      ...problemIf(tooOld, 'spec.version', tooOld ?? ''),
      ...checkRoomFor(data.facts?.snapshotSizeBytes ?? 0, spec),
    ];
    if (problems.length > 0) throw refuse('Invalid', problems);
    await this.targets.checkRoom(cluster, spec);
    const isKnown =
      (cluster.other && (await this.access.inSameNamespace(cluster.other.spec, spec))) ||
      (await this.targets.oldSidesInTheWay(cluster, spec)).length > 0;
    // Undoing the failover would delete what runs there.
    if (!isKnown) await this.targets.checkAbsentFrom(cluster, spec);
  }

  /** An import's spec does not describe what ran, so the last reading and the data must do. */
  private async specOfImport(cluster: ClusterRecord, data: PastData, asked: TargetSpec = {}): Promise<TargetSpec> {
    const known = {
      size: Math.min(votersAmong(cluster.reading?.detail.members ?? []).length || DEFAULT_SIZE, MAX_MEMBERS),
      version: data.etcdVersion,
      auth: await loginOf(this.secrets, cluster),
      ...asked,
    };
    return sizedFor(data.facts?.snapshotSizeBytes ?? 0, known, asked);
  }
}

function checkState(
  cluster: ClusterRecord,
  places: Placement[],
  { context }: FailoverRequest,
  { superseded }: PlanOptions,
): void {
  const { other } = cluster;
  // A failover that has switched can wait for ever, if its own target is lost too.
  const isUnderWay = superseded?.request.type === 'Failover' && superseded.request.context !== cluster.context;
  if (isUnderWay) throw inProgress(cluster, superseded);
  if (places.some(({ spec }) => spec.context === context)) {
    const isDown = cluster.reading?.health === 'Unavailable';
    const recovery = ` To start it again where it is, see etcdhub recover-quorum ${qualifiedName(cluster)} --dry-run.`;
    throw invalid('context', `The cluster is in ${context} already. Name another.${isDown ? recovery : ''}`);
  }
  checkMayLeave(cluster, context);
  if (other?.role === 'Bridged' && !other.lost)
    throw notSafe(
      `A live move has left members in the contexts ${cluster.context} and ${other.spec.context}. Evacuate the lost one's other clusters, and then remove it with etcdhub context remove --force. The cluster then goes on in the other, or can be failed over.`,
    );
}

function stepsFor(spec: ClusterSpec, memo: FailoverMemo): Plan['steps'] {
  const { revision, backup } = memo.data;
  const verify = backup ? `Read the backup ${backup.name} whole` : `Rebuild revision ${revision} from the log`;
  const beforeStart = [
    { action: 'Verify', description: `${verify}, and check it`, interruptible: true, memo: { ...memo } },
    { action: 'Furnish', description: `Make the volumes, Services and Secrets in ${describePlace(spec)}` },
    { action: 'Restore', description: 'Restore the data onto those volumes', interruptible: true },
    { action: 'Switch', description: 'Make that the cluster, unless the old side has its quorum back' },
  ];
  return [
    ...beforeStart.map((step) => ({ ...step, exclusive: true })),
    { action: 'Start', description: `Start ${count(spec.size ?? 0, 'member')}` },
  ];
}
