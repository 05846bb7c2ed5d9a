import { nameOf } from '../../resources/cluster-status.js';
import { isTrouble } from '../../resources/severity.js';
import { formatBytes, formatSpan } from '../../support/words.js';
import { extendTrend, msUntilFull, TREND_MS, type SizeAt } from '../forecast.js';
import { maintenanceCommand, isAtFaultUnseen, ok, type Inspection, type Scene } from '../inspection.js';
import { withoutMetrics } from './without-metrics.js';

const WARNING_SHARE = 0.8;
const CRITICAL_SHARE = 0.95;
/** A trend that spans most of its four hours is believed this far ahead. A shorter one, only for four hours. */
const LONG_NOTICE_MS = 3 * 86_400_000;

async function trendOf(scene: Scene, bytes: number): Promise<SizeAt[]> {
  const memory = scene.recall((): { points?: SizeAt[] } => ({}));
  memory.points ??= (await scene.sizesSince(scene.now - TREND_MS)).reduce(extendTrend, []);
  return (memory.points = extendTrend(memory.points, { time: scene.now, bytes }));
}

export const space: Inspection = {
  cost: 'light',
  async inspect(scene) {
    const metrics = await scene.metrics();
    if (metrics.memberIds.length === 0) return withoutMetrics(metrics);
    const uses = scene.members.flatMap((member) => {
      const [bytes, quotaBytes] = [member.dbSizeBytes, metrics.quotaOf(member.id)];
      return bytes && quotaBytes ? { member, bytes, quotaBytes, share: bytes / quotaBytes } : [];
    });
    const [fullest] = uses.sort((a, b) => b.share - a.share);
    if (!fullest) return ok('No member has a quota, so only its disk limits it.');

    const { member, bytes, quotaBytes, share } = fullest;
    const trend = await trendOf(scene, Math.max(...uses.map((use) => use.bytes)));
    const fullInMs = share < 1 ? msUntilFull(trend, quotaBytes) : undefined;
    const noticeMs = scene.now - (trend[0]?.time ?? scene.now) > 0.75 * TREND_MS ? LONG_NOTICE_MS : TREND_MS;
    const isForeseen = fullInMs !== undefined && fullInMs < 365 * 86_400_000;
    const forecast = isForeseen ? ` At this rate it is full in ${formatSpan(fullInMs)}.` : '';
    const message = `${nameOf(member)} uses ${formatBytes(bytes)} of its quota of ${formatBytes(quotaBytes)} (${Math.floor(share * 100)}%).${forecast}`;
    const details = {
      sizeBytes: bytes,
      quotaBytes,
      fullAt: isForeseen ? new Date(scene.now + fullInMs).toISOString() : undefined,
    };
    // The forecast wavers, and a finding should not come and go with it.
    const margin = isTrouble(scene.previous?.knownSeverity) ? 1.5 : 1;
    if (share < WARNING_SHARE && (fullInMs ?? Infinity) > margin * noticeMs)
      return isAtFaultUnseen(scene, (one) => uses.some((use) => use.member.id === one.id))
        ? undefined
        : ok(message, details);
    const isMostlyFree = (member.dbSizeInUseBytes || bytes) < 0.75 * bytes;
    return {
      severity: share > CRITICAL_SHARE ? 'critical' : 'warning',
      message,
      remedy: isMostlyFree
        ? `${maintenanceCommand(scene, 'defragment')}: only ${formatBytes(member.dbSizeInUseBytes ?? 0)} is in use.`
        : `${maintenanceCommand(scene, 'reclaim-space')} to drop the history. If live keys fill it, delete some or raise --quota-backend-bytes; the inspection "request" shows what is written.`,
      members: [member.id],
      details,
    };
  },
};
