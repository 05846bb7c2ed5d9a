import { memberNameOf } from '../../../api/cluster-status.js';
import { alarmsOf } from '../../../clients/etcd/alarms.js';
import { compareMembers, isBehind, type MemberComparison } from '../../../clients/etcd/comparison.js';
import { isDenied } from '../../../clients/etcd/errors.js';
import type { EtcdCaller, MemberClient } from '../../../clients/etcd/member-client.js';
import { votersAmong } from '../../../clients/etcd/quorum.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import type { JsonObject } from '../../../lib/json.js';
import { durationMs, withDeadline } from '../../../lib/time.js';
import { listOf } from '../../../lib/words.js';
import { idsOf, ok, type CheckContext, type Inspection, type InspectionResult } from '../inspection.js';

const GIB = 2 ** 30;
/** With a round of a minute, two hours: etcd's advice for a full hash. */
const ROUNDS_PER_GIB = 120;
const FEWEST_ROUNDS = 5;
/** Up to this size a hash is quick, and uses the poller's connections. Dedicated ones would cost the hub more. */
const SHARED_CONNECTION_GIB = 1 / 8;
const COMPARISON_TIMEOUT_MS = 300_000;

function gibibytesOf({ members }: CheckContext): number {
  return Math.max(0, ...members.map(({ dbSizeInUseBytes, dbSizeBytes = 0 }) => dbSizeInUseBytes || dbSizeBytes)) / GIB;
}

function namesOf({ members }: CheckContext, ids: string[]): string {
  return listOf(members.filter(({ id }) => ids.includes(id)).map(memberNameOf));
}

function detailsOf({ evidence }: MemberComparison): JsonObject {
  const counts = evidence.flatMap(({ hash }) => hash?.keyCount ?? []);
  return {
    revisionGap: Math.max(0, ...evidence.flatMap((a) => evidence.map((b) => b.revisions[0] - a.revisions[1]))),
    keyCountGap: counts.length > 0 ? Math.max(...counts) - Math.min(...counts) : undefined,
    hashes: evidence.flatMap(({ id, hash }) => (hash ? { member: id, revision: hash.revision, hash: hash.value } : [])),
  };
}

function divergence(check: CheckContext, { evidence, odd: named }: MemberComparison): InspectionResult {
  // While another member is down there is no majority, so the member that last diverged is still blamed.
  const odd = named.length > 0 ? named : evidence.flatMap(({ id }) => (check.previous?.members.includes(id) ? id : []));
  const isGap = evidence.some((a) => evidence.some((b) => isBehind(a, b)));
  const figures = evidence.map(
    ({ id, revisions, hash }) => `${namesOf(check, [id])} ${isGap ? revisions[1] : hash?.value}`,
  );
  const proof = isGap
    ? `With the whole log applied, the revisions are: ${figures.join(', ')}.`
    : `The hashes at revision ${evidence.find(({ hash }) => hash)?.hash?.revision} are: ${figures.join(', ')}.`;
  if (odd.length === 0) {
    const remedy =
      'Stop the writers, save a snapshot of each member with etcdctl, and compare them. Then restore the right one, or a backup.';
    const message = `The members hold different data, and no majority agrees. ${proof}`;
    return { severity: 'critical', message, remedy };
  }
  const replace = check.offers('ReplaceMember')
    ? `Run "etcdhub replace-member ${check.name} ${namesOf(check, odd.slice(0, 1))} --keep-volume".`
    : 'Keep a copy of its data, remove it from etcd, and only then add a new member.';
  return {
    severity: 'critical',
    message: `${namesOf(check, odd)} holds other data than the majority. ${proof}`,
    remedy: `${replace} Add no member before that: a new one copies the leader's data.`,
    members: odd,
  };
}

