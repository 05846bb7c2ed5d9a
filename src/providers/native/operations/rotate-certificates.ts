import { Injectable } from '@nestjs/common';
import type { RequestOf } from '../../../api/operation.js';
import { ProviderScopeFactory } from '../../../core/access/provider-scope-factory.js';
import { blocked, done, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { ClusterScope } from '../../../core/contract/scope.js';
import { requireScope } from '../../../core/contract/siblings.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { MemberAccess, votersOf } from '../../../core/operations/member-access.js';
import { Performs } from '../../../core/operations/procedure-registry.js';
import {
  doneWith,
  RESTART_DOWNTIME_WARNING,
  type Plan,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { invalid } from '../../../lib/errors.js';
import { durationMs } from '../../../lib/time.js';
import { abandonAuthority, openAuthority, prepareAuthority, switchAuthority } from '../../operator-kit/authority.js';
import { isAllReissued, trustsNextAuthority } from '../certificate-checks.js';

type Request = RequestOf<'RotateCertificates'>;

/** However short the overlap, the old CA stays until the members have their new certificates. */
const HANDOVER_MS = 3_600_000;

/** The end time is stored before it is acted on, so that a step which runs again writes the same time. */
async function endOfOverlap(ctx: StepContext<Request>, overlapMs: number): Promise<Date> {
  const { action, memo } = ctx.step;
  const lastsMs = action === 'Reissue' ? Math.max(overlapMs, HANDOVER_MS) : overlapMs;
  const isOutlived = lastsMs > 0 && Number(memo.wanted) < Date.now() + lastsMs / 2;
  if (!memo.wanted || isOutlived) await ctx.remember({ wanted: Date.now() + lastsMs });
  return new Date(Number(memo.wanted));
}

/** Changes the peers' CA and certificates, and follows the update hook, which ends each change with a handshake. */
@Performs('RotateCertificates')
@Injectable()
export class RotateCertificatesProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly scopes: ProviderScopeFactory,
  ) {}

  async plan(cluster: ClusterRecord, request: Request): Promise<Plan<Request>> {
    if (!cluster.spec.tls?.enabled)
      throw invalid('type', 'The cluster has no certificates: spec.tls.enabled is false.');
    const observation = await this.members.observeOrRefuse(cluster);
    const { overlap = '7d' } = request;
    const endsAtOnce = durationMs(overlap) === 0;
    const isNamed = (cluster.spec.tls.caSecretRef ?? cluster.spec.tls.issuerRef) !== undefined;
    const steps = [
      {
        action: 'Trust',
        description: `${isNamed ? 'Read the CA that spec.tls names' : 'Make a new CA'}, and restart each member to trust it beside the old one`,
      },
      { action: 'Reissue', description: 'Issue every certificate from the new CA, and see each member show its own' },
      endsAtOnce
        ? { action: 'Retire', description: 'Restart each member to trust only the new CA' }
        : { action: 'Retire', description: `Keep the old CA trusted for ${overlap}` },
    ];
    const warnings = [
      endsAtOnce
        ? 'Applications are refused until they have read their certificate from the client Secret again.'
        : `Applications must read their certificate from the client Secret again within ${overlap}. Each member then restarts once more.`,
      isNamed && 'If that CA has not changed, this only sets for how long the former one is trusted.',
      request.cutOff === true &&
        'They must read ca.crt again too. A Kubernetes API server does so only when it is restarted.',
      cluster.progress.published.providerStatus.formerCATrustedUntil !== undefined &&
        'The overlap of the last rotation ends with this one.',
      votersOf(observation).length < 3 && RESTART_DOWNTIME_WARNING,
    ];
    return { steps, warnings: warnings.filter((warning) => warning !== false), request: { ...request, overlap } };
  }

  async run(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request, step, signal } = ctx;
    const scope = (await this.scopes.open(cluster)).at(signal);
    const overlapMs = durationMs(request.overlap ?? '');
    if (step.action === 'Trust') {
      if (!(await prepareAuthority(scope, Date.parse(ctx.operation.steps[0]?.startTime ?? ''))))
        return this.keepAuthority(ctx, scope);
    } else if (!step.memo.until) {
      const until = await switchAuthority(scope, await endOfOverlap(ctx, overlapMs), request.cutOff === true);
      await ctx.remember({ until: until.toISOString() });
    }
    const progress = await ctx.followEngine();
    if (progress.outcome !== 'done') return progress;
    if (step.action === 'Reissue' && !(await isAllReissued(scope)))
      return wait('Signing', 'Waiting for the issuer to sign', 500);
    if (step.action === 'Reissue') return doneWith('A new handshake with each member shows its new certificate');
    if (step.action === 'Retire') {
      const old = overlapMs > 0 ? `is trusted until ${String(step.memo.until)}` : 'is no longer trusted';
      return doneWith(`Every member shows a certificate from the new CA. The old one ${old}`);
    }
    for (const peer of await scope.peers.list()) {
      if (peer.state !== 'Removed' && !(await trustsNextAuthority(requireScope(scope, peer.placementId), peer)))
        return blocked('NotTrusted', `${peer.name} does not accept a certificate from the new CA. Delete its pod`);
    }
    return doneWith('Every member accepts a certificate from the new CA');
  }

  /** The spec names the CA that signs already, so all that is left to do is to end the overlap of the last rotation. */
  private async keepAuthority(ctx: StepContext<Request>, scope: ClusterScope): Promise<StepResult> {
    const { former, predecessors } = await openAuthority(scope);
    const [last] = ctx.operation.steps.slice(-1).map(({ action, description }) => ({ action, description }));
    const progress = await ctx.followEngine();
    if (progress.outcome !== 'done') return progress;
    await ctx.replan(last && (former ?? (ctx.request.cutOff && predecessors?.[0])) ? [last] : []);
    return doneWith('The CA that spec.tls names has not changed, so no certificate is issued again');
  }

  async undo({ cluster, signal }: StepContext): Promise<HookResult> {
    await abandonAuthority((await this.scopes.open(cluster)).at(signal));
    return done;
  }
}
