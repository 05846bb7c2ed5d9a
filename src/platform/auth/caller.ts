import { ROLES, type Grant, type Role } from '../../api/access.js';
import { Refusal } from '../../lib/errors.js';

/** A role, or one of the two permissions that are not roles. Every role includes `metrics`. */
export type Need = Role | 'keys' | 'metrics';

function covers({ role, readKeys }: Grant, need: Need): boolean {
  if (need === 'keys') return readKeys;
  return need === 'metrics' || ROLES.indexOf(role) >= ROLES.indexOf(need);
}

export function describeNeed(need: Need, namespace?: string): string {
  const what = need === 'keys' ? 'the permission readKeys' : `the role ${need === 'metrics' ? 'viewer' : need}`;
  return `${what} in ${namespace ? `the namespace ${namespace}` : 'the whole hub'}`;
}

/** Whoever a request, or a custom resource, speaks for. */
export class Caller {
  constructor(
    readonly name: string,
    readonly grants: Grant[],
    readonly details: { address?: string; expiresAt?: Date; isScraper?: boolean; hint?: string } = {},
  ) {}

  /** The caller for a namespace's custom resources. Kubernetes has authorized the authors, whom the hub cannot see. */
  static ofResourcesIn(namespace: string, adminNamespaces: string[]): Caller {
    const isAdmin = adminNamespaces.includes(namespace) || adminNamespaces.includes('*');
    const grant: Grant = isAdmin
      ? { role: 'admin', readKeys: false }
      : { role: 'operator', namespaces: [namespace], readKeys: false };
    return new Caller(Caller.KUBERNETES, [grant]);
  }

  static readonly KUBERNETES = 'kubernetes';

  /** The namespaces in which the caller meets the need. `undefined` means all namespaces. */
  within(need: Need): string[] | undefined {
    if (need === 'metrics' && this.details.isScraper) return undefined;
    const grants = this.grants.filter((grant) => covers(grant, need));
    if (grants.some(({ namespaces }) => !namespaces)) return undefined;
    return grants.flatMap(({ namespaces = [] }) => namespaces);
  }

  /** The key by which requests share the hub fairly. It goes by namespace, so more tokens bring no more shares. */
  get tenant(): string {
    const [first] = this.within('operator')?.sort() ?? [];
    return first ? `namespace ${first}` : `caller ${this.name}`;
  }

  /** Without a namespace, the need must be met in the whole hub. */
  may(need: Need, namespace?: string): boolean {
    return this.within(need)?.some((one) => one === namespace) ?? true;
  }

  require(need: Need, namespace?: string): void {
    if (!this.may(need, namespace)) throw this.refusal(describeNeed(need, namespace));
  }

  requireSomewhere(need: Need): void {
    if (this.within(need)?.length === 0)
      throw this.refusal(describeNeed(need).replace('the whole hub', 'some namespace'));
  }

  private refusal(needed: string): Refusal {
    const remedy = this.details.hint ?? 'Ask an admin for it.';
    return new Refusal('Forbidden', `This needs ${needed}, which ${this.name} does not have. ${remedy}`);
  }
}
