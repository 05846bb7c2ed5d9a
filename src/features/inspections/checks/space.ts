import { memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import { isWarningOrCritical } from '../../../api/severity.js';
import { formatBytes, formatSpan } from '../../../lib/words.js';
import { extendTrend, msUntilFull, TREND_MS, type SizePoint } from '../forecast.js';
import { isFaultyMemberUnseen, maintenanceCommand, ok, type CheckContext, type Inspection } from '../inspection.js';
import { withoutMetrics } from './without-metrics.js';

const WARNING_SHARE = 0.8;
const CRITICAL_SHARE = 0.95;
/** How far ahead to warn from a trend that spans most of its four hours. A shorter trend warns four hours ahead. */
const LONG_HORIZON_MS = 3 * 86_400_000;

async function trendOf(check: CheckContext, bytes: number): Promise<SizePoint[]> {
  const memory = check.recall((): { points?: SizePoint[] } => ({}));
  memory.points ??= (await check.sizesSince(check.now - TREND_MS)).reduce(extendTrend, []);
  return (memory.points = extendTrend(memory.points, { time: check.now, bytes }));
}

export const space: Inspection = {
  cost: 'light',
  async inspect(check) {
    const metrics = await check.metrics();
    if (metrics.memberIds.length === 0) return withoutMetrics(metrics);
    const uses = check.members.flatMap((member) => {
      const [bytes, quotaBytes] = [member.dbSizeBytes, metrics.quotaOf(member.id)];
      return bytes && quotaBytes ? { member, bytes, quotaBytes, share: bytes / quotaBytes } : [];
    });
    const [fullest] = uses.sort((a, b) => b.share - a.share);
    if (!fullest) return ok('No member has a quota, so only its disk limits it.');

    const { member, bytes, quotaBytes, share } = fullest;
    const trend = await trendOf(check, Math.max(...uses.map((use) => use.bytes)));
    const fullInMs = share < 1 ? msUntilFull(trend, quotaBytes) : undefined;
    const horizonMs = check.now - (trend[0]?.time ?? check.now) > 0.75 * TREND_MS ? LONG_HORIZON_MS : TREND_MS;
    const hasForecast = fullInMs !== undefined && fullInMs < 365 * 86_400_000;
    const forecast = hasForecast ? ` At this rate it is full in ${formatSpan(fullInMs)}.` : '';
    const message = `${memberNameOf(member)} uses ${formatBytes(bytes)} of its quota of ${formatBytes(quotaBytes)} (${Math.floor(share * 100)}%).${forecast}`;
    const fullAt = hasForecast ? new Date(check.now + fullInMs).toISOString() : undefined;
    const details = { sizeBytes: bytes, quotaBytes, fullAt };
    // The forecast wavers, and a finding should not come and go with it.
    const margin = isWarningOrCritical(check.previous?.knownSeverity) ? 1.5 : 1;
    const wasSeen = ({ id }: MemberStatus): boolean => uses.some((use) => use.member.id === id);
    if (share < WARNING_SHARE && (fullInMs ?? Infinity) > margin * horizonMs)
      return isFaultyMemberUnseen(check, wasSeen) ? undefined : ok(message, details);
    const isMostlyFree = (member.dbSizeInUseBytes || bytes) < 0.75 * bytes;
    return {
      severity: share > CRITICAL_SHARE ? 'critical' : 'warning',
      message,
      remedy: isMostlyFree
        ? `${maintenanceCommand(check, 'defragment')}: only ${formatBytes(member.dbSizeInUseBytes ?? 0)} is in use.`
        : `${maintenanceCommand(check, 'reclaim-space')} to drop the history. If live keys fill it, delete some or raise --quota-backend-bytes; the inspection "request" shows what is written.`,
      members: [member.id],
      details,
    };
  },
};
