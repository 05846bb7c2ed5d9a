import type { IKeyValue } from 'etcd3';
import { createHash } from 'node:crypto';
import { isCompacted, isDenied } from '../../clients/etcd/errors.js';
import { OPEN_END } from '../../clients/etcd/key-bytes.js';
import { readLinearizably } from '../../clients/etcd/maintenance.js';
import type { EtcdCaller, MemberClient } from '../../clients/etcd/member-client.js';
import { toHexId } from '../../clients/etcd/protocol.js';
import { breakBetween, compareKeys, type KeySample, type Landmark, type LandmarkComparison } from './landmark.js';

const SAMPLED_KEYS = 32;
/** Of the sampled keys, this many of the oldest and of the newest have their values read. */
const VALUES_AT_EACH_END = 2;
const KEY_DIGITS = 10;
/** A value may be a secret, and so short a hash cannot identify it. */
const VALUE_DIGITS = 4;
const TIMEOUT_MS = 60_000;

function hashOf(bytes: Buffer, digits: number): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, digits);
}

async function sampleAt(member: EtcdCaller, revision: number): Promise<KeySample | undefined> {
  const at = { revision, serializable: true };
  try {
    const firstKeys = { ...at, key: OPEN_END, range_end: OPEN_END, limit: SAMPLED_KEYS, keys_only: true };
    const { kvs, count } = await member.call('KV/Range', firstKeys, TIMEOUT_MS);
    const listed = kvs.slice(0, SAMPLED_KEYS);
    const byAge = listed.toSorted((a, b) => Number(a.mod_revision) - Number(b.mod_revision));
    const values = new Map<IKeyValue, string>();
    for (const one of new Set([...byAge.slice(0, VALUES_AT_EACH_END), ...byAge.slice(-VALUES_AT_EACH_END)])) {
      const [whole] = (await member.call('KV/Range', { ...at, key: one.key }, TIMEOUT_MS)).kvs;
      if (whole) values.set(one, hashOf(whole.value, VALUE_DIGITS));
    }
    const keys = listed.map((one) => ({
      key: hashOf(one.key, KEY_DIGITS),
      created: Number(one.create_revision),
      changed: Number(one.mod_revision),
      value: values.get(one),
    }));
    return { keyCount: Number(count), keys };
  } catch (error) {
    if (isDenied(error) || isCompacted(error)) return undefined;
    throw error;
  }
}

/** A landmark of the data that one member holds now, which can be compared with earlier landmarks. */
export class LandmarkProbe {
  private constructor(
    private readonly member: EtcdCaller,
    readonly landmark: Landmark,
  ) {}

  /** With quorum, the member first catches up, so that lag cannot look like a revision that went back. */
  static async take({ lean: member }: MemberClient, { hasQuorum }: { hasQuorum: boolean }): Promise<LandmarkProbe> {
    if (hasQuorum) await readLinearizably(member, TIMEOUT_MS);
    const { header, raftIndex } = await member.call('Maintenance/Status', {}, TIMEOUT_MS);
    const revision = Number(header.revision);
    const sample = await sampleAt(member, revision);
    const clusterId = toHexId(header.cluster_id);
    return new LandmarkProbe(member, { clusterId, revision, raftIndex: Number(raftIndex), sample });
  }

  /** Whether the member's data continues from an earlier landmark. */
  async compareWith(earlier: Landmark): Promise<LandmarkComparison> {
    const { member, landmark } = this;
    const broken = breakBetween(earlier, landmark);
    if (broken) return broken;
    const past = earlier.revision === landmark.revision ? landmark.sample : await sampleAt(member, earlier.revision);
    return compareKeys(earlier, landmark, past);
  }
}
