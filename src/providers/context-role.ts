import type { V1PolicyRule } from '@kubernetes/client-node';
import { ACCESS_LEVELS, type AccessLevel, type RulesByLevel } from '../core/contract/descriptor.js';
import { sameJson } from '../lib/json.js';
import * as providers from './index.js';
import { allow, CONNECT, OWN } from './operator-kit/rbac.js';

const COMMON_RULES: RulesByLevel = {
  watch: [
    // The UID of kube-system tells one Kubernetes cluster from another.
    allow(['get'], '', ['namespaces'], ['kube-system']),
    // Health, inspections and backups.
    allow(['list'], '', ['pods']),
    allow(CONNECT, '', ['pods/portforward']),
    allow(['get'], '', ['nodes']),
    // Discovery of retained data.
    allow(['list'], '', ['persistentvolumeclaims', 'persistentvolumes']),
  ],
  manage: [
    allow(['get', 'create'], '', ['namespaces']),
    // Volumes are put on Retain, so that they outlive their claims.
    allow(['get', 'patch'], '', ['persistentvolumes']),
    allow(OWN, '', ['persistentvolumeclaims', 'pods', 'secrets']),
    allow(['list'], 'storage.k8s.io', ['storageclasses']),
  ],
};

/** The rules of the hub's account in a context. `resources` names the CRDs that additional providers use. */
export function rulesFor(level: AccessLevel, resources: string[] = []): V1PolicyRule[] {
  const levels = ACCESS_LEVELS.slice(0, ACCESS_LEVELS.indexOf(level) + 1);
  const sources = [COMMON_RULES, ...Object.values(providers).map(({ rules }) => rules)];
  const builtIn = levels.flatMap((one) => sources.flatMap((rules) => rules?.[one] ?? []));
  const further = resources.map((name) => {
    const [plural = '', ...group] = name.split('.');
    return allow(level === 'watch' ? ['list'] : OWN, group.join('.'), [plural]);
  });
  return [...builtIn, ...further].filter((rule, index, all) => all.findIndex((one) => sameJson(one, rule)) === index);
}
