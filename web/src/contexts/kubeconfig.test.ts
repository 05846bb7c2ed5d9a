import { expect, it } from 'vitest';
import { contextNamesIn, decodeFile, narrowedTo } from './kubeconfig';

const TEXT = `---
# Two clusters.
current-context: west
contexts:
  - { name: east, context: { cluster: e, user: eve } }
  - { name: west, context: { cluster: w, user: walt } }
clusters: [{ name: e, cluster: { server: 'https://e.example' } }, { name: w, cluster: { server: 'https://w.example' } }]
users: [{ name: eve, user: { token: of-east } }, { name: walt, user: { token: of-west } }]
---
`;

it.for([
  ['UTF-8', Buffer.from(TEXT)],
  ['a BOM and CRLF', Buffer.from(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
] as const)('keeps only the chosen context of a file with %s', ([, bytes]) => {
  const text = decodeFile(bytes)!;
  expect(contextNamesIn(text)).toEqual(['east', 'west']);
  expect(narrowedTo(text, 'east')).toContain('of-east');
  expect(narrowedTo(text, 'east')).not.toMatch(/west|w\.example/);
});

it.for(['', 'contexts: 3', 'contexts: [null, 4]', '[', 'a: *missing'])('finds no context in %j', (text) => {
  expect(contextNamesIn(text)).toEqual([]);
});

it.for([Buffer.from('a: caf\xe9', 'latin1'), Buffer.from(TEXT, 'utf16le')])(
  'refuses a file that is no text (%#)',
  (bytes) => {
    expect(decodeFile(bytes)).toBeUndefined();
  },
);
