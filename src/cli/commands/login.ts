import type { Identity } from '../../api/access.js';
import { isLoopback } from '../../lib/address.js';
import { decodeText } from '../../lib/text-decoding.js';
import { Api, type ServerOptions } from '../api.js';
import { ask, canAsk } from '../confirmation.js';
import { chooseServer, parseServer } from '../connection.js';
import { CommandError, usageError } from '../exit.js';
import { InputReader } from '../input-files.js';
import { loginsFile, readLogins, saveLogins } from '../logins.js';
import { print, printStderr } from '../output.js';

async function readToken(server: string): Promise<string> {
  if (canAsk()) return ask(`Token for ${server}: `, { hidden: true });
  return process.stdin.isTTY ? '' : decodeText(await new InputReader().read('-'));
}

function warnOfOverrides(server: string, token: string): void {
  const { ETCDHUB_SERVER, ETCDHUB_TOKEN } = process.env;
  if (ETCDHUB_SERVER && parseServer(ETCDHUB_SERVER) !== server)
    printStderr('warning: ETCDHUB_SERVER names another hub, and wins over this login. Unset it.');
  if (ETCDHUB_TOKEN && ETCDHUB_TOKEN.trim() !== token)
    printStderr('warning: ETCDHUB_TOKEN is set, and wins over this login. Unset it.');
}

/** Ignores ETCDHUB_TOKEN, which may be meant for another hub. */
export async function login(named: string | undefined, options: ServerOptions): Promise<void> {
  const server = chooseServer(named ?? options.server);
  if (server.startsWith('http:') && !isLoopback(server))
    printStderr(`warning: ${server} is not HTTPS, so the token would cross the network as it is.`);
  const token = (options.token ?? (await readToken(server))).trim();
  if (!token) throw usageError('No token was given. Type it at the prompt, pipe it in, or give --token.');
  const { name, expiryTime } = await new Api({ server, token }).call<Identity>('GET', '/whoami');
  saveLogins({ current: server, tokens: { ...readLogins().tokens, [server]: token } });
  print(`Logged in to ${server} as ${name}${expiryTime ? `, until ${expiryTime}` : ''}.`);
  printStderr(`The token is kept in ${loginsFile()}.`);
  warnOfOverrides(server, token);
}

export function logout(named: string | undefined, options: { server?: string; all?: boolean }): void {
  if (named && options.all) throw usageError('Give a server or --all, and not both.');
  const { current, tokens } = readLogins();
  const saved = Object.keys(tokens);
  const leaving = options.all ? saved : [chooseServer(named ?? options.server)];
  if (saved.length === 0) return printStderr('No login is saved.');
  if (!leaving.every((server) => saved.includes(server)))
    throw new CommandError(`No login is saved for ${leaving.join()}. Name one of: ${saved.join(', ')}.`);
  // No other login becomes the current one: the next command would reach a hub that nobody chose.
  saveLogins({
    current: current && leaving.includes(current) ? undefined : current,
    tokens: Object.fromEntries(Object.entries(tokens).filter(([server]) => !leaving.includes(server))),
  });
  for (const server of leaving) print(`Logged out of ${server}.`);
  printStderr('A token stays valid until it expires or is revoked.');
}
