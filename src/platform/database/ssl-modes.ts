import { StartupError } from '../../lib/errors.js';
import { quote, suggest } from '../../lib/words.js';

/** For each of libpq's modes, the connections to try in turn. pg makes one kind of connection, and never falls back. */
const ATTEMPTS: Record<string, string[]> = {
  disable: ['disable'],
  allow: ['disable', 'require'],
  prefer: ['require', 'disable'],
  require: ['require'],
  'verify-ca': ['verify-ca'],
  'verify-full': ['verify-full'],
};

const FILE_VARIABLES = { sslrootcert: 'PGSSLROOTCERT', sslcert: 'PGSSLCERT', sslkey: 'PGSSLKEY' };

function refuseUrl(message: string): StartupError {
  return new StartupError(`ETCDHUB_DATABASE_URL (--database-url): ${message}`);
}

/**
 * The URLs with which pg does what libpq would do with this URL and these variables, in the order to try them.
 * There is one difference: a CA with no `sslmode` means `verify-full`, where libpq would fall back to no TLS.
 */
export function urlsToTry(url: string, environment: NodeJS.ProcessEnv): string[] {
  const [address = '', query] = url.split('?');
  if (/\/\/(.*@)?[^@/]*,[^@]*$/.test(address))
    throw refuseUrl('Names several hosts. Give the one name that always leads to the primary.');
  const given = new URLSearchParams(query);
  const files = Object.fromEntries(
    Object.entries(FILE_VARIABLES).map(([name, variable]) => [name, given.get(name) ?? environment[variable] ?? '']),
  );
  const wantsVerification = files.sslrootcert || given.get('ssl') === 'true';
  const mode = given.get('sslmode') || environment.PGSSLMODE || (wantsVerification ? 'verify-full' : 'prefer');
  if (!Object.hasOwn(ATTEMPTS, mode))
    throw refuseUrl(`The sslmode ${quote(mode)} is not one of libpq's. ${suggest(mode, Object.keys(ATTEMPTS))}`);
  if (files.sslrootcert === 'system') {
    if (mode !== 'verify-full') throw refuseUrl('sslrootcert=system needs sslmode=verify-full.');
    files.sslrootcert = '';
  }
  if (mode === 'verify-ca' && !files.sslrootcert)
    throw refuseUrl("sslmode=verify-ca needs the CA. Add sslrootcert=FILE, or set the chart's database.ca.");
  const isUnixSocket = given.get('host')?.startsWith('/') || /(\/\/|@)%2f/i.test(address);
  // pg takes the last value of a repeated parameter, so the user's own text need not be encoded again.
  return (isUnixSocket ? ['disable'] : (ATTEMPTS[mode] ?? [])).map((sslmode) => {
    const added = new URLSearchParams({ ...files, sslmode, uselibpqcompat: 'true' });
    return `${url}${query === undefined ? '?' : '&'}${added.toString().replaceAll('%2F', '/')}`;
  });
}
