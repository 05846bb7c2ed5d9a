import { alarmsOf } from '../../etcd/alarms.js';
import { compareMembers, isBehind, type Comparison } from '../../etcd/comparison.js';
import { isDenied } from '../../etcd/errors.js';
import type { MemberClient } from '../../etcd/member-client.js';
import { hasQuorum } from '../../etcd/survey.js';
import { nameOf, type MemberStatus } from '../../resources/cluster-status.js';
import type { JsonObject } from '../../support/json.js';
import { durationMs, withDeadline } from '../../support/time.js';
import { listOf } from '../../support/words.js';
import { idsOf, isHubManaged, ok, type Inspection, type Scene, type Verdict } from '../inspection.js';

const GIB = 2 ** 30;
/** With a round of a minute, two hours: etcd's advice for a full hash. */
const ROUNDS_PER_GIB = 120;
const FEWEST_ROUNDS = 5;
/** Up to this size a hash takes a moment, and the polls' connections will do. New ones would cost the hub more. */
const SHARED_CONNECTION_GIB = 1 / 8;
const COMPARISON_TIMEOUT_MS = 300_000;

function gibibytesOf({ members }: Scene): number {
  return Math.max(0, ...members.map(({ dbSizeInUseBytes, dbSizeBytes = 0 }) => dbSizeInUseBytes || dbSizeBytes)) / GIB;
}

function votersIn({ members }: Scene): MemberStatus[] {
  return members.filter(({ role }) => role !== 'Learner');
}

function namesOf({ members }: Scene, ids: string[]): string {
  return listOf(members.filter(({ id }) => ids.includes(id)).map(nameOf));
}

function detailsOf({ evidence }: Comparison): JsonObject {
  const counts = evidence.flatMap(({ hash }) => hash?.keyCount ?? []);
  return {
    revisionGap: Math.max(0, ...evidence.flatMap((a) => evidence.map((b) => b.revisions[0] - a.revisions[1]))),
    keyCountGap: counts.length > 0 ? Math.max(...counts) - Math.min(...counts) : undefined,
    hashes: evidence.flatMap(({ id, hash }) => (hash ? { member: id, revision: hash.revision, hash: hash.value } : [])),
  };
}

function divergence(scene: Scene, { evidence, odd: named }: Comparison): Verdict {
  // While another member is away there is no majority, and the one that was odd still is.
  const odd = named.length > 0 ? named : evidence.flatMap(({ id }) => (scene.previous?.members.includes(id) ? id : []));
  const isGap = evidence.some((a) => evidence.some((b) => isBehind(a, b)));
  const figures = evidence.map(
    ({ id, revisions, hash }) => `${namesOf(scene, [id])} ${isGap ? revisions[1] : hash?.value}`,
  );
  const proof = isGap
    ? `With the whole log applied, the revisions are: ${figures.join(', ')}.`
    : `The hashes at revision ${evidence.find(({ hash }) => hash)?.hash?.revision} are: ${figures.join(', ')}.`;
  if (odd.length === 0) {
    const remedy =
      'Stop the writers, save a snapshot of each member with etcdctl, and compare them. Then restore the right one, or a backup.';
    return {
      severity: 'critical',
      message: `The members hold different data, and no majority agrees. ${proof}`,
      remedy,
    };
  }
  const replace = isHubManaged(scene.cluster)
    ? `Run "etcdhub replace-member ${scene.name} ${namesOf(scene, odd.slice(0, 1))} --keep-volume".`
    : 'Keep a copy of its data, remove it from etcd, and only then add a new member.';
  return {
    severity: 'critical',
    message: `${namesOf(scene, odd)} holds other data than the majority. ${proof}`,
    remedy: `${replace} Add no member before that: a new one copies the leader's data.`,
    members: odd,
  };
}

