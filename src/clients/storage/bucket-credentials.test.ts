import { expect, it } from 'vitest';
import { bucketCredentialsFrom } from './bucket-credentials.js';

const profiles =
  '[other]\naws_access_key_id=no\naws_secret_access_key=no\n\n[default]\r\naws_access_key_id = id\r\naws_secret_access_key = key\r\n';

it.each<Record<string, string>>([
  { AWS_ACCESS_KEY_ID: 'id\n', AWS_SECRET_ACCESS_KEY: 'key\r\n' },
  { 'secret-id': 'id', 'secret-key': 'key' },
  { accessKeyID: 'id', accessKeySecret: 'key' },
  { credentials: profiles },
  { credentials: '\uFEFF[default]\n# a comment\naws_access_key_id=id\naws_secret_access_key=key' },
])('reads %j', (values) => {
  expect(bucketCredentialsFrom('it', values)).toMatchObject({ accessKeyId: 'id', secretAccessKey: 'key' });
});

it("takes the region from a config file, and says what Google's own keys lack", () => {
  expect(bucketCredentialsFrom('it', { credentials: profiles, config: '[default]\nregion = eu-west-1' }).region).toBe(
    'eu-west-1',
  );
  expect(() => bucketCredentialsFrom('it', { 'credentials.json': '{}' })).toThrow(/HMAC key/);
});
