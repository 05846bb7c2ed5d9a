import { authRevisionOf } from '../../../clients/etcd/auth.js';
import { QUICK_TIMEOUT_MS } from '../../../clients/etcd/maintenance.js';
import type { MemberClient } from '../../../clients/etcd/member-client.js';
import type { LogProver } from './log-prover.js';
import type { WindowRecord } from './window.entity.js';
import type { WindowStore } from './window.store.js';

/** Just under two heartbeats. */
const USERS_EVERY_MS = 9000;
const [SOONEST_PROOF_MS, LATEST_PROOF_MS] = [4000, 6 * 3_600_000];
/** A proof reads the whole database twice, in etcd and from the store. So proofs average no more than this. */
const PROOF_BYTES_PER_MS = 1024;

/** What a recorder does beside the watch: it notices changes of users, which have no event, and asks for proofs. */
export class WindowUpkeep {
  private lookedAt = 0;
  /** The raft index at which the users were last known. */
  private raftIndex?: number;
  private databaseBytes = 0;
  private proof: { askedAt: number; revision: number };

  constructor(
    private readonly window: WindowRecord,
    private readonly member: MemberClient,
    private readonly windows: WindowStore,
    private readonly prover: LogProver,
  ) {
    const { askedAt, verifiedRevision = window.manifest.startRevision } = window.proof;
    this.proof = { askedAt: askedAt ? Date.parse(askedAt) : +window.createdAt, revision: verifiedRevision };
  }

  async run(): Promise<void> {
    if (Date.now() - this.lookedAt >= USERS_EVERY_MS) await this.lookAtUsers();
    const { createdAt, head } = this.window;
    // A young window is proven often, so that a fault in a new setting shows soon.
    const byAge = Math.min(Math.max((this.proof.askedAt - +createdAt) / 2, SOONEST_PROOF_MS), LATEST_PROOF_MS);
    const dueAt = this.proof.askedAt + Math.max(byAge, this.databaseBytes / PROOF_BYTES_PER_MS);
    if (head.revision <= this.proof.revision || Date.now() < dueAt) return;
    await this.prover.ask(this.window);
    this.proof = { askedAt: Date.now(), revision: head.revision };
  }

  /** Asking makes etcd write to its own log. So a cluster whose raft index has not moved is left in peace. */
  private async lookAtUsers(): Promise<void> {
    this.lookedAt = Date.now();
    const before = await this.status();
    if (before === this.raftIndex) return;
    const authState = await authRevisionOf(this.member);
    const after = await this.status();
    this.raftIndex = after - before <= 1 ? after : undefined;
    if (authState !== this.window.authState)
      await this.windows.save(this.window, { authState, baseWantedAt: new Date() });
  }

  /** Resolves to the raft index. */
  private async status(): Promise<number> {
    const { raftIndex, dbSizeInUse } = await this.member.lean.call('Maintenance/Status', {}, QUICK_TIMEOUT_MS);
    this.databaseBytes = Number(dbSizeInUse);
    return Number(raftIndex);
  }
}
