import fc from 'fast-check';
import protobuf from 'protobufjs/minimal.js';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { presentValue } from './values.js';

function message(...fields: [number, string | Buffer][]): Buffer {
  const writer = protobuf.Writer.create();
  for (const [number, value] of fields) writer.uint32((number << 3) | 2).bytes(Buffer.from(value));
  return Buffer.from(writer.finish());
}

const stored = (apiVersion: string, kind: string, raw: Buffer) =>
  Buffer.concat([Buffer.from('k8s\0'), message([1, message([1, apiVersion], [2, kind])], [2, raw])]);
const present = (value: Buffer | string, key = '/a') => presentValue(Buffer.from(key), Buffer.from(value), false);

it('names the fields that it does not know, and keeps odd map keys as data', () => {
  const { yaml, note } = present(
    stored('v1', 'ConfigMap', message([2, message([1, '__proto__'], [2, 'yes'])], [99, 'new'])),
  );
  expect(yaml).toBe('apiVersion: v1\nkind: ConfigMap\ndata:\n  __proto__: "yes"\n');
  expect(note).toContain('ConfigMap.99');
});

it('gives the kind, size and metadata of another group', () => {
  const value = stored('example.dev/v1', 'Pod', message([1, message([1, 'a'])], [2, 'x']));
  const shown = present(value);
  expect(shown).toMatchObject({ format: 'kubernetes', kind: 'Pod', sizeBytes: value.length });
  expect(parse(shown.yaml!)).toEqual({ apiVersion: 'example.dev/v1', kind: 'Pod', metadata: { name: 'a' } });
});

it.each([
  ['k8s:enc:aescbc:v1:key1:\xff', { provider: 'aescbc:v1', keyName: 'key1' }],
  ['k8s:enc:kms:v2:my-vault:\xff', { provider: 'kms:v2', keyName: 'my-vault' }],
])('labels %j as encrypted', (value, encryption) => {
  expect(present(value)).toMatchObject({ format: 'encrypted', encryption });
});

it.each([
  [
    'JSON',
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { annotations: { copy: 'sesame' } },
      data: { a: 'sesame' },
    }),
  ],
  [
    'protobuf that is cut short',
    stored('v1', 'Secret', message([2, message([1, 'a'], [2, 'sesame!'])]).subarray(0, -1)),
  ],
  ['an envelope that is cut short', stored('v1', 'Secret', message([2, 'sesame!'])).subarray(0, -1)],
  ['CBOR', Buffer.from('\xd9\xd9\xf7sesame', 'latin1')],
])('hides a Secret that is stored as %s', (_form, value) => {
  const shown = present(value, '/registry/secrets/shop/login');
  expect(shown).toMatchObject({ hidden: true });
  expect([shown.base64, shown.text, shown.yaml?.match('sesame')].filter(Boolean)).toEqual([]);
});

it('gives the exact bytes of anything else, however it is damaged or nested', () => {
  const kinds = fc.constantFrom('Pod', 'Node', 'constructor');
  const values = fc
    .tuple(kinds, fc.uint8Array({ maxLength: 40 }))
    .map(([kind, raw]) => stored('v1', kind, Buffer.from(raw)));
  const deep = Buffer.from(`{"apiVersion":"a","kind":"B","c":${'['.repeat(50_000)}${']'.repeat(50_000)}}`);
  fc.assert(
    fc.property(values, (value) => {
      expect(present(value).base64).toBe(value.toString('base64'));
    }),
    { seed: 6, numRuns: 2000, examples: [[deep]] },
  );
});

const custom = (spec: string) => `{"apiVersion":"example.dev/v1","kind":"Thing","spec":${spec}}`;

it.each(['12345678901234567890', '-9007199254740993', '1.0', '0.10000000000000000001', '1e400', '1E3', '-0', '1e21'])(
  'shows the number %s as it is stored, in JSON and in the JSON inside protobuf',
  (digits) => {
    expect(present(custom(`{"n": ${digits}, "list": [${digits}], "s": "\\":${digits}"}`)).yaml).toContain(
      `  "n": ${digits}\n  list:\n    - ${digits}\n  s: '":${digits}'\n`,
    );
    const revision = stored('apps/v1', 'ControllerRevision', message([2, message([1, `{"id":${digits}}`])]));
    expect(present(revision).yaml).toContain(`data:\n  id: ${digits}\n`);
  },
);

it('writes every string so that it can be seen whole, and reads back the same in either version of YAML', () => {
  const odd = [
    '<<',
    '=',
    '0o7',
    '1e3',
    'on',
    '~',
    '1_0',
    '2026-01-01',
    '__proto__',
    '\x85',
    '\u202e',
    '\u{e0041}',
    '\ud800',
  ];
  const unit = fc.constantFrom(...odd, ...' \n\t\r\0"\\#:-a\u2028\ufeff\u00a0é'.split(''), '---');
  const strings = fc.string({ unit, maxLength: 6 });
  fc.assert(
    fc.property(strings, strings, (key, value) => {
      const json = custom(JSON.stringify({ [key]: value }));
      const { yaml = '' } = present(json);
      expect(yaml).not.toMatch(/[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}]|\S[ \t]+\n|\n\n$/u);
      for (const version of ['1.1', '1.2'] as const)
        expect(JSON.stringify(parse(yaml, { version, merge: false }))).toBe(json);
    }),
    { seed: 25, numRuns: 3000, examples: odd.map((one): [string, string] => [one, one]) },
  );
});

it.each([
  ['a key is given twice', Buffer.from(custom('{"a":1,"a":2}'))],
  ['it is not UTF-8', Buffer.from(custom('"\xff"'), 'latin1')],
])('gives the bytes and no YAML where %s', (cause, value) => {
  expect(present(value)).toMatchObject({
    yaml: undefined,
    base64: value.toString('base64'),
    note: expect.stringContaining(cause),
  });
});

it('keeps the bytes of a protobuf string that is no text, and the whole fraction of a time', () => {
  const entry = message([1, 'a'], [2, Buffer.of(0xff, 0xfe)]);
  expect(present(stored('v1', 'ConfigMap', message([2, entry]))).yaml).toMatch(/a: !!binary \|-\s+\/\/4=\n/);
  const time = Buffer.from(protobuf.Writer.create().uint32(8).int64(1).uint32(16).int32(5).finish());
  expect(present(stored('v1', 'ConfigMap', message([1, message([8, time])]))).yaml).toContain('00:00:01.000000005Z');
});
