import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ADMIN_TOKEN_FILE, DEFAULT_LISTEN, defaultDataDir, PORT_FILE } from '../api/setting-options.js';
import { isLoopback } from '../lib/address.js';
import { usageError } from './exit.js';
import { readLogins } from './logins.js';

/** From `--server` and `--token`, or else from ETCDHUB_SERVER and ETCDHUB_TOKEN. */
export interface ServerOptions {
  server?: string;
  token?: string;
}

export interface Connection {
  server: string;
  token: string;
  /** Whether the token comes from a saved login. */
  isSaved: boolean;
}

/** Normalises a server's URL, since saved logins are keyed by it. */
export function parseServer(given: string): string {
  const url = URL.parse(given.includes('://') ? given : `http://${given}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    throw usageError(`The server (--server, ETCDHUB_SERVER) must be a plain URL, such as http://${DEFAULT_LISTEN}.`);
  return `${url.origin}${url.pathname.replace(/\/+$/, '')}`;
}

export function chooseServer(given: string | undefined): string {
  return parseServer(given || readLogins().current || DEFAULT_LISTEN);
}

function localFile(name: string): string {
  return join(process.env.ETCDHUB_DATA_DIR || defaultDataDir(), name);
}

/** The token of a hub on this machine. It is sent only to that hub's port, on loopback. */
function localToken(server: string): string | undefined {
  if (!isLoopback(server)) return undefined;
  const { port, protocol } = new URL(server);
  const read = (name: string): string => readFileSync(localFile(name), 'utf8').trim();
  try {
    return read(PORT_FILE) === (port || (protocol === 'https:' ? '443' : '80')) ? read(ADMIN_TOKEN_FILE) : undefined;
  } catch {
    return undefined;
  }
}

export function chooseConnection(options: ServerOptions): Connection {
  const server = chooseServer(options.server);
  const given = options.token?.trim();
  const saved = given ? undefined : readLogins().tokens[server];
  const token = given || saved || localToken(server);
  if (!token) {
    const local = isLoopback(server)
      ? ` That in ${localFile(ADMIN_TOKEN_FILE)} is used only for the hub of that folder.`
      : '';
    throw usageError(`No token. Run etcdhub login ${server}, or set ETCDHUB_TOKEN.${local}`);
  }
  if (!/^[!-~]+$/.test(token)) throw usageError('The token (--token, ETCDHUB_TOKEN) must be one line with no spaces.');
  return { server, token, isSaved: token === saved };
}
