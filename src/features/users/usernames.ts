// A user's first login in etcd has the user's own name. Later ones add a number, which no user's name can have.

const ROLE_PREFIX = 'etcdhub:';

/** Each user that the hub makes has a role of its own, which also marks the user as this namespace's. */
export function roleOf(namespace: string, username: string): string {
  return `${ROLE_PREFIX}${namespace}/${username}`;
}

export function ownerOf(username: string): string {
  return username.split('.', 1)[0] ?? '';
}

function numberOf(username: string): number {
  return Number(username.split('.')[1] ?? 1);
}

/** The logins that a user has among etcd's roles, newest first. */
export function usernamesIn(
  roles: Iterable<string>,
  { namespace, name }: { namespace: string; name: string },
): string[] {
  const prefix = roleOf(namespace, '');
  const own = [...roles].flatMap((role) => (role.startsWith(prefix) ? role.slice(prefix.length) : []));
  return own
    .filter((one) => ownerOf(one) === name && /^[^.]+(\.\d{1,9})?$/.test(one))
    .sort((a, b) => numberOf(b) - numberOf(a));
}

/** The name of a user's next login, after all of its own that are in `used`. */
export function nextUsername(name: string, used: string[]): string {
  const last = Math.max(0, ...used.filter((one) => ownerOf(one) === name).map(numberOf));
  return last === 0 ? name : `${name}.${last + 1}`;
}
