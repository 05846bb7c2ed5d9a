import { snapshotSources } from '../../../clients/etcd/snapshot.js';
import { WriteWatch } from '../../../clients/etcd/write-watch.js';
import { messageOf } from '../../../lib/errors.js';
import { count } from '../../../lib/words.js';
import { ok, type CheckContext, type Inspection } from '../inspection.js';
import { groupOfKey, takeCensus, type KeyCensus, type KeyGrouping } from '../key-census.js';
import { PrefixTally, type PrefixFigures } from '../prefix-tally.js';

/** Counting walks etcd's index, so a larger cluster is counted less often. */
const KEYS_PER_ROUND = 100_000;

interface Memory {
  grouping: KeyGrouping;
  tally: PrefixTally;
  watch: WriteWatch;
  census?: KeyCensus & { takenAt: number };
  reportedAt?: number;
}

function initialMemory({ cluster, ended }: CheckContext): Memory {
  const { prefix = '', depth = 2 } = cluster.spec.inspections?.request ?? {};
  const [grouping, tally] = [{ prefix: Buffer.from(prefix), depth }, new PrefixTally()];
  const watch = new WriteWatch(grouping.prefix, (key, kind) => tally.note(groupOfKey(key, grouping), kind), ended);
  return { grouping, tally, watch };
}

function summarise(prefixes: PrefixFigures[], total: number): string {
  const [largest] = prefixes.toSorted((a, b) => b.keys - a.keys);
  const [busiest] = prefixes.toSorted((a, b) => b.writesPerSecond - a.writesPerSecond);
  const rate = Number(prefixes.reduce((sum, { writesPerSecond }) => sum + writesPerSecond, 0).toPrecision(3));
  const most = largest?.keys ? `, most under "${largest.prefix}" (${largest.keys})` : '';
  const writes =
    busiest && rate > 0 ? ` ${rate} writes a second, most under "${busiest.prefix}" (${busiest.writesPerSecond}).` : '';
  return `${count(total, 'key')}${most}.${writes}`;
}

export const request: Inspection = {
  cost: 'heavy',
  async inspect(check) {
    const memory = check.recall(() => initialMemory(check));
    const [source] = snapshotSources(check.members);
    const client = source && check.clientOf(source);
    if (!client) return { severity: 'unknown', message: 'No member is healthy.' };
    let { census } = memory;
    try {
      if (!census || check.now - census.takenAt >= (census.total / KEYS_PER_ROUND) * check.roundMs)
        census = memory.census = { ...(await takeCensus(client.lean, memory.grouping)), takenAt: check.now };
      await memory.watch.ensure(client);
    } catch (error) {
      if (!/permission denied/.test(messageOf(error))) throw error;
      const remedy = 'Let it read them, or narrow spec.inspections.request.prefix.';
      return { severity: 'unknown', message: "etcd does not let the hub's user read these keys.", remedy };
    }
    const now = Date.now();
    const prefixes = memory.tally.report(census, (now - (memory.reportedAt ?? now)) / 1000);
    memory.reportedAt = now;
    return ok(summarise(prefixes, census.total), { keys: census.total, prefixes });
  },
};
