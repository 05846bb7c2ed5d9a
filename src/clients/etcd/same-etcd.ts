import { readLinearizably } from './maintenance.js';
import type { EtcdCaller } from './member-client.js';

const CALL_TIMEOUT_MS = 2500;
const ALARM_ROUNDS = 2;

/**
 * Whether two connections lead to one etcd. Equal bootstrap settings give equal IDs, so this goes by the raft index: it
 * never falls, and on one etcd the index of `newcomer` lies between two reads of `holder`'s. Two idle clusters can be
 * at the same index, so the newcomer is then asked for its alarms, which adds an entry to its log and changes no data.
 */
export async function isSameEtcd(newcomer: EtcdCaller, holder: EtcdCaller, { sameMember = false }): Promise<boolean> {
  const indexOf = async (client: EtcdCaller): Promise<number> => {
    // Another member may lag.
    if (!sameMember) await readLinearizably(client, CALL_TIMEOUT_MS);
    return Number((await client.call('Maintenance/Status', {}, CALL_TIMEOUT_MS)).raftIndex);
  };
  for (let round = 0; round <= ALARM_ROUNDS; round += 1) {
    const before = await indexOf(holder);
    if (round > 0) await newcomer.call('Maintenance/Alarm', { action: 'Get' }, CALL_TIMEOUT_MS).catch(() => undefined);
    const between = await indexOf(newcomer);
    if (between < before || between > (await indexOf(holder))) return false;
  }
  return true;
}
