import type { MemberStatus } from '../../api/cluster-status.js';
import type { ClusterSpec } from '../../api/cluster.js';
import type { OperationType } from '../../api/operation.js';
import { compareVersions } from '../../api/version.js';
import type { VolumeClaim } from '../../clients/kube/objects.js';
import type { ProviderSupport, RunningCluster } from '../../core/contract/admission.js';
import type { ReplacementPlan } from '../../core/contract/maintenance.js';
import type { ClusterScope, Declaration } from '../../core/contract/scope.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import {
  checkFixedFields,
  checkManaged,
  checkNotExposed,
  checkOperatorCanLogIn,
  checkStorageAndTlsKept,
  checkUpgradePath,
  warnOfUpgradePath,
} from './checks.js';
import { deferredBy, describeDeferral } from './deferred-changes.js';
import { managedSpecOf } from './managed-spec.js';
import { OperatorDeletion } from './operator-deletion.js';
import type { OperatorResource } from './operator.js';

/** The part of an `OperatorProvider` that says which specs and operations its clusters take. */
export abstract class OperatorAdmission<Resource extends OperatorResource> extends OperatorDeletion<Resource> {
  /** The spec fields that the operator honours, as dotted paths. Any other is refused by name. */
  protected abstract readonly fields: string[];
  protected abstract readonly maxNameLength: number;
  readonly upgradeRemark = this.descriptor.upgradeRemark;

  /** What this operator would refuse, ignore or get wrong, beyond what `validate` checks for every operator. */
  protected abstract check(declaration: Declaration): FieldProblem[];
  /** The same for an edit. A problem with the version takes the place of the usual check of the upgrade path. */
  protected checkChange?(stored: ClusterSpec, next: ClusterSpec, running: RunningCluster | undefined): FieldProblem[];

  /** How the operator is asked to replace the member whose pod has this host name. It may throw a refusal. */
  protected askToReplace?(
    scope: ClusterScope,
    member: { host: string; claim?: VolumeClaim },
  ): Promise<Omit<ReplacementPlan, 'claim'>>;

  get supports(): ProviderSupport {
    const operations: (OperationType | undefined)[] = [
      this.descriptor.keepsDataOnRestart && 'Restart',
      'Upgrade',
      this.askToReplace && 'ReplaceMember',
    ];
    const { fields, maxNameLength } = this;
    return { fields, maxNameLength, createsClusters: true, operations: operations.filter((one) => one !== undefined) };
  }

  /** An operator that chooses the image, or has no TLS, gets no default for it. */
  withDefaults(declaration: Declaration): ClusterSpec {
    const [spec, { image, tls }] = [managedSpecOf(declaration), declaration.spec];
    return {
      ...spec,
      image: this.fields.includes('image.repository') ? spec.image : image,
      tls: this.descriptor.client ? spec.tls : { ...tls, enabled: tls?.enabled ?? false },
    };
  }

  validate(declaration: Declaration): FieldProblem[] {
    const { spec } = declaration;
    return [
      ...checkManaged(declaration),
      ...checkNotExposed(spec),
      ...checkOperatorCanLogIn(spec),
      ...this.check(declaration),
    ];
  }

  validateChange(stored: ClusterSpec, next: ClusterSpec, running: RunningCluster | undefined): FieldProblem[] {
    const own = this.checkChange?.(stored, next, running) ?? [];
    const upgrade = own.some(({ path }) => path === 'spec.version')
      ? []
      : checkUpgradePath(stored, next, running, !this.upgradeRemark);
    return [
      ...checkStorageAndTlsKept(stored, next),
      ...checkFixedFields(this.descriptor.fixedFields ?? [], stored, next),
      ...own,
      ...upgrade,
    ];
  }

  warnOfChange(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
    const { upgradeRemark } = this.descriptor;
    const message = `${upgradeRemark}. The cluster is not Ready until its members run ${next.version}.`;
    const deferred = deferredBy(this.descriptor, stored, next);
    return [
      ...warnOfUpgradePath(stored, next),
      ...problemIf(upgradeRemark && compareVersions(next.version, stored.version) > 0, 'spec.version', message),
      ...deferred.slice(0, 1).map((path) => ({ path, message: `${describeDeferral(this.descriptor, deferred)}.` })),
    ];
  }

  async planReplacement(scope: ClusterScope, member: MemberStatus): Promise<ReplacementPlan> {
    // A member has no name until it has started, and an operator may put a prefix before its pod's.
    const host = URL.parse(member.peerURLs[0] ?? '')?.hostname.split('.')[0] ?? member.name;
    const claims = await this.claimsOf(scope);
    const claim = claims.find(({ metadata: { name } }) => name === host || name.endsWith(`-${host}`));
    if (!this.askToReplace) throw new Error('The operator replaces no member');
    return { ...(await this.askToReplace(scope, { host, claim })), claim };
  }
}
