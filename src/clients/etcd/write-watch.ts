import { messageOf } from '../../lib/errors.js';
import { rangeOfPrefix } from './key-bytes.js';
import type { MemberClient } from './member-client.js';

export type WriteKind = 'put' | 'delete';

const CALL_TIMEOUT_MS = 5000;

/** Follows the writes under a prefix. After a break it resumes at its last revision, unless that has been compacted. */
export class WriteWatch {
  private client?: MemberClient;
  private nextRevision = 0;
  /** How many events of `nextRevision` have been counted. A watch can resume only at the start of a revision. */
  private counted = 0;
  private failure?: string;

  constructor(
    private readonly prefix: Buffer,
    private readonly onWrite: (key: Buffer, kind: WriteKind) => void,
    private readonly ended: AbortSignal,
  ) {
    ended.addEventListener('abort', () => this.client?.close());
  }

  /** Checks that the watch is alive, and otherwise starts it on `member`. Rejects if etcd refuses the watch. */
  async ensure(member: MemberClient): Promise<void> {
    // A quiet watch looks the same as one whose connection is dead, or whose member is cut off.
    const status = await this.client?.lean.call('Maintenance/Status', {}, CALL_TIMEOUT_MS).catch(() => undefined);
    if (this.client && status && status.leader !== '0') return;
    this.client?.close();
    this.ended.throwIfAborted();
    const client = (this.client = member.dedicatedConnection());
    await new Promise<void>((resolve) => void this.follow(client, resolve).finally(resolve));
    if (this.client !== client) throw new Error(`cannot watch the writes: ${this.failure}`);
  }

  private async follow(client: MemberClient, onCreated: () => void): Promise<void> {
    const giveUp = setTimeout(() => client.close(), 3 * CALL_TIMEOUT_MS);
    const create_request = { ...rangeOfPrefix(this.prefix), start_revision: this.nextRevision, fragment: true };
    let failure = 'etcd ended the watch';
    let repeats = this.counted;
    try {
      for await (const reply of client.watch({ create_request })) {
        if (reply.canceled) {
          if (reply.compact_revision !== '0') [this.nextRevision, this.counted] = [0, 0];
          failure = reply.cancel_reason.slice(0, 500) || 'its revision has been compacted';
          break;
        }
        if (reply.created) {
          clearTimeout(giveUp);
          this.nextRevision ||= Number(reply.header.revision) + 1;
          onCreated();
        }
        for (const { type, kv } of reply.events) {
          const revision = Number(kv.mod_revision);
          if (revision !== this.nextRevision) [this.nextRevision, this.counted, repeats] = [revision, 0, 0];
          if ((repeats -= 1) >= 0) continue;
          this.counted += 1;
          this.onWrite(kv.key, type === 'Put' ? 'put' : 'delete');
        }
        if (reply.events.length > 0 && !reply.fragment)
          [this.nextRevision, this.counted, repeats] = [this.nextRevision + 1, 0, 0];
      }
    } catch (error) {
      failure = messageOf(error);
    }
    clearTimeout(giveUp);
    client.close();
    if (this.client === client) [this.client, this.failure] = [undefined, failure];
  }
}
