import envPaths from 'env-paths';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, isAbsence, messageOf } from '../lib/errors.js';
import { isObject } from '../lib/json.js';
import { CommandError } from './exit.js';

export interface Logins {
  /** The server of the last login. */
  current?: string;
  /** The saved tokens, by the server's URL. */
  tokens: Record<string, string>;
}

export function loginsFile(): string {
  return join(process.env.ETCDHUB_CONFIG_DIR || envPaths('etcdhub', { suffix: '' }).config, 'logins.json');
}

function isLogins(value: unknown): value is Logins {
  const { current = '', tokens } = isObject(value) ? value : {};
  return isObject(tokens) && [current, ...Object.values(tokens)].every((text) => typeof text === 'string');
}

export function readLogins(): Logins {
  let saved: unknown;
  try {
    saved = JSON.parse(readFileSync(loginsFile(), 'utf8'));
  } catch (error) {
    const code = codeOf(error);
    if (isAbsence(error)) return { tokens: {} };
    // A parser's message would quote the file, tokens and all.
    if (code) throw new CommandError(`Cannot read ${loginsFile()}: ${code}. Mend that, or set ETCDHUB_CONFIG_DIR.`);
  }
  if (isLogins(saved)) return saved;
  throw new CommandError(`${loginsFile()} is damaged. Remove it, and run etcdhub login again.`);
}

/** Replaces the file atomically. Only its owner can read it, from the first byte on. */
export function saveLogins(logins: Logins): void {
  const file = loginsFile();
  const draft = `${file}.${process.pid}`;
  try {
    if (Object.keys(logins.tokens).length === 0) return rmSync(file, { force: true });
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${JSON.stringify(logins, null, 2)}\n`, { mode: 0o600, flag: 'wx' });
    renameSync(draft, file);
  } catch (error) {
    const cause = codeOf(error) ?? messageOf(error);
    throw new CommandError(`Cannot write ${file}: ${cause}. Mend that, or set ETCDHUB_CONFIG_DIR.`);
  }
}
