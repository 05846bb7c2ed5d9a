import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../../api/metadata.js';
import { mappingsIn, reachOf, reachOfBackupStatus, reachThrough, type Reach } from '../../api/reach.js';
import { AddressPolicy } from '../../lib/address-policy.js';
import { Refusal, refuse } from '../../lib/errors.js';
import { canonicalJson, valueAt } from '../../lib/json.js';
import { Caller, describeNeed } from '../../platform/auth/caller.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import { grantOrRefuseEtcd } from './etcd-grants.js';

/** A manifest, checked or not. */
export interface UncheckedManifest {
  spec?: unknown;
  status?: unknown;
}

/** One object that a caller writes, by any way in. */
export interface GuardedWrite {
  manager: EntityManager;
  caller: Caller;
  target: ObjectName & { kind: string };
  declared: UncheckedManifest;
  findStored: () => Promise<unknown>;
  /** The write says nothing about which etcd the object leads to. */
  keepsGrant?: boolean;
}

/** In a set, privileges that are granted for one override must not be taken to another. */
function identityOf({ path, ...reach }: Reach): string {
  return canonicalJson([reach, reach.to === 'privileges' && path]);
}

/** Keeps what a tenant declares inside its own namespaces, and what anyone declares to the addresses that are allowed. */
@Injectable()
export class ReachGuard {
  constructor(
    private readonly addresses: AddressPolicy,
    private readonly providers: ProviderRegistry,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  callerOfResourcesIn(namespace: string): Caller {
    return Caller.ofResourcesIn(namespace, this.settings.adminNamespaces);
  }

  /** Checks the manifest's reach, stores it by `write`, and grants or refuses the etcd that it leads to. */
  async guardWrite<T>(
    { manager, caller, target, declared, findStored, keepsGrant }: GuardedWrite,
    write: () => Promise<T>,
  ): Promise<T> {
    await this.checkManifest(caller, target.namespace, declared, findStored);
    const outcome = await write();
    if (!keepsGrant) await grantOrRefuseEtcd(manager, caller, target, declared.spec);
    return outcome;
  }

  /**
   * Throws a refusal. A reach that the stored object already has may stay: an admin has granted it, and the tenant
   * can still change the other fields. `findStored` may reject with NotFound.
   */
  async checkManifest(
    caller: Caller,
    namespace: string,
    declared: UncheckedManifest,
    findStored: () => Promise<unknown>,
  ): Promise<void> {
    caller.require('operator', namespace);
    const isRefused = (reach: Reach): boolean => this.objection(caller, reach) !== undefined;
    const [inSpec, reported] = [this.reachOfSpec(declared.spec).filter(isRefused), reachOfBackupStatus(declared)];
    if (inSpec.length === 0 && !reported.some(isRefused)) return;
    const stored = await findStored().catch((error: unknown) => {
      if (!(error instanceof Refusal && error.code === 'NotFound')) throw error;
    });
    if (!stored) return this.checkAll(caller, [...inSpec, ...reported]);
    const storedSpec = valueAt(stored, ['spec']);
    const granted = new Set([...this.reachOfSpec(storedSpec), ...reachThrough(storedSpec, inSpec)].map(identityOf));
    const asked = [...inSpec, ...reachThrough(declared.spec, inSpec)];
    const added = asked.filter((reach) => !granted.has(identityOf(reach)));
    this.checkAll(caller, added);
  }

  /** For a request that is not a manifest. */
  checkRequest(caller: Caller, request: object): void {
    this.checkAll(caller, reachOf(request, ''));
  }

  private reachOfSpec(spec: unknown): Reach[] {
    const mappings = mappingsIn(spec, 'spec');
    // A set's override can name the provider, and its template the options.
    const privileged = mappings.flatMap(
      ([{ provider }]) => this.providers.find(String(provider))?.privilegedOptions ?? [],
    );
    const inOptions = mappings.flatMap(([{ providerOptions }, at]) =>
      privileged.flatMap((path): Reach[] => {
        const target = valueAt(providerOptions, path.split('.'));
        return target ? [{ path: `${at}providerOptions.${path}`, to: 'privileges', target }] : [];
      }),
    );
    return [...reachOf(spec, 'spec'), ...inOptions];
  }

  private checkAll(caller: Caller, reaches: Reach[]): void {
    const refused = reaches.filter((reach) => this.objection(caller, reach));
    const problems = refused.map((reach) => ({ path: reach.path, message: this.objection(caller, reach) ?? '' }));
    if (refused.length > 0) throw refuse(refused.every(({ to }) => to === 'host') ? 'Invalid' : 'Forbidden', problems);
  }

  private objection(caller: Caller, reach: Reach): string | undefined {
    if (reach.to === 'host') return this.addresses.denialReason(reach.host)?.concat('.');
    if (reach.to === 'namespace' ? caller.may('operator', reach.namespace) : caller.may('admin')) return undefined;
    const needed = reach.to === 'namespace' ? describeNeed('operator', reach.namespace) : describeNeed('admin');
    const remedy =
      caller.name === Caller.KUBERNETES
        ? 'A resource may do that only from one of ETCDHUB_ADMIN_NAMESPACES'
        : `That needs ${needed}`;
    return {
      namespace: `Reaches into another namespace. ${remedy}. Keep to your own.`,
      'every namespace': `Reaches the clusters of every namespace. ${remedy}.`,
      'shared issuer': `Signs for every namespace, whose clusters may accept its certificates. ${remedy}. Use an Issuer of your own.`,
      'cloud identity': `Is required: without it the hub would use its own cloud identity. ${remedy}.`,
      privileges: `Gives a pod privileges, or changes what runs with them. ${remedy}. Leave it out, or ask an admin.`,
      'backup folder': `All namespaces share the backup folder. Name an EtcdBackup instead of a file. ${remedy}.`,
    }[reach.to];
  }
}
