import { expect, it } from 'vitest';
import { coreos, kstone } from '../../providers/index.js';
import { createAuthority } from '../../providers/operator-kit/x509.js';
import { credentialsFromSecret } from './credentials.js';

const { cert, key } = await createAuthority('test');
const otherKeys = [coreos.secretKeys!, kstone.secretKeys!];
const read = (values: Record<string, string>) => credentialsFromSecret('Secret a/b', values, otherKeys);
const BLANK = { 'ca.pem': '', 'client.pem': '', 'client-key.pem': '', username: '', password: '' };

it.each([
  ['ca.crt', 'tls.crt', 'tls.key'],
  ['ca.pem', 'client.pem', 'client-key.pem'],
  ['etcd-client-ca.crt', 'etcd-client.crt', 'etcd-client.key'],
])('reads %s, %s and %s', (caKey, certKey, keyKey) => {
  expect(read({ [caKey]: cert, [certKey]: cert, [keyKey]: key })).toEqual({ ca: cert, cert, key });
});

it("takes kstone's Secrets, in which unused keys are blank", () => {
  expect(read(BLANK)).toEqual({});
  expect(read({ ...BLANK, 'client.pem': cert, username: 'u', password: 'p' })).toEqual({
    username: 'u',
    password: 'p',
  });
});

it('refuses half of a pair under the usual keys, and a Secret with none of the keys', () => {
  expect(() => read({ 'tls.crt': cert })).toThrow('needs both');
  expect(() => read({ other: 'x' })).toThrow('has none of the keys');
});
