import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { findCondition } from '../../api/conditions.js';
import type { ListQuery, Page } from '../../api/listing.js';
import { API_VERSION, qualifiedName, type ObjectName } from '../../api/metadata.js';
import {
  MAX_USERS_PER_CLUSTER,
  type EtcdUser,
  type RotationQuery,
  type UserCredentials,
  type UserManifest,
} from '../../api/user.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { ContextsService } from '../../core/inventory/contexts/contexts.service.js';
import { DeclaredKindService } from '../../core/inventory/declared-kind-service.js';
import type { NewColumns } from '../../core/inventory/declared.store.js';
import { checkNotBeingDeleted } from '../../core/inventory/editing.js';
import { presentDeclaredMetadata } from '../../core/inventory/stored-object.js';
import { invalid, Refusal, refuse, withPaths, type FieldProblem } from '../../lib/errors.js';
import { durationMs } from '../../lib/time.js';
import { sentence } from '../../lib/words.js';
import { UserKeyring } from './user-keyring.js';
import { userStatusOf } from './user-report.js';
import { checkUserAlone, checkUserOf, warnOfUser } from './user-rules.js';
import { UserRecord } from './user.entity.js';
import { UserStore } from './user.store.js';

export function notReady(user: UserRecord): Refusal {
  const { message = '' } = findCondition(userStatusOf(user).conditions, 'Ready') ?? {};
  return new Refusal('UserNotReady', `The user ${qualifiedName(user)} has no credentials yet. ${sentence(message)}`);
}

@Injectable()
export class UsersService extends DeclaredKindService<'EtcdUser', UserRecord, EtcdUser> {
  readonly kind = 'EtcdUser';

  constructor(
    readonly store: UserStore,
    private readonly keyring: UserKeyring,
    private readonly clusters: ClusterStore,
    private readonly contexts: ContextsService,
  ) {
    super();
  }

  present(user: UserRecord): EtcdUser {
    return {
      apiVersion: API_VERSION,
      kind: this.kind,
      metadata: presentDeclaredMetadata(user),
      spec: user.spec,
      status: userStatusOf(user),
    };
  }

  override list({ cluster, ...query }: ListQuery & { namespace?: string; cluster?: string }): Promise<Page<EtcdUser>> {
    return super.list(query, cluster ? { cluster } : {});
  }

  async credentials(name: ObjectName): Promise<UserCredentials> {
    const user = await this.store.require(name);
    checkNotBeingDeleted(user);
    const { credentials } = this.keyring.open(user);
    if (!credentials || user.rotation || user.account?.password !== 'Set') throw notReady(user);
    return credentials;
  }

  /** Works for a user that a custom resource declares too, since the spec stays as it is. */
  async rotate(manager: EntityManager, name: ObjectName, { overlap }: RotationQuery): Promise<EtcdUser> {
    const user = await this.store.require(name, manager);
    checkNotBeingDeleted(user);
    if (!user.account?.isMade && !user.report?.credentialsTime) throw notReady(user);
    await this.store.save(
      user,
      { rotation: { askedAt: new Date().toISOString(), overlapMs: durationMs(overlap) } },
      manager,
    );
    return this.present(user);
  }

  protected async create(manager: EntityManager, manifest: UserManifest, row: NewColumns): Promise<FieldProblem[]> {
    const { spec } = manifest;
    const warnings = await this.check(manager, manifest);
    if (
      (await manager.countBy(UserRecord, { namespace: row.namespace, cluster: spec.cluster })) >= MAX_USERS_PER_CLUSTER
    )
      throw invalid(
        'spec.cluster',
        `Has ${MAX_USERS_PER_CLUSTER} users, which is the limit. Delete some, or use another cluster.`,
      );
    await this.store.insert(manager, {
      ...row,
      spec,
      cluster: spec.cluster,
      sealedKeys: this.keyring.seal(row, {}),
      secrets: [],
    });
    return warnings;
  }

  protected async prepareChange(
    manager: EntityManager,
    manifest: UserManifest,
    stored: UserRecord,
    changes: string[],
  ): Promise<FieldProblem[]> {
    if (manifest.spec.cluster !== stored.cluster)
      throw invalid(
        'spec.cluster',
        `Cannot be changed: it is ${stored.cluster}. Delete the user, and declare it again.`,
      );
    return changes.some((path) => path.startsWith('spec.')) ? this.check(manager, manifest, stored) : [];
  }

  private async check(manager: EntityManager, manifest: UserManifest, stored?: UserRecord): Promise<FieldProblem[]> {
    const {
      metadata: { namespace },
      spec,
    } = manifest;
    const cluster = await this.clusters.findNamed({ namespace, name: spec.cluster }, manager);
    const problems = [...checkUserAlone(manifest), ...(cluster ? checkUserOf(cluster, manifest) : [])];
    if (problems.length > 0) throw refuse('Invalid', problems);
    for (const [index, { context }] of (spec.deliverTo ?? []).entries()) {
      // A target whose context has gone must not keep the user's permissions from being changed.
      if (!context || stored?.spec.deliverTo?.some((target) => target.context === context)) continue;
      await this.contexts.checkUsableFrom(namespace, context, manager).catch((error: unknown) => {
        throw withPaths(error, () => `spec.deliverTo[${index}].context`);
      });
    }
    return warnOfUser(cluster, manifest);
  }
}
