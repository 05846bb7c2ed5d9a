import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Refusal } from '../support/errors.js';
import { readManifests } from './documents.js';
import { MAX_DOCUMENTS } from './input-limits.js';
import { parseManifest } from './manifest.js';

const CLEAN = `apiVersion: etcdhub.dev/v1
kind: EtcdCluster
metadata:
  name: orders
spec:
  provider: native
  version: 3.6.17
`;
const parsed = async (input: string | Uint8Array) =>
  (await readManifests(input)).map(({ value }) => parseManifest(value));
const asJson = JSON.stringify((await readManifests(CLEAN))[0]!.value);

describe('a manifest as people save it', () => {
  it.each<[string, string | Buffer]>([
    ['a byte order mark', Buffer.from(`\uFEFF${CLEAN}`)],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
    ['comments and empty documents', `# one\n---\n---\n${CLEAN}\n---\n# two\n`],
    ['a bare key', CLEAN.replace('metadata:', 'metadata:\n  labels:')],
    ['a merge key', CLEAN.replace('  provider: native', '  <<: {provider: native}')],
    ['JSON', asJson],
    ['a JSON array with tabs', `[\n\t${asJson}\n]`],
    ['large JSON', asJson + ' '.repeat(200_000)],
    ['a List', `{"apiVersion": "v1", "kind": "List", "metadata": {}, "items": [${asJson}]}`],
  ])('reads the same with %s', async (_how, input) => {
    expect(await parsed(input)).toEqual(await parsed(CLEAN));
  });

  it('ignores what a server added', async () => {
    const added = `metadata:
  uid: 5c1f
  creationTimestamp: 2026-12-25T10:00:00Z
  managedFields: [{manager: kubectl}]
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'}`;
    const [manifest] = await parsed(`${CLEAN.replace('metadata:', added)}status: {phase: Running}\n`);
    expect(manifest).toMatchObject((await parsed(CLEAN))[0]!);
    expect(manifest!.metadata.annotations).toEqual({});
  });
});

describe('a manifest that cannot be read', () => {
  const bomb = Array.from(
    { length: 20 },
    (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`,
  ).join('\n');

  it.each<[string | Buffer, RegExp]>([
    [CLEAN + CLEAN, /line 8: The key "apiVersion" appears twice.*"---"/],
    [CLEAN.replace('  name', '\tname'), /line 4: Not valid YAML.*Tabs/],
    [Buffer.from('a: caf\xe9', 'latin1'), /not valid UTF-8/],
    ['a: "\\ud800"', /surrogate/],
    [`{"a": "\\":${'x'.repeat(200_000)}", "a": 2}`, /"a" appears twice/],
    ['name: {{ .Values.name }}', /template/],
    ['{"__proto__": {}}', /__proto__/],
    [`a0: &a0 x\n${bomb}`, /expand too far/],
    ['a: &a [*a]', /no finished anchor/],
    [`${'['.repeat(70)}${']'.repeat(70)}`, /nested more than 64/i],
    ['a: 1\n---\n'.repeat(MAX_DOCUMENTS + 1), /more than 5000 documents/],
  ])('names the cause (%#)', async (input, cause) => {
    await expect(readManifests(input)).rejects.toThrow(cause);
  });

  it('is only ever refused, whatever is done to it', async () => {
    const damage = fc.tuple(
      fc.nat(CLEAN.length),
      fc.nat(8),
      fc.oneof(fc.string(), fc.constantFrom(...'[]{}&*!|>?:-"\n'.split(''))),
    );
    const outcomeOf = async (text: string) => {
      try {
        return (await parsed(text)) && 'read';
      } catch (error) {
        return error instanceof Refusal ? 'refused' : error;
      }
    };
    const property = fc.asyncProperty(fc.array(damage, { maxLength: 4 }), async (edits) => {
      const text = edits.reduce((sofar, [at, cut, added]) => sofar.slice(0, at) + added + sofar.slice(at + cut), CLEAN);
      expect(['read', 'refused']).toContain(await outcomeOf(text));
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
