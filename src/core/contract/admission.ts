import type { z } from 'zod';
import type { ClusterSpec } from '../../api/cluster.js';
import type { OperationType } from '../../api/operation.js';
import type { FieldProblem } from '../../lib/errors.js';
import type { Declaration } from './scope.js';

export interface ProviderSupport {
  /** The spec fields that the provider honours, as dotted paths. Any other is refused when applied. */
  fields: string[];
  /** False for a provider that only watches. */
  createsClusters: boolean;
  /** The provider adds and removes members itself, and keeps them as peers. */
  managesMembers?: boolean;
  /**
   * The operations that it offers beyond those which need only etcd's API. With `Upgrade`, its hooks give the members
   * no version but `scope.order.clearedVersion`. With `Restart`, a deleted pod comes back on the same data.
   */
  operations?: OperationType[];
  maxNameLength: number;
}

/** What a cluster runs, once it has run at all. */
export interface RunningCluster {
  spec: ClusterSpec;
  /** The versions that the members last reported. An operator may be far behind the spec. */
  versions: string[];
  /** The largest member's size when it was last seen. */
  databaseBytes?: number;
  /** If the provider manages the members: the last version that every member has run. */
  settledVersion?: string;
}

/** What a provider accepts. Every function is pure. */
export interface Admission {
  readonly supports: ProviderSupport;
  /** The schema of `spec.providerOptions`. The hub checks it before `validate`, and shows it in the dashboard. */
  readonly options?: z.ZodType;
  /** The paths in `providerOptions` that give a pod privileges, and so are for an admin to set. */
  readonly privilegedOptions?: string[];
  /** Fills in the provider's defaults. The result is the spec that is stored. */
  withDefaults(declaration: Declaration): ClusterSpec;
  /** Checks a declaration whose defaults are filled in. */
  validate(declaration: Declaration): FieldProblem[];
  validateChange?(stored: ClusterSpec, next: ClusterSpec, running: RunningCluster | undefined): FieldProblem[];
  /** What a user should know of a spec that is accepted. */
  warnOf?(spec: ClusterSpec): FieldProblem[];
  /** What a user should know before making a change that is accepted. */
  warnOfChange?(stored: ClusterSpec, next: ClusterSpec): FieldProblem[];
}
