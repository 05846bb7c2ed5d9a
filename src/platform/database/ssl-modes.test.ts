import { expect, it } from 'vitest';
import { urlsToTry } from './ssl-modes.js';

const URL = 'postgres://hub:pass,word@db.example:5432/hub';

function tried(url: string, environment: NodeJS.ProcessEnv = {}): string[] {
  return urlsToTry(url, environment).map((one) => {
    const { sslmode, sslrootcert } = Object.fromEntries(new URLSearchParams(one.split('?')[1]));
    return `${sslmode} ${sslrootcert}`.trim();
  });
}

it.each([
  ['', {}, ['require', 'disable']],
  ['?sslmode=allow', {}, ['disable', 'require']],
  ['?sslmode=require', { PGSSLMODE: 'disable' }, ['require']],
  ['', { PGSSLMODE: 'disable' }, ['disable']],
  ['?sslrootcert=/ca.pem', {}, ['verify-full /ca.pem']],
  ['?sslmode=verify-ca', { PGSSLROOTCERT: '/etc/ca.pem' }, ['verify-ca /etc/ca.pem']],
  ['?sslrootcert=system', {}, ['verify-full']],
  ['?ssl=true', {}, ['verify-full']],
  ['?host=/cloudsql/one&sslmode=require', {}, ['disable']],
])('tries for %j with %j what libpq would', (query, environment, modes) => {
  expect(tried(URL + query, environment)).toEqual(modes);
});

it.each([
  [`${URL}?sslmode=required`, 'Did you mean "require"?'],
  [`${URL}?sslmode=verify-ca`, 'needs the CA'],
  [`${URL}?sslmode=require&sslrootcert=system`, 'needs sslmode=verify-full'],
  ['postgres://hub@one:5432,two:5432/hub', 'Names several hosts'],
])('refuses %s', (url, message) => {
  expect(() => tried(url)).toThrow(message);
});