export function judgeComparison(check: CheckContext, comparison: MemberComparison, hashed: boolean): InspectionResult {
  const { outcome, evidence } = comparison;
  if (outcome === 'different') return divergence(check, comparison);
  const absent = idsOf(votersAmong(check.members)).filter((id) => !evidence.some((one) => one.id === id));
  const leftOut = absent.length > 0 ? ` Down or lagging, and so left out: ${namesOf(check, absent)}.` : '';
  const { knownSeverity, members: odd = [] } = check.previous ?? {};
  const mayHaveDiverged = (id: string): boolean =>
    knownSeverity === 'critical' && (odd.length === 0 || odd.includes(id));
  if (outcome === 'inconclusive' || absent.some(mayHaveDiverged)) {
    const message = `The members could not be compared.${leftOut || ' Each try met a compaction, or a member that gave no hash.'}`;
    return { severity: 'unknown', message, remedy: 'Nothing, unless it lasts: the hub tries again.' };
  }
  if (hashed)
    return ok(`${evidence.length} members have the same hash at revision ${evidence[0]?.hash?.revision}.${leftOut}`);
  const remedy = 'To hash all the same, set spec.inspections.consistency.enabled.';
  const message = `The revisions agree. Data above 1 GiB is not hashed, since that holds up a member's writes.${leftOut}`;
  return { ...ok(message), remedy };
}

export const consistency: Inspection = {
  cost: 'heavy',
  intervalMs(check) {
    const { cluster, previous, reading, roundMs } = check;
    const given = cluster.spec.inspections?.consistency?.interval;
    const intervalMs = given
      ? durationMs(given)
      : roundMs * Math.max(FEWEST_ROUNDS, ROUNDS_PER_GIB * gibibytesOf(check));
    // The remedy of a CORRUPT alarm refers to this finding, so the finding is refreshed at once.
    const isOutdated = previous && +previous.checkedAt <= Date.parse(reading.detail.healthChangedAt);
    if (isOutdated && alarmsOf(reading.detail).includes('CORRUPT')) return 0;
    // Members mostly diverge in a crash, so a cluster whose health has changed is checked sooner.
    const isUndisturbed =
      previous?.severity === 'ok' && Date.parse(reading.detail.healthChangedAt) < +previous.checkedAt;
    return isUndisturbed ? intervalMs : intervalMs / FEWEST_ROUNDS;
  },
  async inspect(check) {
    const { cluster, previous } = check;
    const voters = votersAmong(check.members);
    if (voters.length === 1) return ok('A single member has none to differ from.');
    if (!hasQuorum(check.reading))
      return { severity: 'unknown', message: 'Without quorum, lag cannot be told from divergence.' };
    if (cluster.operation) return undefined;
    const hashed =
      gibibytesOf(check) <= 1 ||
      cluster.spec.inspections?.consistency?.enabled === true ||
      previous?.knownSeverity === 'critical' ||
      alarmsOf(check.reading.detail).includes('CORRUPT');
    const isLong = gibibytesOf(check) > SHARED_CONNECTION_GIB;
    const dedicated: MemberClient[] = [];
    const clients = new Map<string, EtcdCaller>();
    for (const voter of voters) {
      const client = isLong ? check.clientOf(voter)?.dedicatedConnection() : check.clientOf(voter);
      if (client) clients.set(voter.id, client.lean);
      if (client && isLong) dedicated.push(client);
    }
    // The timeout scales with size, or a member that freezes on a few keys would delay the inspection for minutes.
    const hashTimeoutMs = Math.min(15_000 + 120_000 * gibibytesOf(check), 300_000);
    try {
      const comparison = await withDeadline(COMPARISON_TIMEOUT_MS, check.ended, (signal) =>
        compareMembers(clients, { voters: voters.length, hashed, hashTimeoutMs, signal }),
      );
      return { ...judgeComparison(check, comparison, hashed), details: detailsOf(comparison) };
    } catch (error) {
      if (!isDenied(error)) throw error;
      const message = "etcd does not let the hub's user hash the data.";
      return { severity: 'unknown', message, remedy: 'Grant it the root role.' };
    } finally {
      for (const client of dedicated) client.close();
    }
  },
};
