import type { IRequestOp } from 'etcd3';
import { isEtcdError } from '../../../clients/etcd/errors.js';
import { QUICK_TIMEOUT_MS } from '../../../clients/etcd/maintenance.js';
import type { EtcdCaller } from '../../../clients/etcd/member-client.js';
import { readKey } from './key-differences.js';

/** A put, or with no value a deletion, which is made only if the key still has `revision`. 0 means that it is absent. */
export interface KeyWrite {
  key: Buffer;
  value?: Buffer;
  lease?: string;
  revision: number;
}

/** `Changed`: someone else wrote the key first. `TooLarge`: etcd refuses a request of that size. */
export type KeyOutcome = 'Written' | 'Changed' | 'LeaseEnded' | 'TooLarge';

function guarded({ key, value, lease, revision }: KeyWrite): IRequestOp {
  const write = value ? { request_put: { key, value, lease } } : { request_delete_range: { key } };
  return {
    request_txn: { compare: [{ key, target: 'Mod', result: 'Equal', mod_revision: revision }], success: [write] },
  };
}

/** A write whose guard fails may be the hub's own, from before a crash. */
async function outcomeOfRefused(member: EtcdCaller, { key, value }: KeyWrite): Promise<KeyOutcome> {
  const found = await readKey(member, key);
  return (value ? found?.value.equals(value) : !found) ? 'Written' : 'Changed';
}

/** Makes the writes in one revision, each under a guard of its own. A batch that etcd refuses as a whole is halved. */
export async function writeGuarded(member: EtcdCaller, writes: KeyWrite[]): Promise<KeyOutcome[]> {
  try {
    const { responses } = await member.call('KV/Txn', { success: writes.map(guarded) }, QUICK_TIMEOUT_MS);
    const outcomeOf = async (write: KeyWrite, index: number): Promise<KeyOutcome> =>
      responses[index]?.response_txn.succeeded ? 'Written' : outcomeOfRefused(member, write);
    return await Promise.all(writes.map(outcomeOf));
  } catch (error) {
    const isLeaseEnded = isEtcdError(error, /lease not found/);
    if (!isLeaseEnded && !isEtcdError(error, /too many operations|too large|larger than max/)) throw error;
    if (writes.length === 1) return [isLeaseEnded ? 'LeaseEnded' : 'TooLarge'];
    const half = Math.ceil(writes.length / 2);
    return [
      ...(await writeGuarded(member, writes.slice(0, half))),
      ...(await writeGuarded(member, writes.slice(half))),
    ];
  }
}
