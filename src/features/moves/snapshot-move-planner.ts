import { Injectable } from '@nestjs/common';
import { largestDatabaseOf } from '../../api/cluster-status.js';
import type { ClusterSpec } from '../../api/cluster.js';
import type { TargetSpec } from '../../api/move.js';
import { MAX_MEMBERS } from '../../api/spread.js';
import { versionsOf } from '../../api/version.js';
import { alarmsOf } from '../../clients/etcd/alarms.js';
import { hasUsers, isLoginError, requiresLogin } from '../../clients/etcd/auth.js';
import type { Observation } from '../../clients/etcd/survey.js';
import type { Pod } from '../../clients/kube/objects.js';
import type { ClusterProvider } from '../../core/contract/provider.js';
import { refusalOfVersion } from '../../core/contract/seed.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { loginOf } from '../../core/inventory/clusters/logins.js';
import { HELD_BY_MOVE, PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import { SecretsService } from '../../core/inventory/secrets/secrets.service.js';
import { leaderOf, MemberAccess, votersOf } from '../../core/operations/member-access.js';
import { notSafe, type PlannedStep } from '../../core/operations/procedure.js';
import { messageOf, problemIf, refuse, type FieldProblem } from '../../lib/errors.js';
import { isEmpty } from '../../lib/json.js';
import { withDeadline } from '../../lib/time.js';
import { checkRoomFor, sizedFor } from '../backups/index.js';
import { describeHandover } from './handover.js';
import { keptArgs, observeSettings } from './import-settings.js';
import { MoveSourceManager } from './move-source-manager.js';
import { PlacementAccess } from './placement-access.js';
import { checkProbes, defaultWriteStopLimit, warnOfPods } from './source-pods.js';
import { Switchover } from './switchover.js';
import { targetSpecOf, type ModePlan, type MoveRequest } from './target-spec.js';

const READ_TIMEOUT_MS = 15_000;

/** One attempt at copying the data. Writes are stopped throughout. */
export const COPY_STEPS: PlannedStep[] = [
  { action: 'Snapshot', description: 'Take a snapshot' },
  { action: 'Restore', description: 'Restore it onto the new volumes', interruptible: true },
  { action: 'Start', description: 'Start the new members, which take no writes yet' },
  { action: 'Compare', description: 'Compare the two sides', interruptible: true },
  { action: 'Switch', description: "Switch over, if the source's revision has not moved" },
].map((step) => ({ ...step, exclusive: true }));

export const KEEP_READS: PlannedStep = {
  action: 'KeepReads',
  description: "Have the source's Service serve reads while its members are not ready",
};

function checkFit(spec: ClusterSpec, observation: Observation): FieldProblem[] {
  const tooOld = refusalOfVersion(spec.version, versionsOf(observation.members).at(-1));
  return [
    ...problemIf(tooOld, 'spec.version', tooOld ?? ''),
    ...checkRoomFor(largestDatabaseOf(observation.members), spec),
  ];
}

/** What a successor has of the source's own place does not fit another context, or a Service of another name. */
function fitted({ expose, storage, ...rest }: TargetSpec, asked: TargetSpec, isSameCluster: boolean): TargetSpec {
  const { serviceName = expose?.serviceName, type = expose?.type } = asked.expose ?? {};
  const isSamePlace = isSameCluster && (asked.targetNamespace ?? rest.targetNamespace) === rest.targetNamespace;
  const isSameService = serviceName === expose?.serviceName && type === expose?.type;
  const kept = isSameService ? { ...expose, nodePort: isSamePlace ? expose?.nodePort : undefined } : { serviceName };
  return {
    ...rest,
    ...asked,
    storage: { ...storage, ...(!isSameCluster && { storageClassName: undefined }), ...asked.storage },
    expose: { ...kept, ...asked.expose },
  };
}

@Injectable()
export class SnapshotMovePlanner {
  constructor(
    private readonly members: MemberAccess,
    private readonly access: PlacementAccess,
    private readonly sources: MoveSourceManager,
    private readonly switchover: Switchover,
    private readonly placements: PlacementStore,
    private readonly secrets: SecretsService,
  ) {}

  async plan(cluster: ClusterRecord, asked: MoveRequest, provider: ClusterProvider): Promise<ModePlan> {
    // A context that is closed to the namespace is reported first, since no other answer would help.
    await this.placements.checkFree(cluster, { ...cluster.spec, context: asked.context, targetNamespace: undefined });
    const observation = await this.members.observeOrRefuse(cluster, { everyVoter: false });
    if (await this.placements.isHeldByMove(observation.clusterId)) throw notSafe(HELD_BY_MOVE);
    const isManaged = this.sources.isManaged(cluster);
    const pods = await withDeadline(READ_TIMEOUT_MS, undefined, (signal) => this.sources.podsOf(cluster, signal));
    const successor = await withDeadline(READ_TIMEOUT_MS, undefined, (signal) =>
      this.sources.successorOf({ cluster, signal }, pods),
    );
    const isSameCluster = await this.access.inSameKubernetesCluster(cluster.spec, {
      ...cluster.spec,
      context: asked.context,
    });
    const wanted = successor ? fitted(successor.spec, asked.spec ?? {}, isSameCluster) : asked.spec;
    const given = isManaged ? wanted : await this.specAsSeen(cluster, observation, pods, wanted);
    const request = {
      ...asked,
      spec: given,
      attempts: asked.attempts ?? 3,
      writeStopLimit: asked.writeStopLimit ?? defaultWriteStopLimit(pods, asked),
    };
    const spec = targetSpecOf(cluster, request, provider);
    const sameNamespace = await this.access.inSameNamespace(cluster.spec, spec);
    const problems = [
      ...problemIf(
        sameNamespace && provider.type === cluster.provider,
        'context',
        `The cluster runs there already, as ${provider.type}. Name another context.`,
      ),
      ...checkFit(spec, observation),
      ...checkProbes(pods, request),
      ...(await this.checkLogin(cluster, observation, spec)),
    ];
    if (problems.length > 0) throw refuse('Invalid', problems);
    if (alarmsOf(observation).includes('CORRUPT'))
      throw notSafe('The alarm CORRUPT is raised, and the copy would carry it. Replace the corrupt member first.');

    const lacksVolumes = await withDeadline(READ_TIMEOUT_MS, undefined, (signal) =>
      this.sources.lacksVolumes({ cluster, signal }, cluster.home),
    );
    const handover = await withDeadline(READ_TIMEOUT_MS, undefined, (signal) =>
      this.access.handoverTo({ cluster, signal }, spec),
    );
    const keepsReads = this.sources.keepsReads(cluster);
    const steps = [
      { action: 'Furnish', description: 'Make the new volumes, and what the new members share' },
      ...(keepsReads ? [KEEP_READS] : []),
      { action: 'StopWrites', description: 'Stop writes at the source, by raising its alarm NOSPACE', exclusive: true },
      ...COPY_STEPS,
      ...(await this.switchover.stepsAfter({ spec: cluster.spec, handsOver: handover && true }, spec)),
    ];
    const warnings = [
      `Writes are refused from the snapshot until the switch, for ${request.writeStopLimit} at most.`,
      ...warnOfPods(pods, keepsReads),
      ...(handover
        ? describeHandover(handover, spec)
        : [
            `The cluster gets a new ID. Applications must then dial status.endpoints${spec.tls?.enabled ? ', with the Secret in status.providerStatus.clientSecret' : ''}, before their leases run out.`,
          ]),
      ...(successor?.warnings ?? []),
      lacksVolumes &&
        'The members keep their data in their pods. Once they are stopped, their data is only in the backup.',
      !isEmpty(cluster.spec.providerOptions) &&
        `spec.providerOptions is for the ${cluster.provider} provider, and is left behind.`,
    ];
    return { spec, steps, warnings: warnings.filter((warning) => warning !== false), request };
  }

  /** An import's spec does not describe what runs, so the target's spec is filled in from what is observed. */
  private async specAsSeen(
    cluster: ClusterRecord,
    observation: Observation,
    pods: Pod[],
    asked: TargetSpec = {},
  ): Promise<TargetSpec> {
    const evidence = await this.members.withClient(cluster, leaderOf(observation), undefined, (leader) =>
      observeSettings(leader, pods),
    );
    const seen = {
      size: Math.min(votersOf(observation).length, MAX_MEMBERS),
      version: versionsOf(observation.members).at(-1),
      auth: await loginOf(this.secrets, cluster),
      ...asked,
      args: [...keptArgs(evidence, asked), ...(asked.args ?? [])],
    };
    return sizedFor(largestDatabaseOf(observation.members), seen, asked);
  }

  /** The move needs the root role on both sides, and must not find that out with writes stopped. */
  private checkLogin(cluster: ClusterRecord, observation: Observation, spec: ClusterSpec): Promise<FieldProblem[]> {
    return this.members.withClient(cluster, leaderOf(observation), undefined, async (leader) => {
      if (!(await requiresLogin(leader))) return [];
      await hasUsers(leader).catch((error: unknown) => {
        throw isLoginError(error) ? notSafe(`The hub needs etcd's root role to move it: ${messageOf(error)}.`) : error;
      });
      const login = await loginOf(this.secrets, { namespace: cluster.namespace, name: cluster.name, spec });
      const message = "etcd's authentication is on. Name a Secret with root's username and password, or keep TLS on.";
      return problemIf(!login && (spec.auth?.secretRef || !spec.tls?.enabled), 'spec.auth.secretRef', message);
    });
  }
}
