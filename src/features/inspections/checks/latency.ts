import { memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import { compareSeverities } from '../../../api/severity.js';
import { listOf } from '../../../lib/words.js';
import { isFaultyMemberUnseen, ok, type CheckContext, type Inspection, type InspectionResult } from '../inspection.js';
import type { Latency, MetricsWindow } from '../metrics-window.js';
import { withoutMetrics } from './without-metrics.js';

/** The figures are those of etcd's own alerts. */
interface Limit {
  latency: Latency;
  aboveMs: number;
  severity: 'warning' | 'critical';
}

interface Breach extends Limit {
  member: MemberStatus;
  ms: number;
}

const SUSTAINED_ROUNDS = 10;
const WORDS: Record<Latency, string> = { fsync: 'WAL fsync', commit: 'backend commit', peer: 'peer round trip' };

/** The breaches that have lasted. A breach that was reported before this hub took over counts at once. */
function sustainedBreaches(check: CheckContext, metrics: MetricsWindow, limits: Limit[]): Breach[] {
  const memory = check.recall(() => ({ rounds: new Map<string, number>() }));
  const [earlier, reported] = [memory.rounds, check.previous?.knownSeverity ?? 'ok'];
  memory.rounds = new Map();
  return limits.flatMap((limit) =>
    check.members.flatMap((member) => {
      const ms = metrics.p99Of(member.id, limit.latency) ?? 0;
      if (ms <= limit.aboveMs) return [];
      const key = `${member.id} ${limit.latency} ${limit.severity}`;
      const rounds = (earlier.get(key) ?? 0) + 1;
      memory.rounds.set(key, rounds);
      const wasReported =
        compareSeverities(reported, limit.severity) <= 0 && check.previous?.members.includes(member.id);
      return rounds > SUSTAINED_ROUNDS || wasReported ? { ...limit, member, ms } : [];
    }),
  );
}

function latencyInspection(limits: Limit[], remedy: string): Inspection {
  const latencies = [...new Set(limits.map(({ latency }) => latency))];
  async function inspect(check: CheckContext): Promise<InspectionResult | undefined> {
    const metrics = await check.metrics();
    if (metrics.memberIds.length === 0) return withoutMetrics(metrics);
    const measured = latencies.flatMap((latency) => {
      const ms = metrics.worstP99(latency);
      return ms === undefined ? [] : { latency, ms: Number(ms.toPrecision(3)) };
    });
    const details = Object.fromEntries(measured.map(({ latency, ms }) => [`${latency}P99Ms`, ms]));
    const breaches = sustainedBreaches(check, metrics, limits);
    const [worst] = breaches;
    if (worst) {
      const slow = [...new Set(breaches.map(({ member }) => member))];
      const others = slow.length > 1 ? ` Also slow: ${listOf(slow.slice(1).map(memberNameOf))}.` : '';
      const message = `The p99 ${WORDS[worst.latency]} of ${memberNameOf(worst.member)} is ${Math.round(worst.ms)} ms, and has stayed above ${worst.aboveMs} ms.${others}`;
      return { severity: worst.severity, message, remedy, members: slow.map(({ id }) => id), details };
    }
    // A first sample averages over the member's whole life, so it must not clear a finding.
    if (isFaultyMemberUnseen(check, ({ id }) => metrics.roundsOf(id) > 0)) return undefined;
    const figures = measured.map(({ latency, ms }) => `${WORDS[latency]} ${ms} ms`).join(', ');
    const isHigh = measured.some(({ latency, ms }) =>
      limits.some((limit) => limit.latency === latency && ms > limit.aboveMs),
    );
    return ok(
      figures
        ? `The highest p99: ${figures}.${isHigh ? ' That is high, and becomes a finding if it lasts.' : ''}`
        : 'The members had nothing to measure lately.',
      details,
    );
  }
  return { cost: 'light', inspect };
}

export const disk = latencyInspection(
  [
    { latency: 'fsync', aboveMs: 1000, severity: 'critical' },
    { latency: 'fsync', aboveMs: 500, severity: 'warning' },
    { latency: 'commit', aboveMs: 250, severity: 'warning' },
  ],
  'Find what shares its disk, or give it a faster one: a sound disk has a p99 fsync under 10 ms. If it is the leader, move the leadership off it.',
);

export const network = latencyInspection(
  [{ latency: 'peer', aboveMs: 150, severity: 'warning' }],
  'Look for a congested link, or a member that is short of CPU. Members that are far apart need a longer --heartbeat-interval and --election-timeout.',
);
