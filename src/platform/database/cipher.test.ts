import { expect, it } from 'vitest';
import { Cipher } from './cipher.js';

const salt = Buffer.from('0123456789abcdef');
const cipher = new Cipher('a key', salt);

it('opens a value in the stored format', () => {
  expect(
    cipher.open('secret a/b', Buffer.from('AahWfNk0Ei3NzxqDqinTd74Hb81mCHYMu9AtuU4K1y3G/8KFk4vmnl41dhQW', 'base64')),
  ).toEqual({ password: 'x' });
});

it('never seals a value the same way twice', () => {
  expect(cipher.seal('here', 1)).not.toEqual(cipher.seal('here', 1));
});

it('refuses another key, another row, and any changed byte', () => {
  const sealed = cipher.seal('here', 'value');
  expect(() => new Cipher('another', salt).open('here', sealed)).toThrow('authenticate');
  expect(() => cipher.open('there', sealed)).toThrow('authenticate');
  for (const index of sealed.keys()) {
    const damaged = Buffer.from(sealed.map((byte, at) => (at === index ? byte ^ 1 : byte)));
    expect(() => cipher.open('here', damaged)).toThrow(/authenticate|unknown format/);
  }
});
