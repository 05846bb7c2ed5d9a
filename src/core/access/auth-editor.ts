import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { authStatusOf } from '../../clients/etcd/auth.js';
import { ConnectionError, EtcdError, isDenied } from '../../clients/etcd/errors.js';
import { hasQuorum } from '../../clients/etcd/survey.js';
import { AuthState } from '../../clients/etcd/users.js';
import { fingerprint } from '../../lib/json.js';
import { listOf } from '../../lib/words.js';
import { blocked, RequeueError, wait } from '../contract/hook-result.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { EventStore } from '../inventory/events/event.store.js';
import { EtcdSessionPool } from './etcd-session-pool.js';

const MAX_CLUSTERS = 20_000;
/** Without a revision to go by, what has been checked is trusted for this long. */
const UNWATCHED_MS = 300_000;

export interface AuthSession {
  /** Whether etcd's logins were on when the session began. */
  isOn: boolean;
  /** Reads the users and roles on first use. */
  state(): Promise<AuthState>;
  /** Runs `work`, unless it has run for the same `inputs` and only the hub has changed users and roles since. */
  settle(subject: string, inputs: unknown, work: (state: AuthState) => Promise<void>): Promise<void>;
}

interface Settled {
  /** The etcd and the auth revision for which `inputs` holds. */
  epoch: string;
  /** By subject, a fingerprint. */
  inputs: Map<string, string>;
}

/** Edits a cluster's users and roles. Each such call goes through raft, so a settled cluster gets only one. */
@Injectable()
export class AuthEditor {
  private readonly settled = new LRUCache<string, Settled>({ max: MAX_CLUSTERS });

  constructor(
    private readonly sessions: EtcdSessionPool,
    private readonly events: EventStore,
  ) {}

  /** Records what was changed as an event. Throws a `RequeueError` if etcd cannot be read or changed. */
  async edit(
    cluster: ClusterRecord,
    work: (session: AuthSession) => Promise<void>,
    beforeRevoking?: () => Promise<void>,
  ): Promise<void> {
    const observation = await this.sessions.recentObservation(cluster);
    const leader = hasQuorum(observation) && observation.members.find(({ role }) => role === 'Leader');
    const polled = leader && this.sessions.memberClient(cluster.uid, leader.id);
    if (!polled) throw new RequeueError(wait('EtcdUnavailable', `Waiting for etcd. ${observation.message}`));
    // A rewind can bring the same auth revision with other users.
    const epochOf = (isOn: boolean, revision: number | undefined): string =>
      fingerprint([observation.clusterId, cluster.lineage, isOn, revision ?? Math.floor(Date.now() / UNWATCHED_MS)]);
    const member = polled.dedicatedConnection({ keepsLogin: true });
    let state: AuthState | undefined;
    try {
      const { isOn, revision } = await authStatusOf(polled);
      const last = this.settled.get(cluster.uid);
      const inputs = new Map(last?.epoch === epochOf(isOn, revision) ? last.inputs : []);
      const read = async (): Promise<AuthState> =>
        (state ??= await AuthState.read(member, isOn ? beforeRevoking : undefined));
      const settle: AuthSession['settle'] = async (subject, given, run) => {
        if (inputs.get(subject) === fingerprint(given)) return;
        inputs.delete(subject);
        await run(await read());
        inputs.set(subject, fingerprint(given));
      };
      await work({ isOn, state: read, settle });
      this.settled.set(cluster.uid, { epoch: epochOf(isOn, revision && revision + (state?.revisions ?? 0)), inputs });
    } catch (error) {
      throw this.explain(cluster, error);
    } finally {
      member.close();
      const message = `The hub ${listOf(state?.changes ?? [])}`;
      if (state?.changes[0]) await this.events.record(cluster, { type: 'Normal', reason: 'UsersChanged', message });
    }
  }

  private explain(cluster: ClusterRecord, error: unknown): unknown {
    if (isDenied(error))
      return new RequeueError(
        blocked('PermissionDenied', "etcd does not let the hub's user manage users. Grant it the root role"),
      );
    if (!(error instanceof EtcdError || error instanceof ConnectionError)) return error;
    this.sessions.recheck(cluster.uid);
    const isLogin = error instanceof ConnectionError && error.step === 'login';
    const message = `Cannot read or change etcd's users: ${error.message}`;
    return new RequeueError(isLogin ? blocked('LoginFailed', message) : wait('EtcdUnavailable', message));
  }
}
