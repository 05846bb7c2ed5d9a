import { Injectable } from '@nestjs/common';
import type { PlannedKeys } from '../../../api/going-back.js';
import type { RequestOf } from '../../../api/operation.js';
import { Reason } from '../../../api/reason.js';
import { alarmsOf } from '../../../clients/etcd/alarms.js';
import { isCompacted, isDenied } from '../../../clients/etcd/errors.js';
import { displayKey } from '../../../clients/etcd/key-bytes.js';
import { currentRevision, QUICK_TIMEOUT_MS } from '../../../clients/etcd/maintenance.js';
import type { MemberClient } from '../../../clients/etcd/member-client.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { blocked, wait } from '../../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { MemberAccess } from '../../../core/operations/member-access.js';
import { Performs } from '../../../core/operations/procedure-registry.js';
import {
  doneWith,
  notSafe,
  type Plan,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { Failure, Refusal } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { count, quote } from '../../../lib/words.js';
import { PastKeys, type PastState } from '../history/past-keys.js';
import { LiveKeys } from '../live-keys.js';
import { emptyTally, KeyRestorer, prefixOf, type RestoreTally } from './key-restorer.js';

type Request = RequestOf<'RestoreKeys'>;

interface Memo {
  past: PastState;
  clusterId?: string;
  startRevision: number;
  tally: RestoreTally;
}

/** How long a request compares keys, and how long it waits in all, which a large rebuild may exceed. */
const [COMPARING_MS, PLANNING_MS] = [15_000, 90_000];
/** A step holds up its cluster's passes, so it gives way this often. */
const SLICE_MS = 5000;
const NOTHING_TO_DO = 'There is no key to put back. If you expected some, check the prefix and the point';

function describeSource({ revision, time, backup }: PastState): string {
  return `${backup ? `the backup ${backup}, at ` : ''}revision ${revision}${time ? ` (${time})` : ''}`;
}

function describePlan({ counts, isPartial }: PlannedKeys, { mode }: Request): string[] {
  if (!isPartial && !Object.values(counts).some(Boolean)) return [`${NOTHING_TO_DO}.`];
  const amount = (keys: number): string => `${isPartial ? 'at least ' : ''}${count(keys, 'key')}`;
  const creates = `It makes ${amount(counts.create)} again`;
  const rest =
    mode === 'Exact'
      ? `, reverts ${amount(counts.revert)}, and deletes ${amount(counts.delete)}.`
      : ', and changes none that exists.';
  const ended = `It leaves out ${amount(counts.endedLease)} whose lease has ended. To put those back with no lease, set endedLeases to Detach.`;
  return [
    creates + rest,
    ...(counts.endedLease > 0 ? [ended] : []),
    ...(counts.delete > 0
      ? ['The keys that it deletes include any locks and sessions that are newer than that point.']
      : []),
    'The keys get new revisions. One whose lease still lives gets that lease again. One that somebody writes meanwhile is left alone.',
  ];
}

function describeTally({ counts }: RestoreTally): string {
  const parts = [
    `Made ${count(counts.create, 'key')} again`,
    counts.revert > 0 && `reverted ${counts.revert}`,
    counts.delete > 0 && `deleted ${counts.delete}`,
    counts.changed > 0 && `left ${counts.changed} that somebody wrote meanwhile`,
    counts.endedLease > 0 && `left out ${counts.endedLease} whose lease has ended`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** Puts the keys under a prefix back into the running cluster. It needs only etcd's API. */
@Performs('RestoreKeys')
@Injectable()
export class RestoreKeysProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly live: LiveKeys,
    private readonly past: PastKeys,
  ) {}

  async plan(cluster: ClusterRecord, request: Request): Promise<Plan<Request>> {
    const observation = await this.members.observeOrRefuse(cluster, { everyVoter: false });
    const [alarm] = alarmsOf(observation);
    if (alarm)
      throw notSafe(`The cluster has the alarm ${alarm}, and takes no writes. Clear that first: see etcdhub doctor.`);
    const prefix = prefixOf(request);
    const planned = (signal: AbortSignal): Promise<[Memo, PlannedKeys]> =>
      this.live.use(cluster, async (member) => {
        const past = await this.past.find(
          { namespace: cluster.namespace, name: cluster.name, cluster },
          request,
          prefix,
          signal,
        );
        const startRevision = await currentRevision(member.lean, QUICK_TIMEOUT_MS, prefix);
        const memo = { past, startRevision, clusterId: observation.clusterId, tally: emptyTally() };
        return [
          memo,
          await this.withRestorer(cluster, member, request, memo, signal, (one) => one.plan(Date.now() + COMPARING_MS)),
        ];
      });
    const timeout = new Refusal(
      'TooManyRequests',
      'The hub is still rebuilding that point, and goes on with it. Ask again in a minute.',
    );
    const [memo, keys] = await this.live.limited(cluster, () =>
      withDeadline(PLANNING_MS, undefined, planned, { timeout }),
    );
    const within = request.kubernetesNamespace ? ` of the Kubernetes namespace ${request.kubernetesNamespace}` : '';
    const description = `Put back the keys${within} under ${quote(displayKey(prefix))} from ${describeSource(memo.past)}`;
    return {
      steps: [{ action: 'Write', description, interruptible: true, memo: { ...memo } }],
      warnings: [...memo.past.notes, ...describePlan(keys, request)],
      request: { ...request, mode: request.mode ?? 'Missing', time: request.time && memo.past.time },
      keys,
    };
  }

  async run(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request, step, signal } = ctx;
    const memo = step.memo as unknown as Memo;
    const observation = await this.members.observe(cluster);
    if (!hasQuorum(observation)) return blocked(Reason.NoQuorum, observation.message);
    if (observation.clusterId !== memo.clusterId)
      throw new Failure('DataChanged', 'Another etcd has taken the place of the one that the keys were compared with.');
    const save = (): Promise<void> => (signal.throwIfAborted(), ctx.remember({ tally: memo.tally }));
    try {
      const isDone = await this.live.use(cluster, (member) =>
        this.withRestorer(cluster, member, request, memo, signal, (one) =>
          one.run(memo.tally, Date.now() + SLICE_MS, save),
        ),
      );
      if (!isDone) return wait('Writing', `${describeTally(memo.tally)} so far`, 0);
    } catch (error) {
      // The next run reads from the log, or from the present.
      if (isCompacted(error)) return wait('Compacted', `${describeTally(memo.tally)} so far`, 0);
      if (isDenied(error))
        throw new Failure('PermissionDenied', "etcd does not let the hub's user write these keys. Grant it more.");
      throw error instanceof Refusal && error.code === 'Invalid'
        ? new Failure('PointGone', error.problems[0]?.message ?? '')
        : error;
    }
    const { tooLarge } = memo.tally.counts;
    if (tooLarge > 0)
      throw new Failure(
        'TooLarge',
        `etcd refused ${count(tooLarge, 'key')} as too large. Raise its --max-request-bytes, and run this again.`,
      );
    const hint = Object.values(memo.tally.counts).some(Boolean) ? '' : `. ${NOTHING_TO_DO}`;
    return doneWith(`${describeTally(memo.tally)}, from ${describeSource(memo.past)}${hint}`);
  }

  /** What has been written stays. */
  undo({ step }: StepContext): Promise<StepResult> {
    return Promise.resolve(doneWith(`${describeTally((step.memo as unknown as Memo).tally)}, which stays so`));
  }

  private withRestorer<T>(
    cluster: ClusterRecord,
    client: MemberClient,
    request: Request,
    { past, startRevision }: Memo,
    signal: AbortSignal,
    work: (restorer: KeyRestorer) => Promise<T>,
  ): Promise<T> {
    const owner = { namespace: cluster.namespace, name: cluster.name, cluster };
    return this.past.use(owner, past, prefixOf(request), signal, (keys) =>
      work(
        new KeyRestorer(request, {
          past: keys,
          member: client.lean,
          isOneHistory: past.isOfThisEtcd,
          forkRevision: past.forkRevision,
          startRevision,
        }),
      ),
    );
  }
}
