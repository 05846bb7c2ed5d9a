import type { V1PolicyRule, V1ResourceAttributes } from '@kubernetes/client-node';
import { failed, passed, type CheckVerdict } from '../../../api/context-check.js';
import { builtInKind, type KubeObject } from '../../../clients/kube/objects.js';
import type { TrialScope } from '../../../core/contract/provider.js';
import { canonicalJson } from '../../../lib/json.js';
import { count, listOf } from '../../../lib/words.js';

type Review = KubeObject & { spec: { resourceAttributes: V1ResourceAttributes }; status?: { allowed?: boolean } };

const REVIEW = builtInKind<Review>('authorization.k8s.io/v1', 'SelfSubjectAccessReview');
const CLUSTER_WIDE = /^(namespaces|nodes|persistentvolumes|storageclasses|customresourcedefinitions)$/;

function needsOf(
  { apiGroups: [group] = [], resources = [], resourceNames: [name] = [], verbs }: V1PolicyRule,
  namespace?: string,
): V1ResourceAttributes[] {
  return resources.flatMap((path) => {
    const [resource = '', subresource] = path.split('/');
    return verbs.map((verb) => ({
      group,
      resource,
      subresource,
      name,
      verb,
      namespace: CLUSTER_WIDE.test(resource) ? undefined : namespace,
    }));
  });
}

/** Asks for each permission in turn. A review of all rules at once leaves out what a cloud's own authorizer grants. */
export async function checkPermissions(
  { kube, signal, cluster, contextName }: TrialScope,
  rules: V1PolicyRule[],
): Promise<CheckVerdict> {
  const all = rules.flatMap((rule) => needsOf(rule, cluster.spec.targetNamespace));
  const needs = [...new Map(all.map((need) => [canonicalJson(need), need])).values()];
  const { apiVersion, kind } = REVIEW;
  const reviews = await Promise.all(
    needs.map((resourceAttributes) =>
      kube.create(REVIEW, { apiVersion, kind, metadata: { name: '' }, spec: { resourceAttributes } }, { signal }),
    ),
  );
  const verbsByResource = new Map<string, string[]>();
  for (const { resource, subresource, verb = '' } of needs.filter((_, index) => !reviews[index]?.status?.allowed)) {
    const path = [resource, subresource].filter(Boolean).join('/');
    verbsByResource.set(path, [...(verbsByResource.get(path) ?? []), verb]);
  }
  if (verbsByResource.size === 0) return passed(`The credentials have all ${count(needs.length, 'permission')}.`);
  const lacking = [...verbsByResource].map(([path, verbs]) => `${path} (${verbs.join(' ')})`);
  const remedy = `Run "etcdhub context add ${contextName} --service-account" again, or grant these. A context that only has imports needs less.`;
  return failed(`The credentials lack: ${listOf(lacking, 30)}.`, remedy);
}
