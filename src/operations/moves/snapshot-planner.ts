import { Injectable } from '@nestjs/common';
import type { ClusterRecord } from '../../clusters/cluster.entity.js';
import { HELD_BY_MOVE, Placements } from '../../clusters/placements.js';
import { alarmsOf } from '../../etcd/alarms.js';
import { gaugeIn } from '../../etcd/metrics.js';
import type { Observation } from '../../etcd/survey.js';
import type { ClusterProvider } from '../../providers/provider.js';
import { MAX_MEMBERS, type ClusterSpec } from '../../resources/cluster.js';
import type { TargetSpec } from '../../resources/move.js';
import { compareQuantities } from '../../resources/quantity.js';
import { versionsOf } from '../../resources/version.js';
import { refusalOfVersion } from '../../restores/restore-plan.js';
import { problemIf, refuse, type FieldProblem } from '../../support/errors.js';
import { isEmpty } from '../../support/json.js';
import { withDeadline } from '../../support/time.js';
import { formatBytes } from '../../support/words.js';
import { leaderOf, Members, votersOf } from '../members.js';
import { notSafe, type PlannedStep } from '../procedure.js';
import { Sides } from './sides.js';
import { Sources } from './sources.js';
import { Switchover } from './switchover.js';
import { targetSpecOf, type ModePlan, type MoveRequest } from './target-spec.js';

const DEFAULT_QUOTA_BYTES = 2 * 1024 ** 3;
const QUOTA_FLAG = '--quota-backend-bytes=';
const LOOK_TIMEOUT_MS = 15_000;

/** One go at copying the data. Writes are stopped throughout. */
export const COPY_STEPS: PlannedStep[] = [
  { action: 'Snapshot', description: 'Take a snapshot' },
  { action: 'Restore', description: 'Restore it onto the new volumes', interruptible: true },
  { action: 'Start', description: 'Start the new members, which take no writes yet' },
  { action: 'Compare', description: 'Compare the two sides', interruptible: true },
  { action: 'Switch', description: "Switch over, if the source's revision has not moved" },
].map((step) => ({ ...step, exclusive: true }));

function quotaOf({ args = [], pod }: ClusterSpec): number {
  const flag = args.find((arg) => arg.startsWith(QUOTA_FLAG))?.slice(QUOTA_FLAG.length);
  const given = Number(flag ?? pod?.env?.find(({ name }) => name === 'ETCD_QUOTA_BACKEND_BYTES')?.value);
  return given < 0 ? Infinity : given || DEFAULT_QUOTA_BYTES;
}

function checkFit(spec: ClusterSpec, { members }: Observation): FieldProblem[] {
  const bytes = Math.max(...members.map(({ dbSizeBytes = 0 }) => dbSizeBytes));
  const tooOld = refusalOfVersion(spec.version, versionsOf(members).at(-1));
  const size = `The database is ${formatBytes(bytes)}`;
  return [
    ...problemIf(tooOld, 'spec.version', tooOld ?? ''),
    ...problemIf(
      compareQuantities(spec.storage?.size ?? 0, bytes) < 0,
      'spec.storage.size',
      `${size}, and would not fit. Raise it.`,
    ),
    ...problemIf(
      bytes >= quotaOf(spec),
      'spec.args',
      `${size}, and the quota would be ${formatBytes(quotaOf(spec))}. Give a larger ${QUOTA_FLAG}BYTES, or reclaim space first.`,
    ),
  ];
}

@Injectable()
export class SnapshotPlanner {
  constructor(
    private readonly members: Members,
    private readonly sides: Sides,
    private readonly sources: Sources,
    private readonly switchover: Switchover,
    private readonly placements: Placements,
  ) {}

  async plan(cluster: ClusterRecord, asked: MoveRequest, provider: ClusterProvider): Promise<ModePlan> {
    const observation = await this.members.observeOrRefuse(cluster, { everyVoter: false });
    if (await this.placements.isHeldByMove(observation.clusterId)) throw notSafe(HELD_BY_MOVE);
    const isManaged = this.sources.isManaged(cluster);
    const given = isManaged ? asked.spec : { ...(await this.specAsSeen(cluster, observation)), ...asked.spec };
    const request = {
      ...asked,
      spec: given,
      attempts: asked.attempts ?? 3,
      writeStopLimit: asked.writeStopLimit ?? '15m',
    };
    const spec = targetSpecOf(cluster, request, provider);
    const beside = await this.sides.areBeside(cluster.spec, spec);
    const problems = [
      ...problemIf(
        beside && provider.type === cluster.provider,
        'context',
        `The cluster runs there already, as ${provider.type}. Name another context.`,
      ),
      ...checkFit(spec, observation),
    ];
    if (problems.length > 0) throw refuse('Invalid', problems);
    if (alarmsOf(observation).includes('CORRUPT'))
      throw notSafe('The alarm CORRUPT is raised, and the copy would carry it. Replace the corrupt member first.');

    const lacksVolumes = await withDeadline(LOOK_TIMEOUT_MS, undefined, (signal) =>
      this.sources.lacksVolumes(cluster, signal),
    );
    const steps = [
      { action: 'Furnish', description: 'Make the new volumes, and what the new members share' },
      { action: 'StopWrites', description: 'Stop writes at the source, by raising its alarm NOSPACE', exclusive: true },
      ...COPY_STEPS,
      ...(await this.switchover.stepsAfter(cluster.spec, spec)),
    ];
    const warnings = [
      `Writes are refused from the snapshot until the switch, for ${request.writeStopLimit} at most. A probe that fails on an alarm restarts the source's members meanwhile.`,
      `The cluster gets a new ID. Applications must then dial status.endpoints${spec.tls?.enabled ? ', with the Secret in status.providerStatus.clientSecret' : ''}, before their leases run out.`,
      lacksVolumes &&
        'The members keep their data in their pods. Once they are stopped, their data is only in the backup.',
      !isEmpty(cluster.spec.providerOptions) &&
        `spec.providerOptions is for the ${cluster.provider} provider, and is left behind.`,
    ];
    return { spec, steps, warnings: warnings.filter((warning) => warning !== false), request };
  }

  /** An import's spec says nothing of what it runs. */
  private async specAsSeen(cluster: ClusterRecord, observation: Observation): Promise<TargetSpec> {
    const metrics = await this.members
      .use(cluster, leaderOf(observation), undefined, (leader) => leader.metrics(LOOK_TIMEOUT_MS))
      .catch(() => Buffer.alloc(0));
    const quota = gaugeIn(metrics, 'etcd_server_quota_backend_bytes') ?? DEFAULT_QUOTA_BYTES;
    return {
      size: Math.min(votersOf(observation).length, MAX_MEMBERS),
      version: versionsOf(observation.members).at(-1),
      ...(quota !== DEFAULT_QUOTA_BYTES && quota !== 0 && { args: [`${QUOTA_FLAG}${quota}`] }),
    };
  }
}
