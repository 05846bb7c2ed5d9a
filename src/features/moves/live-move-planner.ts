import { Injectable } from '@nestjs/common';
import type { ClusterSpec } from '../../api/cluster.js';
import { limitsSources, SOURCE_RANGES_ANNOTATION } from '../../api/exposure.js';
import type { ClusterProvider } from '../../core/contract/provider.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { PeerStore } from '../../core/inventory/clusters/peer.store.js';
import type { BridgedPlacement } from '../../core/inventory/clusters/placement.js';
import { MemberAccess } from '../../core/operations/member-access.js';
import { PAUSE } from '../../core/operations/operation.entity.js';
import { notSafe, RESTART_DOWNTIME_WARNING, type Plan, type PlannedStep } from '../../core/operations/procedure.js';
import { invalid, problemIf, refuse } from '../../lib/errors.js';
import { sameJson } from '../../lib/json.js';
import { listOf, sentence } from '../../lib/words.js';
import { PlacementAccess } from './placement-access.js';
import { targetSpecOf, type ModePlan, type MoveRequest } from './target-spec.js';

/** The provider's update hook does all of this work. The steps only show how far it has come. */
function crossingSteps(away: number, { context, pause }: MoveRequest): PlannedStep[] {
  const replacements = Array.from({ length: away }, (_, index) => ({
    action: 'Replace',
    description: `Add a member in context ${context}, and remove an old one (${index + 1} of ${away})`,
    memo: { remaining: away - index - 1 },
  }));
  const ending = [
    { action: 'Add', description: `Add the last member in context ${context}` },
    { action: PAUSE, description: 'Pause, so that applications can be given the new endpoints' },
    { action: 'Replace', description: 'Remove the last old member', memo: { remaining: 0 } },
  ];
  return [
    { action: 'Bridge', description: 'Give each member an outside address and a certificate for it, and restart it' },
    ...(pause && away > 0 ? [...replacements.slice(0, -1), ...ending] : replacements),
    { action: 'Land', description: 'Take the outside addresses away again, and restart each member' },
  ];
}

function warningsFor({ spec: from }: ClusterRecord, spec: ClusterSpec, { pause }: MoveRequest): string[] {
  const { size = 0 } = spec;
  const advice = pause ? 'at the pause' : 'before the last old member leaves. To have time for that, ask for a pause';
  return [
    spec.expose?.type === 'ClusterIP'
      ? `The cluster's address works only inside a context. Applications in ${from.context} must move as well, ${advice}.`
      : `The endpoints in context ${from.context} will end. Give applications the new ones ${advice}.`,
    'The volume claim of each old member is deleted once etcd has let it go.',
    size < 3 && RESTART_DOWNTIME_WARNING,
    size === 1 &&
      pause === true &&
      'During the pause, the cluster takes writes only while both contexts and their link are up.',
    !spec.tls?.enabled &&
      'The cluster has no TLS. Its data crosses in the clear, and whoever reaches the outside addresses can change it.',
  ].filter((warning) => warning !== false);
}

@Injectable()
export class LiveMovePlanner {
  constructor(
    private readonly members: MemberAccess,
    private readonly peers: PeerStore,
    private readonly access: PlacementAccess,
  ) {}

  async plan(cluster: ClusterRecord, request: MoveRequest, provider: ClusterProvider): Promise<ModePlan> {
    if (provider.type !== cluster.provider || !provider.bridging) {
      const message = `Live needs a cluster whose members the hub manages, and this one is ${cluster.provider}. Use Snapshot.`;
      throw invalid('mode', message);
    }
    const spec = targetSpecOf(cluster, request, provider);
    const fixed = (['size', 'version', 'tls'] as const).filter((field) => !sameJson(spec[field], cluster.spec[field]));
    const problems = [
      ...fixed.map((field) => ({
        path: `spec.${field}`,
        message: 'Cannot change in a live move. Remove it, or use the mode Snapshot.',
      })),
      ...problemIf(
        request.network === 'LoadBalancer' && !spec.tls?.enabled && !limitsSources(request.serviceAnnotations),
        'network',
        `The cluster has no TLS, so a load balancer would open its members to anyone. Name the sources in serviceAnnotations, as ${SOURCE_RANGES_ANNOTATION}.`,
      ),
      ...problemIf(
        await this.access.inSameKubernetesCluster(cluster.spec, spec),
        'context',
        `The cluster is in that Kubernetes cluster already, as context ${cluster.context}. Name another.`,
      ),
    ];
    if (problems.length > 0) throw refuse('Invalid', problems);
    const { health, message } = await this.members.observeOrRefuse(cluster);
    if (health !== 'Healthy') throw notSafe(`A live move needs a healthy cluster. ${sentence(message)}`);
    const { synced, observedGeneration } = cluster.progress;
    if (synced?.status !== 'True' || observedGeneration !== cluster.generation)
      throw notSafe(
        `The hub is still carrying out the spec. ${sentence(synced?.message ?? '')} Wait until it is Ready.`,
      );
    const steps = [
      { action: 'Probe', description: 'Dial each context from inside both, and measure the round trip' },
      { action: 'Furnish', description: `Make the Services and Secrets in context ${spec.context}` },
      ...crossingSteps(spec.size ?? 0, request),
    ];
    const completed = { ...request, network: request.network ?? 'NodePort' };
    return { spec, steps, warnings: warningsFor(cluster, spec, request), request: completed };
  }

  /** Plans for a cluster whose last move ended while it had members in both contexts. */
  async redirect(cluster: ClusterRecord, other: BridgedPlacement, request: MoveRequest): Promise<Plan<MoveRequest>> {
    const open = [cluster.context ?? '', ...(other.lost ? [] : [other.spec.context ?? ''])];
    const state = 'The cluster is still between two contexts';
    const problems = [
      ...problemIf(
        !open.includes(request.context ?? ''),
        'context',
        `${state}. First take it to one of: ${listOf(open)}.`,
      ),
      ...problemIf(request.mode !== 'Live', 'mode', `${state}, and can only go on Live.`),
      ...(['spec', 'network', 'serviceAnnotations'] as const).flatMap((field) =>
        problemIf(request[field], field, `${state}, and goes on as it began. Remove it.`),
      ),
    ];
    if (problems.length > 0) throw refuse('Invalid', problems);
    const away = (await this.peers.present(cluster)).filter(({ context }) => context !== request.context);
    return { steps: crossingSteps(away.length, request), warnings: [], request };
  }
}
