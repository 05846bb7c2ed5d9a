import { failed, passed, warned, type CheckVerdict } from '../../../api/context-check.js';
import { RESOURCE_QUOTA, type Pod } from '../../../clients/kube/objects.js';
import type { TrialScope } from '../../../core/contract/provider.js';
import { parseQuantity } from '../../../lib/quantity.js';
import { count, listOf } from '../../../lib/words.js';
import { managedSpecOf } from '../../operator-kit/managed-spec.js';

/** By a quota's name for it, what one member takes. `admitted` has the defaults of the namespace's LimitRange. */
function useOfMember({ cluster }: TrialScope, admitted: Pod): Record<string, string | number | undefined> {
  const { requests = {}, limits = {} } = admitted.spec?.containers[0]?.resources ?? {};
  const named = (prefix: string, amounts: object): object =>
    Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [prefix + name, amount]));
  const counted = ['pods', 'persistentvolumeclaims', 'secrets', 'configmaps'].flatMap((name) => [
    name,
    `count/${name}`,
  ]);
  return {
    ...Object.fromEntries([...counted, 'count/statefulsets.apps'].map((name) => [name, 1])),
    ...requests,
    ...named('requests.', { ...requests, storage: managedSpecOf(cluster).storage.size }),
    ...named('limits.', limits),
  };
}

/** A quota with scopes counts only some pods, and is left to the trial pod. */
export async function checkQuotas(scope: TrialScope, admitted: Pod): Promise<CheckVerdict> {
  const { size, targetNamespace: namespace } = managedSpecOf(scope.cluster);
  const { items } = await scope.kube.list(RESOURCE_QUOTA, { namespace, signal: scope.signal });
  const use = useOfMember(scope, admitted);
  const amountOf = (quantity: string | number | undefined): bigint => parseQuantity(quantity ?? 0) ?? 0n;
  const shortOf = (members: number): string[] =>
    items.flatMap(({ metadata, spec, status }) =>
      Object.entries(spec?.scopes || spec?.scopeSelector ? {} : (spec?.hard ?? {}))
        .filter(
          ([name, hard]) =>
            use[name] && amountOf(status?.used?.[name]) + BigInt(members) * amountOf(use[name]) > amountOf(hard),
        )
        .map(
          ([name, hard]) =>
            `${name} in ${metadata.name} (${status?.used?.[name] ?? 0} of ${hard} used, ${use[name]} for each member)`,
        ),
    );
  if (shortOf(size).length > 0)
    return failed(
      `There is no room for ${count(size, 'member')}: ${listOf(shortOf(size))}.`,
      'Raise the quota, or ask for less.',
    );
  if (shortOf(size + 1).length > 0)
    return warned(
      `There is no room for one more: ${listOf(shortOf(size + 1))}.`,
      'Raise the quota. A replacement, a move and a drill each need room for one more member.',
    );
  return passed(
    items.length > 0 ? `There is room for ${count(size, 'member')}, and for one more.` : 'The namespace has no quota.',
  );
}
