import { listTree } from '../../clients/etcd/key-tree.js';
import type { EtcdCaller } from '../../clients/etcd/member-client.js';

export interface KeyGrouping {
  prefix: Buffer;
  depth: number;
}

export interface KeyCensus {
  total: number;
  /** Key counts by prefix, in latin1. A key counts under its longest listed prefix. */
  counts: Map<string, number>;
}

const SLASH = 0x2f;
/** These limits bound the keys that are listed, whatever the size of the cluster. The rest are only counted. */
const ENTRIES_PER_LISTING = 500;
const ENTRIES_IN_ALL = 5000;
const BUDGET_MS = 20_000;

/** A slash that comes first belongs to the segment, so that `/a/b` begins with `/a/`. */
function withNextSegment(key: Buffer, length: number): Buffer | undefined {
  const at = key.indexOf(SLASH, length + 1);
  return at < 0 ? undefined : key.subarray(0, at + 1);
}

/** The prefix that a key counts under, in latin1. */
export function groupOfKey(key: Buffer, { prefix, depth }: KeyGrouping): string {
  let group = prefix;
  for (let level = 0; level < depth; level += 1) group = withNextSegment(key, group.length) ?? group;
  return group.toString('latin1');
}

/** Counts the keys by prefix, level by level and the largest first. Unlisted keys count under their parent. */
export async function takeCensus(member: EtcdCaller, grouping: KeyGrouping): Promise<KeyCensus> {
  const census: KeyCensus = { total: 0, counts: new Map() };
  const endAt = Date.now() + BUDGET_MS;
  let [parents, entries] = [[grouping.prefix], 0];
  for (let level = 0; level < grouping.depth; level += 1) {
    const children: { key: Buffer; count: number }[] = [];
    for (const prefix of parents) {
      if (entries >= ENTRIES_IN_ALL || Date.now() > endAt) break;
      const groupOf = (key: Buffer): Buffer | undefined => withNextSegment(key, prefix.length);
      const listing = { prefix, groupOf, limit: ENTRIES_PER_LISTING, budgetMs: BUDGET_MS / 4, local: true };
      const { branches, total = 0 } = await listTree(member, listing);
      const groups = branches.filter((branch) => branch.count !== undefined);
      for (const { key, count } of groups) census.counts.set(key.toString('latin1'), count);
      const ungrouped = groups.reduce((rest, { count }) => rest - count, total);
      census.counts.set(prefix.toString('latin1'), ungrouped);
      if (level === 0) census.total = total;
      entries += branches.length + 1;
      children.push(...groups);
    }
    parents = children.sort((a, b) => b.count - a.count).map(({ key }) => key);
  }
  for (const [prefix, count] of census.counts) if (count <= 0) census.counts.delete(prefix);
  return census;
}
