import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { ObjectName } from '../../api/metadata.js';
import { ConnectionError } from '../../clients/etcd/errors.js';
import { KubeError } from '../../clients/kube/errors.js';
import { AuthEditor, type AuthSession } from '../../core/access/auth-editor.js';
import { ProviderScopeFactory } from '../../core/access/provider-scope-factory.js';
import type { Delegation } from '../../core/contract/client-authority.js';
import { blocked, RequeueError, wait, type Requeue } from '../../core/contract/hook-result.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { UnconfirmedStore } from '../../core/inventory/unconfirmed.store.js';
import { sameJson } from '../../lib/json.js';
import { Inventory } from '../../platform/database/inventory.js';
import { AccountKeeper, overlapsOf } from './account-keeper.js';
import { CredentialIssuer, loginFor, wantsDelegation, type ClientSetting } from './credential-issuer.js';
import { removeAccount } from './etcd-accounts.js';
import { SecretDeliverer } from './secret-deliverer.js';
import { reportOn, type UserFindings } from './user-report.js';
import { obstacleIn } from './user-rules.js';
import type { RevokedLogin, UserRecord } from './user.entity.js';
import { UserStore } from './user.store.js';
import { noteRevocation, WatchEnder } from './watch-ender.js';

const USERS_AT_ONCE = 8;
const RETRY_MS = 2000;

/** One pass over the users of one cluster. */
interface Pass {
  name: string;
  cluster: ClusterRecord | null;
  users: UserRecord[];
  /** Those of the whole namespace, since a restore can bring one cluster's users into another. */
  revoked: RevokedLogin[];
  /** Those that the namespace's users have in other clusters. */
  othersUsernames: Set<string>;
  /** What keeps the hub from etcd. */
  obstacle?: Requeue;
  /** What keeps it from one user. */
  troubles: Map<UserRecord, Requeue>;
  setting?: ClientSetting;
  delegations?: Map<string, Delegation>;
  isEnforced?: boolean;
  hasWatchesToEnd?: boolean;
  signal: AbortSignal;
}

function requeueIn(error: unknown): Requeue {
  if (error instanceof RequeueError) return error.requeue;
  if (error instanceof ConnectionError || error instanceof KubeError) return wait('EtcdUnavailable', error.message);
  throw error;
}

/** The names that must be gone from etcd now. A password's name may have been given out again. */
function endedIn({ name, users, revoked, othersUsernames }: Pass): string[] {
  const now = new Date();
  const own = users.flatMap(({ account, deletionRequestedAt }) =>
    deletionRequestedAt ? [] : (account?.username ?? []),
  );
  const inUse = new Set([...own, ...revoked.flatMap(({ username, endsAt }) => (endsAt > now ? username : []))]);
  // Another cluster of the namespace may be an import of this very etcd.
  const isOthers = ({ cluster, username }: RevokedLogin): boolean => cluster !== name && othersUsernames.has(username);
  return revoked.flatMap((login) => (inUse.has(login.username) || isOthers(login) ? [] : login.username)).sort();
}

/** Brings a cluster's users to their specs: first in etcd, and then in their Secrets. */
@Injectable()
export class UserReconciler {
  constructor(
    private readonly users: UserStore,
    private readonly clusters: ClusterStore,
    private readonly unconfirmed: UnconfirmedStore,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopeFactory,
    private readonly editor: AuthEditor,
    private readonly accounts: AccountKeeper,
    private readonly issuer: CredentialIssuer,
    private readonly secrets: SecretDeliverer,
    private readonly watches: WatchEnder,
    private readonly inventory: Inventory,
  ) {}

  /** Resolves to the delay before the next pass: `Infinity` if only drift is left to look for, and `undefined` with no users. */
  async reconcile(name: ObjectName, cluster: ClusterRecord | null, signal: AbortSignal): Promise<number | undefined> {
    const users = await this.users.ofCluster(name);
    for (const user of users) if (user.deletionRequestedAt) await this.accounts.revoke(user);
    const revoked = await this.users.revokedIn(name.namespace);
    if (users.length + revoked.length === 0) return undefined;
    const othersUsernames = new Set(revoked.length > 0 ? await this.users.usernamesBeside(name) : []);
    const pass: Pass = {
      name: name.name,
      cluster,
      users,
      revoked,
      othersUsernames,
      obstacle: obstacleIn(cluster, name),
      troubles: new Map(),
      signal,
    };
    await this.holdUnconfirmed(pass, name.namespace);
    if (cluster && !pass.obstacle) pass.obstacle = await this.editEtcd(pass, cluster).catch(requeueIn);
    const findings = await pLimit(USERS_AT_ONCE).map(users, (user) => this.conclude(pass, user));
    const requeues = [pass.obstacle, ...findings.map((found) => found?.obstacle)].filter((one) => one !== undefined);
    const delays = [
      ...(pass.hasWatchesToEnd ? [RETRY_MS] : []),
      ...requeues.flatMap(({ outcome, retryInMs }) => (outcome === 'wait' ? retryInMs : [])),
      ...findings.flatMap((found) =>
        (found?.leftover ?? found?.deliveries?.some(({ delivered }) => !delivered)) ? RETRY_MS : [],
      ),
      ...revoked.flatMap(({ endsAt, cluster: of }) =>
        of === name.name && endsAt > new Date() ? +endsAt - Date.now() + 1 : [],
      ),
    ];
    return users.length === 0 && delays.length === 0 ? undefined : Math.min(...delays);
  }

