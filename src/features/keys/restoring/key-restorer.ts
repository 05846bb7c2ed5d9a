import { LRUCache } from 'lru-cache';
import type { PlannedKeys } from '../../../api/going-back.js';
import type { RequestOf } from '../../../api/operation.js';
import { atRevision, hasRevision } from '../../../clients/etcd/history.js';
import { bytesOfKey, displayKey } from '../../../clients/etcd/key-bytes.js';
import { currentRevision, QUICK_TIMEOUT_MS } from '../../../clients/etcd/maintenance.js';
import type { EtcdCaller } from '../../../clients/etcd/member-client.js';
import { writeGuarded, type KeyWrite } from './guarded-writes.js';
import { differencesBetween, type KeyDifference } from './key-differences.js';
import { isInKubernetesNamespace } from './kubernetes-keys.js';

type Request = RequestOf<'RestoreKeys'>;
type Action = keyof PlannedKeys['counts'];

/** What a run has done. It is stored after each batch, so a run that crashed repeats one batch at most. */
export interface RestoreTally {
  counts: Record<Action | 'changed' | 'tooLarge', number>;
  /** In base64, the last key that has been dealt with. */
  after?: string;
}

export interface RestoreSides {
  past: EtcdCaller;
  member: EtcdCaller;
  isOneHistory: boolean;
  forkRevision?: number;
  /** The cluster's revision when the operation was asked for. A key that has changed since is left alone. */
  startRevision: number;
}

const [BATCH_KEYS, BATCH_BYTES] = [50, 512 * 1024];
const KEYS_LISTED = 1000;
const ACTIONS = { create: 'Create', revert: 'Revert', delete: 'Delete', endedLease: 'Skip' } as const;

export function emptyTally(): RestoreTally {
  return { counts: { create: 0, revert: 0, delete: 0, endedLease: 0, changed: 0, tooLarge: 0 } };
}

export function prefixOf({ prefix, prefixBase64 }: Request): Buffer {
  return bytesOfKey(prefix, prefixBase64) ?? Buffer.alloc(0);
}

/** Works out what puts a prefix back as it was, and does it. */
export class KeyRestorer {
  private readonly liveLeases = new LRUCache<string, boolean>({ max: 10_000 });

  constructor(
    private readonly request: Request,
    private readonly sides: RestoreSides,
  ) {}

  /** Changes nothing. */
  async plan(endsAt: number): Promise<PlannedKeys> {
    const plan = {
      counts: { create: 0, revert: 0, delete: 0, endedLease: 0 },
      items: [] as PlannedKeys['items'],
      isPartial: false,
    };
    for await (const { key, difference } of await this.differences()) {
      if (Date.now() > endsAt) return { ...plan, isPartial: true };
      if (!difference) continue;
      const { action } = await this.writeFor(difference);
      plan.counts[action] += 1;
      if (plan.items.length < KEYS_LISTED) plan.items.push({ action: ACTIONS[action], key: displayKey(key) });
    }
    return plan;
  }

  /** Resolves to whether it came to the end by `endsAt`. */
  async run(tally: RestoreTally, endsAt: number, save: () => Promise<void>): Promise<boolean> {
    let [batch, bytes] = [[] as { action: Action; write?: KeyWrite }[], 0];
    const flush = async (last: Buffer | undefined): Promise<void> => {
      const writes = batch.flatMap(({ write }) => write ?? []);
      const outcomes = writes.length > 0 ? await writeGuarded(this.sides.member, writes) : [];
      for (const { action, write } of batch) {
        const outcome = write ? outcomes.shift() : 'Written';
        tally.counts[
          ({ Written: action, Changed: 'changed', LeaseEnded: 'endedLease', TooLarge: 'tooLarge' } as const)[
            outcome ?? 'Written'
          ]
        ] += 1;
      }
      [tally.after, batch, bytes] = [last?.toString('base64') ?? tally.after, [], 0];
      await save();
    };
    let last: Buffer | undefined;
    for await (const { key, difference } of await this.differences(tally.after)) {
      last = key;
      if (difference) batch.push(await this.writeFor(difference));
      bytes += difference?.was?.value.length ?? 0;
      const isLate = Date.now() > endsAt;
      if (isLate || batch.length >= BATCH_KEYS || bytes >= BATCH_BYTES) await flush(key);
      if (isLate) return false;
    }
    await flush(last);
    return true;
  }

  /** The present is read as it was at the start, so a key that someone deletes meanwhile is not taken for a missing one. */
  private async differences(after?: string): Promise<ReturnType<typeof differencesBetween>> {
    const { past, member, isOneHistory, forkRevision, startRevision } = this.sides;
    const [prefix, { mode, kubernetesNamespace: namespace }] = [prefixOf(this.request), this.request];
    const revision = (await hasRevision(member, startRevision, { key: prefix }))
      ? startRevision
      : await currentRevision(member, QUICK_TIMEOUT_MS, prefix);
    const isWanted = (key: Buffer): boolean => !namespace || isInKubernetesNamespace(key, namespace, prefix);
    const terms = { prefix, after: bytesOfKey(undefined, after), isWanted, isExact: mode === 'Exact', isOneHistory };
    return differencesBetween(past, atRevision(member, revision), { ...terms, forkRevision });
  }

  private async writeFor({ key, was, now }: KeyDifference): Promise<{ action: Action; write?: KeyWrite }> {
    // No key is at revision 1, so this guard fails for one that has been written since the start.
    const seen = Number(now?.mod_revision ?? 0);
    const revision = seen > this.sides.startRevision ? 1 : seen;
    if (!was) return { action: 'delete', write: { key, revision } };
    const isAlive = was.lease !== '0' && (await this.isAlive(was.lease));
    if (was.lease !== '0' && !isAlive && this.request.endedLeases !== 'Detach') return { action: 'endedLease' };
    return {
      action: now ? 'revert' : 'create',
      write: { key, value: was.value, lease: isAlive ? was.lease : undefined, revision },
    };
  }

  private async isAlive(ID: string): Promise<boolean> {
    const known = this.liveLeases.get(ID);
    const isAlive =
      known ?? Number((await this.sides.member.call('Lease/LeaseTimeToLive', { ID }, QUICK_TIMEOUT_MS)).TTL) >= 0;
    this.liveLeases.set(ID, isAlive);
    return isAlive;
  }
}
