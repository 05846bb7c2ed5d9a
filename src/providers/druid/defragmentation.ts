import { REWRITE_TIMEOUT_MS } from '../../clients/etcd/maintenance.js';
import { nextSlot } from '../../lib/cron.js';
import { valueAt } from '../../lib/json.js';
import { durationMs } from '../../lib/time.js';
import type { DruidEtcd } from './translation.js';

/** The sidecar's defaults. */
const [SCHEDULE, TIMEOUT] = ['0 0 */3 * *', '15m'];
/** The sidecar begins a minute after its slot. */
const DELAY_MS = 60_000;
/** What the hub begins must have ended by then. */
const LEAD_MS = REWRITE_TIMEOUT_MS;

/** The sidecar checks the cluster's health once, and then takes every member in turn, whatever else is going on. */
export function whySidecarMayDefragment({ spec }: DruidEtcd, now: Date): string | undefined {
  const [schedule, timeout] = ['defragmentationSchedule', 'etcdDefragTimeout'].map(
    (field) => valueAt(spec, ['etcd', field]) as string | undefined,
  );
  const lastsMs = DELAY_MS + Number(spec.replicas) * durationMs(timeout ?? TIMEOUT);
  const slot = nextSlot(schedule ?? SCHEDULE, 'UTC', new Date(+now - lastsMs));
  if (!slot || +slot > +now + LEAD_MS) return undefined;
  const until = new Date(+slot + lastsMs).toISOString();
  return `druid's sidecar defragments the members from ${slot.toISOString()}, and two at once would cost the quorum. Wait until ${until}, or change providerOptions.etcd.defragmentationSchedule.`;
}