  /** A user from a dump may have been deleted or rotated since, and must not get its old login back unasked. */
  private async holdUnconfirmed({ users, troubles }: Pass, namespace: string): Promise<void> {
    const names = (await this.unconfirmed.list({ kind: 'EtcdUser', namespace })).map(({ name }) => name);
    for (const user of users.filter(({ name, deletionRequestedAt }) => names.includes(name) && !deletionRequestedAt)) {
      const remedy = `If it is still wanted, run etcdhub dump confirm user ${namespace}/${user.name}`;
      troubles.set(
        user,
        blocked('Unconfirmed', `The user is from a dump of the database, so the hub leaves it as it is. ${remedy}`),
      );
      if (user.account && !user.account.isDoubted)
        await this.users.save(user, { account: { ...user.account, isDoubted: true } });
    }
  }

  private async editEtcd(pass: Pass, cluster: ClusterRecord): Promise<undefined> {
    const provider = this.providers.get(cluster.provider);
    const scope = (await this.scopes.open(cluster, { context: 'optional' })).at(pass.signal);
    const { ca, cert } = (await provider.access?.(scope))?.credentials ?? {};
    const setting = {
      cluster,
      ca,
      needsCertificate: cert !== undefined,
      authority: await provider.clientAuthority?.(scope),
    };
    pass.setting = setting;
    try {
      await this.editor.edit(
        cluster,
        (etcd) => this.keepAccounts(pass, setting, etcd),
        () => noteRevocation(scope.vault),
      );
    } finally {
      await this.keepDelegations(pass, setting);
    }
    pass.hasWatchesToEnd = !(await this.watches.settle(cluster, scope.vault));
  }

  /** Revocations go first, so that nothing delays them, and again after the rotations that add to them. */
  private async keepAccounts(pass: Pass, setting: ClientSetting, etcd: AuthSession): Promise<void> {
    const { cluster } = setting;
    const revoke = (): Promise<void> =>
      etcd.settle('revocations', endedIn(pass), async (state) => {
        for (const username of endedIn(pass)) await removeAccount(state, cluster.namespace, username);
      });
    pass.isEnforced = etcd.isOn;
    await revoke();
    for (const user of pass.users.filter((one) => !one.deletionRequestedAt && !pass.troubles.has(one))) {
      pass.signal.throwIfAborted();
      try {
        await this.accounts.keep(etcd, { user, cluster, login: loginFor(user, setting), revoked: pass.revoked });
      } catch (error) {
        if (!(error instanceof RequeueError)) throw error;
        pass.troubles.set(user, error.requeue);
      }
    }
    await revoke();
  }

  /** Ends only what it knows to have ended: a hub that has lost its database may not have every user back yet. */
  private async keepDelegations(pass: Pass, { cluster, authority }: ClientSetting): Promise<void> {
    const live = pass.users.filter((user) => !user.deletionRequestedAt && !pass.troubles.has(user));
    const usernamesOf = (users: UserRecord[]): string[] => users.flatMap(({ account }) => account?.username ?? []);
    const result = await authority?.delegate?.({
      wanted: usernamesOf(live.filter(wantsDelegation)),
      ended: [...endedIn(pass), ...usernamesOf(live.filter((user) => !wantsDelegation(user)))],
    });
    pass.delegations = result?.byUsername;
    if (result?.hasChanged) await this.clusters.announce(this.clusters.manager, cluster);
  }

  /** Resolves to `undefined` once a deleted user is gone. */
  private async conclude(pass: Pass, user: UserRecord): Promise<UserFindings | undefined> {
    const found: UserFindings = { isEnforced: pass.isEnforced, overlaps: overlapsOf(user, pass.revoked) };
    if (user.deletionRequestedAt) {
      found.obstacle = await this.remove(pass, user);
      if (!found.obstacle) return undefined;
    } else {
      const delivered = await this.deliver(pass, user).catch((error: unknown) => ({ obstacle: requeueIn(error) }));
      Object.assign(found, delivered);
      found.obstacle = pass.troubles.get(user) ?? pass.obstacle ?? found.obstacle;
    }
    const report = reportOn(user, found);
    if (!sameJson(report, user.report)) await this.users.save(user, { report });
    return found;
  }

  /** This goes on while etcd is down, so that a failover's endpoints are there when its members start. */
  private async deliver(
    { setting, troubles, delegations, signal }: Pass,
    user: UserRecord,
  ): Promise<Partial<UserFindings>> {
    const { account } = user;
    if (!setting || account?.password !== 'Set' || account.isDoubted || troubles.has(user)) return {};
    const credentials = await this.issuer.issue(user, account, setting);
    const delegation = wantsDelegation(user)
      ? await this.issuer.confirm(user, account, setting, delegations?.get(account.username))
      : undefined;
    const lacksCertificate = setting.needsCertificate && !credentials['tls.crt'];
    return {
      credentials,
      lacksCertificate,
      ...(await this.secrets.deliver(user, setting.cluster, { credentials, delegation }, signal)),
    };
  }

  private async remove({ cluster, obstacle, signal }: Pass, user: UserRecord): Promise<Requeue | undefined> {
    const leftover = await this.secrets.removeAll(user, signal);
    // An etcd that is going takes its users with it, and the revocation stays for its backups.
    const isGoing = !cluster || (cluster.deletionRequestedAt !== null && cluster.spec.deletionPolicy !== 'Orphan');
    if (obstacle && user.account && !isGoing)
      return { ...obstacle, message: `Its access has not been ended yet. ${obstacle.message}` };
    if (leftover) return wait('SecretLeft', `Its access has ended. ${leftover}`);
    await this.inventory.change(user, (manager) => this.users.forget(manager, user));
    return undefined;
  }
}
