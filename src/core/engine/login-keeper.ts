import { Injectable } from '@nestjs/common';
import { X509Certificate } from 'node:crypto';
import { loginSecretOf } from '../../api/cluster.js';
import { parseManifestOf } from '../../api/manifest.js';
import type { SecretManifest } from '../../api/secret.js';
import type { Login } from '../../clients/etcd/credentials.js';
import { ConnectionError } from '../../clients/etcd/errors.js';
import { formsOf } from '../../clients/etcd/login.js';
import { newPassword, ROOT, type AuthState } from '../../clients/etcd/users.js';
import { sameJson } from '../../lib/json.js';
import { Inventory } from '../../platform/database/inventory.js';
import { AuthEditor } from '../access/auth-editor.js';
import { EtcdSessionPool } from '../access/etcd-session-pool.js';
import { readDeclaredLogin } from '../access/login.js';
import { ProviderScopeFactory } from '../access/provider-scope-factory.js';
import { blocked, done, RequeueError, wait, type HookResult } from '../contract/hook-result.js';
import { readStoredLogins, storeLogins } from '../contract/logins.js';
import type { ClusterProvider, EtcdAccess, HookScope } from '../contract/provider.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { SecretsService } from '../inventory/secrets/secrets.service.js';

/** The user of a generated login. With `root`, the hub would overwrite a password that people may be using. */
const HUB_USERNAME = 'etcdhub';

/** A rewind brings back the password of its time. */
const LOGINS_KEPT = 5;

function commonNamesIn(cert: string | undefined): string[] {
  return cert ? [new X509Certificate(cert).toLegacyObject().subject?.CN ?? []].flat() : [];
}

function secretWith(record: ClusterRecord, login: Login): SecretManifest {
  const metadata = { namespace: record.namespace, name: loginSecretOf(record) ?? '' };
  return parseManifestOf('Secret', { apiVersion: 'v1', kind: 'Secret', metadata, stringData: login });
}

/** Whoever has all keys without logins gets the root role first, so that turning them on locks none of those out. */
async function turnOn(state: AuthState, login: Login, certificateNames: string[]): Promise<void> {
  await state.addRole(ROOT);
  const forms = formsOf(login);
  const [plain = login] = forms;
  const isNew = await state.addUser(plain.username, plain.password);
  for (const name of new Set([plain.username, ROOT, ...certificateNames])) {
    await state.addUser(name);
    await state.grantRoles(name, [ROOT]);
  }
  const verdicts: (boolean | undefined)[] = [];
  for (const form of forms) verdicts.push(await state.accepts(form));
  if (!isNew && !verdicts.includes(true)) await state.setPassword(plain);
  if (verdicts.includes(undefined)) await state.switchLogins(true);
}

/** Carries out `spec.auth.enabled`, under any provider, after the pass's chain. */
@Injectable()
export class LoginKeeper {
  constructor(
    private readonly editor: AuthEditor,
    private readonly sessions: EtcdSessionPool,
    private readonly scopes: ProviderScopeFactory,
    private readonly secrets: SecretsService,
    private readonly inventory: Inventory,
  ) {}

  async keep(record: ClusterRecord, provider: ClusterProvider, scope: HookScope): Promise<HookResult> {
    const enabled = record.spec.auth?.enabled;
    try {
      await this.copyFromContext(record, provider, scope);
      if (enabled === undefined) return done;
      return await (enabled ? this.keepOn(record, provider, scope) : this.turnOff(record, scope));
    } catch (error) {
      if (error instanceof ConnectionError) return blocked('LoginMissing', error.message);
      if (!(error instanceof RequeueError)) throw error;
      // Health already tells of an etcd that is down, and nothing is owed to it.
      const isOwed = record.progress.chain ?? record.progress.synced?.observedGeneration !== record.generation;
      const isAsWanted = Boolean((await readStoredLogins(scope.vault)).areOn) === enabled;
      return error.requeue.outcome === 'wait' && isAsWanted && !isOwed ? done : error.requeue;
    }
  }

  /** The passes of an import do not otherwise use its context. */
  private async accessTo(
    record: ClusterRecord,
    provider: ClusterProvider,
    scope: HookScope,
  ): Promise<EtcdAccess | undefined> {
    const needsContext = record.spec.connection?.pods?.credentials;
    return provider.access?.(needsContext ? (await this.scopes.open(record)).at(scope.signal) : scope);
  }

  /** A move or a restore needs an import's password after the Secret beside its pods has gone. */
  private async copyFromContext(record: ClusterRecord, provider: ClusterProvider, scope: HookScope): Promise<void> {
    if (!record.spec.connection?.pods?.credentials?.password || record.spec.auth?.secretRef) return;
    const { username = '', password = '' } = (await this.accessTo(record, provider, scope))?.credentials ?? {};
    const secret = secretWith(record, { username, password });
    if (sameJson(await scope.readSecret(secret.metadata.name), { username, password })) return;
    await this.inventory.change(record, (manager) => this.secrets.write(manager, secret, 'apply'));
  }

  private async keepOn(record: ClusterRecord, provider: ClusterProvider, scope: HookScope): Promise<HookResult> {
    const access = await this.accessTo(record, provider, scope);
    // An adoption has yet to read the login back.
    if (!access) return wait('Starting', 'Waiting for the cluster to start');
    const stored = await readStoredLogins(scope.vault);
    const login =
      (await readDeclaredLogin(scope, access.credentials)) ?? (await this.generate(record, stored.logins[0]));
    if (!sameJson(login, stored.logins[0])) {
      const logins = [login, ...stored.logins.filter((one) => !sameJson(one, login))].slice(0, LOGINS_KEPT);
      await storeLogins(scope.vault, { ...stored, logins });
      // The next pass changes etcd, once the hub's connections have the login and the context has its copy.
      this.sessions.recheck(record.uid);
      await scope.observe();
      return wait('Logins', "Setting up etcd's logins", 0);
    }
    const { sharedName = [] } = (await provider.clientAuthority?.(scope)) ?? {};
    const names = commonNamesIn(access.credentials.cert).concat(sharedName);
    await this.editor.edit(record, (etcd) =>
      etcd.settle('logins', [login, names], (state) => turnOn(state, login, names)),
    );
    if (stored.areOn) return done;
    await storeLogins(scope.vault, { ...stored, areOn: true });
    // A provider may have held objects back until now.
    return wait('Logins', "etcd's logins are on", 0);
  }

  /** Logins that someone has turned on by hand stay on. */
  private async turnOff(record: ClusterRecord, scope: HookScope): Promise<HookResult> {
    const stored = await readStoredLogins(scope.vault);
    if (!stored.areOn) return done;
    await this.editor.edit(record, async (etcd) => {
      if (etcd.isOn) await (await etcd.state()).switchLogins(false);
    });
    await storeLogins(scope.vault, { ...stored, areOn: false });
    return done;
  }

  /** The Secret outlasts the cluster, since its backups and retained volumes need the password too. */
  private async generate(record: ClusterRecord, known: Login | undefined): Promise<Login> {
    const login = known ?? { username: HUB_USERNAME, password: newPassword() };
    const secret = secretWith(record, login);
    const { metadata } = secret;
    await this.inventory.change(record, async (manager) => {
      if (await this.secrets.has(manager, metadata)) {
        const message = `Secret ${metadata.name} has no username and password. Delete it, or name another in spec.auth.secretRef`;
        throw new RequeueError(blocked('LoginMissing', message));
      }
      await this.secrets.write(manager, secret, 'create');
    });
    return login;
  }
}
