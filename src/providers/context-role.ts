import type { V1PolicyRule } from '@kubernetes/client-node';
import { ACCESS_LEVELS, type AccessLevel, type RulesByLevel } from '../core/contract/descriptor.js';
import { allow, COMMON_RULES, OWN } from '../core/contract/rbac.js';
import { sameJson } from '../lib/json.js';

/** The rules of the hub's account in a context. `resources` names CRDs beyond those of the providers. */
export function rulesFor(
  level: AccessLevel,
  providers: { rules?: RulesByLevel }[],
  resources: string[] = [],
): V1PolicyRule[] {
  const levels = ACCESS_LEVELS.slice(0, ACCESS_LEVELS.indexOf(level) + 1);
  const sources = [COMMON_RULES, ...providers.map(({ rules }) => rules)];
  const needed = levels.flatMap((one) => sources.flatMap((rules) => rules?.[one] ?? []));
  const further = resources.map((name) => {
    const [plural = '', ...group] = name.split('.');
    return allow(level === 'watch' ? ['list'] : OWN, group.join('.'), [plural]);
  });
  return [...needed, ...further].filter((rule, index, all) => all.findIndex((one) => sameJson(one, rule)) === index);
}
