// etcdhub/provider. Whatever is exported here is a promise to providers outside this repository.
export { z } from 'zod';
export type { ClusterSpec } from './api/cluster.js';
export type { Observation } from './clients/etcd/survey.js';
export type { Kind, KubeObject } from './clients/kube/objects.js';
export { desired } from './clients/kube/owned-objects.js';
export { blocked, done, wait, type HookResult } from './core/contract/hook-result.js';
export type { ReplacementPlan } from './core/contract/maintenance.js';
export type {
  ClusterProvider,
  ClusterScope,
  Declaration,
  HookScope,
  ProviderReport,
} from './core/contract/provider.js';
export { allow } from './core/contract/rbac.js';
export { problemIf, type FieldProblem } from './lib/errors.js';
export { clientSecretName } from './providers/operator-kit/certificates.js';
export { managedSpecOf, referenceTo } from './providers/operator-kit/managed-spec.js';
export { OperatorProvider } from './providers/operator-kit/operator-provider.js';
export { operatorRunning } from './providers/operator-kit/operator-status.js';
export {
  servicePublication,
  singleMemberStartObstacle,
  type OperatorDescriptor,
  type OperatorResource,
} from './providers/operator-kit/operator.js';
export { Translator } from './providers/operator-kit/translator.js';
export { defineProvider } from './providers/outside.js';
