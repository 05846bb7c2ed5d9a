import { describe, expect, it } from 'vitest';
import { MAX_DOCUMENTS } from '../lib/input-limits.js';
import { readManifests } from './documents.js';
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
    ['a mark before each document', Buffer.from(`\uFEFF# one\n\uFEFF---\n\uFEFF${CLEAN}`)],
    ['a replacement character', Buffer.from(`# \uFFFD\n${CLEAN}`)],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
    ['comments and empty documents', `# one\n---\n---\n${CLEAN}\n---\n# two\n`],
    ['a bare key', CLEAN.replace('metadata:', 'metadata:\n  labels:')],
    ['a merge key', CLEAN.replace('  provider: native', '  <<: {provider: native}')],
    ['a merge key as yq writes it', CLEAN.replace('  provider: native', '  !!merge <<: {provider: !!str native}')],
    ['a YAML 1.1 directive', `%YAML 1.1\n---\n${CLEAN}...\n`],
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

it('finds the line of a key with dots, and of the nearest field that is there', async () => {
  const text = 'labels:\n  a: b\n  example.com/a: b\nargs:\n  - a\n  - {b: c}\n';
  const [document] = await readManifests(text);
  expect(['labels.example.com/a', 'args[1].b', 'args[7]', 'spec.size'].map((path) => document!.lineOf(path))).toEqual([
    3, 6, 4, 1,
  ]);
});

describe('a manifest that cannot be read', () => {
  const bomb = Array.from(
    { length: 20 },
    (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`,
  ).join('\n');

  it.each<[string | Buffer, RegExp]>([
    [CLEAN + CLEAN, /line 8: The key "apiVersion" appears twice.*"---"/],
    [CLEAN.replace('  name', '\tname'), /line 4: Not valid YAML.*Tabs/],
    [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, /line 1: .*Markdown fence/],
    ['a: 1\nb:\u00a02\nc: 3\n', /line 2: .*no-break space/],
    [Buffer.from('a: caf\xe9', 'latin1'), /not valid UTF-8/],
    [Buffer.from(CLEAN, 'utf16le'), /not valid UTF-8/],
    [Buffer.from('\uFEFFa: \ud800b', 'utf16le'), /not valid UTF-8/],
    ['a: "\\ud800"', /surrogate/],
    [`{"a": "\\":${'x'.repeat(200_000)}", "a": 2}`, /"a" appears twice/],
    ['name: {{ .Values.name }}', /template/],
    ['{"__proto__": {}}', /__proto__/],
    [`a0: &a0 x\n${bomb}`, /expand too far/],
    ['password: !abc', /line 1: A tag \(!\).*quote it/],
    ['a:\n  size: .inf', /line 2, a.size: Is not a finite number/],
    [`${CLEAN}---\n---\n${CLEAN}---\na: [\n`, /document 3, line 19: Not valid YAML/],
    [`[${asJson}, ${asJson}]\n---\na: 1\na: 2`, /document 3, line 4: The key "a" appears twice/],
    [`${asJson}\n${asJson}`, /document 1, line 2: Not valid YAML/],
    [`[${'{},'.repeat(500_000)}{}]`, /over 500000 values/],
    [`${'['.repeat(100_000)}${']'.repeat(100_000)}`, /nested more than 64/],
    [`a: [${'1,'.repeat(260_000)}]`, /a YAML document of over 750000 tokens/],
    ['---\n'.repeat(30_000), /over 20000 empty documents/],
    ['- &a b\n'.repeat(5001), /line 5001: There are over 5000 anchors/],
    ['a: &a [*a]', /no finished anchor/],
    [`${'['.repeat(70)}${']'.repeat(70)}`, /nested more than 64/i],
    ['a: 1\n---\n'.repeat(MAX_DOCUMENTS + 1), /more than 5000 documents/],
  ])('names the cause (%#)', async (input, cause) => {
    await expect(readManifests(input)).rejects.toThrow(cause);
  });

  it('is given up at its first error, however many it has', async () => {
    const before = process.cpuUsage();
    await expect(readManifests(']'.repeat(1_000_000))).rejects.toThrow('line 1: Not valid YAML');
    await expect(readManifests(`a: [${','.repeat(400_000)}]`)).rejects.toThrow('line 1: Not valid YAML');
    expect(process.cpuUsage(before).user / 1000).toBeLessThan(3000);
  });
});
