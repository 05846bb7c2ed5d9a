import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { chooseConnection } from './connection.js';
import { loginsFile, saveLogins } from './logins.js';

const HUB = 'https://hub.example';
let folder: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'etcdhub-logins-'));
  vi.stubEnv('ETCDHUB_CONFIG_DIR', folder).stubEnv('ETCDHUB_DATA_DIR', folder);
  writeFileSync(join(folder, 'admin-token'), 'local\n');
  writeFileSync(join(folder, 'port'), '1\n');
  saveLogins({ current: HUB, tokens: { [HUB]: 'saved' } });
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

describe('a connection', () => {
  it.for([
    [{}, HUB, 'saved'],
    [{ server: 'https://HUB.example:443/' }, HUB, 'saved'],
    [{ token: 'given' }, HUB, 'given'],
    [{ server: 'localhost:1' }, 'http://localhost:1', 'local'],
  ] as const)('with %j goes to %s with the %s token', ([options, server, token]) => {
    expect(chooseConnection(options)).toMatchObject({ server, token });
  });

  it.for(['http://hub.example', `${HUB}:8443`, `${HUB}/other`, `${HUB}.test`, 'http://localhost:2'])(
    'to %s gets no token',
    (server) => {
      expect(() => chooseConnection({ server })).toThrow(`No token. Run etcdhub login ${server}`);
    },
  );

  it.for(['ftp://hub.example', 'https://me:secret@hub.example', 'http://'])('to %s is refused', (server) => {
    expect(() => chooseConnection({ server, token: 'given' })).toThrow('must be a plain URL');
  });

  it('names a damaged file without quoting it, and does without it when all is given', () => {
    writeFileSync(loginsFile(), '{"tokens": saved');
    expect(() => chooseConnection({})).toThrow(/^\S+logins\.json is damaged\. Remove it/);
    expect(chooseConnection({ server: HUB, token: 'given' }).token).toBe('given');
  });
});
