import { expect, it } from 'vitest';
import { bucketCredentialsFrom } from './bucket-credentials.js';

const read = (values: Record<string, string | Buffer>) =>
  bucketCredentialsFrom(
    'it',
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Buffer.from(value).toString('base64')])),
  );

const profiles =
  '[other]\naws_access_key_id=no\naws_secret_access_key=no\n\n[default]\r\naws_access_key_id = id\r\naws_secret_access_key = key\r\n';

it.each<Record<string, string | Buffer>>([
  { AWS_ACCESS_KEY_ID: 'id\n', AWS_SECRET_ACCESS_KEY: 'key\r\n' },
  { 'secret-id': 'id', 'secret-key': 'key' },
  { accessKeyID: 'id', accessKeySecret: 'key' },
  { credentials: Buffer.from(`\uFEFF${profiles}`, 'utf16le'), key: Buffer.of(0xff) },
  {
    credentials: `${profiles} [other] # no\naws_access_key_id=no\n[default.old]\naws_access_key_id=no\n[__proto__]\na=b`,
  },
  { credentials: '\uFEFF[default]\n# a comment\naws_access_key_id=id\naws_secret_access_key=key' },
])('reads %j', (values) => {
  expect(read(values)).toMatchObject({ accessKeyId: 'id', secretAccessKey: 'key' });
});

it("takes the region from a config file, and says what Google's own keys lack", () => {
  expect(read({ credentials: profiles, config: '[default]\nregion = eu-west-1' }).region).toBe('eu-west-1');
  expect(() => read({ 'credentials.json': '{}' })).toThrow(/HMAC key/);
});

it('keeps # and ; inside a key, and refuses a value that is not text', () => {
  const credentials = '[profile default]\naws_access_key_id = id ; mine\naws_secret_access_key = #a;b\\#c # old';
  expect(read({ credentials })).toMatchObject({ accessKeyId: 'id', secretAccessKey: '#a;b\\#c' });
  expect(() => read({ 'secret-id': 'id', 'secret-key': Buffer.of(0xe9) })).toThrow(/"secret-key" in it cannot be read/);
});
