import { Injectable } from '@nestjs/common';
import type { UserCredentials, UserLogin } from '../../api/user.js';
import { CONNECT_TIMEOUT_MS, MemberClient } from '../../clients/etcd/member-client.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import type { ClientAuthority, Delegation } from '../../core/contract/client-authority.js';
import { blocked, RequeueError, wait, type Requeue } from '../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { fingerprint, sameJson } from '../../lib/json.js';
import { secureContextFor } from '../../lib/trust.js';
import { UserKeyring } from './user-keyring.js';
import type { Account, UserRecord } from './user.entity.js';
import { UserStore } from './user.store.js';

/** What all users of a cluster have in common. */
export interface ClientSetting {
  cluster: ClusterRecord;
  /** What a client must trust. */
  ca?: string;
  /** Whether the hub itself needs a certificate to connect. */
  needsCertificate: boolean;
  authority?: ClientAuthority;
}

export function wantsDelegation({ spec }: UserRecord): boolean {
  return spec.deliverTo?.some(({ format }) => format === 'Kamaji') ?? false;
}

/** A default is kept for as long as it can be, so that a move changes no application's way in. Throws a `RequeueError`. */
export function loginFor({ spec, account }: UserRecord, { authority }: ClientSetting): UserLogin {
  const format = spec.deliverTo?.find((target) => target.format !== 'Default')?.format;
  const asked = spec.login ?? (format && 'Certificate');
  if (asked === 'Certificate' && !authority) {
    const remedy = format ? `The format ${format} needs one` : 'Set spec.login to Password';
    const cause = 'The hub holds no CA of this cluster, so it cannot issue a certificate';
    throw new RequeueError(
      blocked('NoAuthority', `${cause}. ${remedy}. An import can name its CA in spec.tls.caSecretRef`),
    );
  }
  return asked ?? (authority ? (account?.login ?? 'Certificate') : 'Password');
}

/** An import that is reached by its pods publishes none, so its members' own addresses must do. */
function endpointsOf({ progress, reading }: ClusterRecord): string[] {
  const { endpoints } = progress.published;
  const advertised = reading?.detail.members.flatMap(({ role, clientURLs }) => (role === 'Learner' ? [] : clientURLs));
  return endpoints.length > 0 ? endpoints : [...new Set(advertised)].sort();
}

/** Puts together what a user's applications need. */
@Injectable()
export class CredentialIssuer {
  constructor(
    private readonly keyring: UserKeyring,
    private readonly users: UserStore,
    private readonly sessions: EtcdSessionPool,
  ) {}

  /** Stores the result, for `etcdhub credentials`. Throws a `RequeueError` while a certificate is being signed. */
  async issue(
    user: UserRecord,
    { username, login }: Account,
    { cluster, ca, authority }: ClientSetting,
  ): Promise<UserCredentials> {
    // etcd's HTTP gateway refuses a common name, and clients that use a password often go through it.
    const subject = login === 'Certificate' ? { commonName: username } : { organization: username };
    const pair = await authority?.issue(this.keyring.vaultOf(user), subject);
    const { password, credentials: last } = this.keyring.open(user);
    const endpoints = endpointsOf(cluster);
    const credentials = {
      endpoints: endpoints.length > 0 ? endpoints : (last?.endpoints ?? []),
      ...(login === 'Password' && { username, password }),
      'ca.crt': ca,
      'tls.crt': pair?.cert,
      'tls.key': pair?.key,
    };
    if (!sameJson(credentials, last)) await this.keyring.save(user, { credentials });
    return credentials;
  }

  /** The delegation, once every member accepts its CA. */
  async confirm(
    user: UserRecord,
    account: Account,
    { cluster, ca }: ClientSetting,
    delegation: Delegation | undefined,
  ): Promise<Delegation | Requeue> {
    if (!delegation)
      return blocked('NoDelegation', 'The format Kamaji needs a CA of its own, which only the native provider can add');
    const trustedCa = fingerprint(delegation.authority.cert);
    if (account.trustedCa === trustedCa) return delegation;
    const context = secureContextFor({ ca, ...delegation.client });
    const accepts = async (memberId: string): Promise<boolean> => {
      const { target } = this.sessions.memberClient(cluster.uid, memberId) ?? {};
      if (!target) return false;
      const client = new MemberClient(target, {}, () => context);
      return client
        .connect(CONNECT_TIMEOUT_MS)
        .then(
          () => true,
          () => false,
        )
        .finally(() => client.close());
    };
    const { members } = await this.sessions.recentObservation(cluster);
    const verdicts = await Promise.all(members.map(({ id }) => accepts(id)));
    if (members.length === 0 || verdicts.includes(false))
      return wait('Restarting', "Waiting for each member to restart, and to trust Kamaji's CA");
    await this.users.save(user, { account: { ...account, trustedCa } });
    return delegation;
  }
}
