import { createContext, use } from 'react';
import type { Hub, Identity, Role } from '../api/types';

const ROLES: Role[] = ['viewer', 'operator', 'admin'];

type Need = Role | 'keys';

/** The session decides only what the dashboard offers. The hub checks every request. */
export class Session {
  constructor(
    readonly identity: Identity,
    readonly hub: Hub,
  ) {}

  get staleAfterMs(): number {
    return this.hub.staleAfterSeconds * 1000;
  }

  /** Without a namespace, asks about the whole hub. */
  may(need: Need, namespace?: string): boolean {
    return this.grantsOf(need).some(({ namespaces }) => namespaces?.some((one) => one === namespace) ?? true);
  }

  maySomewhere(need: Need): boolean {
    return this.grantsOf(need).length > 0;
  }

  /** Where a new object goes unless the user says otherwise. */
  get homeNamespace(): string {
    return this.may('operator', 'default') ? 'default' : (this.grantsOf('operator')[0]?.namespaces?.[0] ?? 'default');
  }

  private grantsOf(need: Need): Identity['grants'] {
    return this.identity.grants.filter(({ role, readKeys }) =>
      need === 'keys' ? readKeys : ROLES.indexOf(role) >= ROLES.indexOf(need),
    );
  }
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('Nobody is signed in.');
  return session;
}
