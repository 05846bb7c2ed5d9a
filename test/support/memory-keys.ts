import type { IRangeRequest } from 'etcd3';
import type { MemberClient } from '../../src/clients/etcd/member-client.js';

/** A stand-in for etcd's Range, for scale. Like etcd, it walks a whole range whatever the limit, and it keeps count. */
export function memoryKeys(given: Buffer[]) {
  const keys = given.toSorted((a, b) => a.compare(b));
  const cost = { calls: 0, walked: 0, listed: 0 };
  function indexOf(key: Buffer): number {
    let [low, high] = [0, keys.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (keys[middle]!.compare(key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  const call = (
    _name: string,
    { key, range_end, limit = 0, count_only }: IRangeRequest & { key: Buffer; limit?: number },
  ) => {
    const [from, to] = [indexOf(key), range_end!.equals(Buffer.of(0)) ? keys.length : indexOf(range_end!)];
    const kvs = count_only ? [] : keys.slice(from, Math.min(to, from + limit)).map((one) => ({ key: one }));
    Object.assign(cost, { calls: cost.calls + 1, walked: cost.walked + to - from, listed: cost.listed + kvs.length });
    return Promise.resolve({
      header: { revision: '7' },
      kvs,
      more: !count_only && to - from > limit,
      count: String(to - from),
    });
  };
  return { keys, cost, member: { call } as unknown as MemberClient };
}