export function judge(scene: Scene, comparison: Comparison, hashed: boolean): Verdict {
  const { outcome, evidence } = comparison;
  if (outcome === 'different') return divergence(scene, comparison);
  const absent = idsOf(votersIn(scene)).filter((id) => !evidence.some((one) => one.id === id));
  const leftOut = absent.length > 0 ? ` Down or lagging, and so left out: ${namesOf(scene, absent)}.` : '';
  const { knownSeverity, members: odd = [] } = scene.previous ?? {};
  const mayBeOdd = (id: string): boolean => knownSeverity === 'critical' && (odd.length === 0 || odd.includes(id));
  if (outcome === 'inconclusive' || absent.some(mayBeOdd)) {
    const message = `The members could not be compared.${leftOut || ' Each try met a compaction, or a member that gave no hash.'}`;
    return { severity: 'unknown', message, remedy: 'Nothing, unless it lasts: the hub tries again.' };
  }
  if (hashed)
    return ok(`${evidence.length} members have the same hash at revision ${evidence[0]?.hash?.revision}.${leftOut}`);
  const remedy = 'To hash all the same, set spec.inspections.consistency.enabled.';
  return {
    ...ok(`The revisions agree. Data above 1 GiB is not hashed, since that holds up a member's writes.${leftOut}`),
    remedy,
  };
}

export const consistency: Inspection = {
  cost: 'heavy',
  intervalMs(scene) {
    const { cluster, previous, reading, roundMs } = scene;
    const given = cluster.spec.inspections?.consistency?.interval;
    const intervalMs = given
      ? durationMs(given)
      : roundMs * Math.max(FEWEST_ROUNDS, ROUNDS_PER_GIB * gibibytesOf(scene));
    // The alarm's remedy rests on this finding.
    const isOutdated = previous && +previous.checkedAt <= Date.parse(reading.detail.healthChangedAt);
    if (isOutdated && alarmsOf(reading.detail).includes('CORRUPT')) return 0;
    // Members mostly diverge in a crash, so one that has come back is checked sooner.
    const isUndisturbed =
      previous?.severity === 'ok' && Date.parse(reading.detail.healthChangedAt) < +previous.checkedAt;
    return isUndisturbed ? intervalMs : intervalMs / FEWEST_ROUNDS;
  },
  async inspect(scene) {
    const { cluster, previous } = scene;
    const voters = votersIn(scene);
    if (voters.length === 1) return ok('A single member has none to differ from.');
    if (!hasQuorum(scene.reading))
      return { severity: 'unknown', message: 'Without quorum, lag cannot be told from divergence.' };
    if (cluster.operation) return undefined;
    const hashed =
      gibibytesOf(scene) <= 1 ||
      cluster.spec.inspections?.consistency?.enabled === true ||
      previous?.knownSeverity === 'critical' ||
      alarmsOf(scene.reading.detail).includes('CORRUPT');
    const isLong = gibibytesOf(scene) > SHARED_CONNECTION_GIB;
    const clients = new Map(
      voters.flatMap((voter): [string, MemberClient][] => {
        const client = scene.clientOf(voter);
        return client ? [[voter.id, isLong ? client.twin() : client]] : [];
      }),
    );
    // By size, or a member that freezes while it hashes a few keys would hold up the inspection for minutes.
    const hashTimeoutMs = Math.min(15_000 + 120_000 * gibibytesOf(scene), 300_000);
    try {
      const comparison = await withDeadline(COMPARISON_TIMEOUT_MS, scene.ended, (signal) =>
        compareMembers(clients, { voters: voters.length, hashed, hashTimeoutMs, signal }),
      );
      return { ...judge(scene, comparison, hashed), details: detailsOf(comparison) };
    } catch (error) {
      if (!isDenied(error)) throw error;
      return {
        severity: 'unknown',
        message: "etcd does not let the hub's user hash the data.",
        remedy: 'Grant it the root role.',
      };
    } finally {
      if (isLong) for (const client of clients.values()) client.close();
    }
  },
};
