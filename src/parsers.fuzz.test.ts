/* oxlint-disable vitest/expect-expect -- `fuzz` and `expectQuick` assert. */
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { FOREIGN_SAMPLES } from '../test/support/foreign-samples.js';
import { damagedJson, damagedText, fuzzRuns, pathsIn, withValueAt } from '../test/support/fuzzing.js';
import { readManifests, readOneDocument } from './api/documents.js';
import { foreignKindOf, withSourcePaths } from './api/foreign.js';
import { matchesSelector, parseLabelSelector } from './api/label-selector.js';
import { parseManifest } from './api/manifest.js';
import { parseObjectUrl } from './api/object-url.js';
import { faultInTemplate, renderTemplate } from './api/url-template.js';
import { localForeignKinds } from './cli/providers.js';
import { histogramsIn, quantileOf } from './clients/etcd/histograms.js';
import { gaugeIn } from './clients/etcd/metrics.js';
import { CONTEXT_LABEL, readContextSecret } from './clients/kube/context-secret.js';
import { checkKubeconfig } from './clients/kube/kubeconfig-guard.js';
import { formatKubeconfig, parseKubeconfig } from './clients/kube/kubeconfig.js';
import { RevisionFinder } from './clients/snapshots/revision-finder.js';
import { bucketCredentialsFrom } from './clients/storage/bucket-credentials.js';
import { presentValue } from './features/keys/values.js';
import { formatEndpoint, parseEndpoint } from './lib/address.js';
import { faultInSchedule, nextSlot } from './lib/cron.js';
import { Failure, Refusal } from './lib/errors.js';
import type { JsonObject } from './lib/json.js';
import { canonicalQuantity, parseQuantity } from './lib/quantity.js';
import { parseDurationMs } from './lib/time.js';

/** Returns whether the input was accepted. A refusal must be short, and any other error fails the test. */
async function isTaken(read: () => unknown): Promise<boolean> {
  try {
    return (await read()) !== false;
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof Failure)) throw error;
    expect(error.message.length).toBeLessThan(10_000);
    return false;
  }
}

/** `read` refuses by returning false, or with a refusal. Both outcomes must occur, or the inputs prove little. */
async function fuzz<Input>(inputs: fc.Arbitrary<Input>, read: (input: Input) => unknown, runs = 1000): Promise<void> {
  const outcomes = new Set<boolean>();
  const property = fc.asyncProperty(inputs, async (input) => void outcomes.add(await isTaken(() => read(input))));
  await fc.assert(property, fuzzRuns(runs));
  expect(outcomes.size).toBe(2);
}

const FOREIGN_KINDS = await localForeignKinds();

async function readManifest(input: string | Uint8Array): Promise<void> {
  for (const { value } of await readManifests(input)) {
    const translation = foreignKindOf(value, FOREIGN_KINDS)?.translate(value as JsonObject);
    if (translation) await withSourcePaths(translation, () => parseManifest(translation.manifest));
    else parseManifest(value);
  }
}

async function readKubeconfig(text: string): Promise<void> {
  const kubeconfig = await parseKubeconfig(text);
  await checkKubeconfig(kubeconfig, { allowedCommands: ['plugin get *'], allowedFolders: [], allowInsecure: false });
  expect(await parseKubeconfig(formatKubeconfig(kubeconfig))).toEqual(kubeconfig);
}

const YAML_PIECES = [
  ...'[]{}&*!|>?:-,#%"\'\n\t '.split(''),
  '\n---\n',
  '\n...\n',
  '<<: ',
  '*a',
  '&a ',
  '!!set ',
  '.inf',
];
const STREAM = `%YAML 1.1
---
apiVersion: etcdhub.dev/v1
kind: EtcdCluster
metadata: &a {name: db, labels: {tier: "gold"}}
spec:
  provider: native # a comment
  args:
    - >-
      --log-level=warn
---
kind: List
items:
  - {apiVersion: v1, kind: Secret, metadata: {<<: {name: a}}, stringData: {a: &b 'b', c: *b}}
`;
const KUBECONFIG = {
  'current-context': 'a',
  contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }, { name: 'b' }],
  clusters: [
    {
      name: 'a',
      cluster: { server: 'https://127.0.0.1:1', 'proxy-url': 'socks5://127.0.0.1:1', 'certificate-authority-data': '' },
    },
  ],
  users: [
    {
      name: 'a',
      user: {
        token: 'a',
        tokenFile: '',
        'client-key-data': '',
        exec: { apiVersion: 'v1', command: 'plugin', args: ['get', 'a'], env: [{ name: 'AWS_REGION', value: 'a' }] },
      },
    },
  ],
};

describe('a parser may refuse, and never throws anything else', () => {
  it('documents', () =>
    fuzz(damagedText([STREAM], YAML_PIECES), async (text) => {
      for (const document of await readManifests(text)) {
        const { value } = document;
        expect(JSON.stringify(JSON.parse(JSON.stringify(value)))).toBe(JSON.stringify(value));
        expect(document.lineOf('spec.args[0]')).toBeGreaterThan(0);
      }
      await readManifest(text);
    }));

  it('bytes', () => fuzz(fc.uint8Array({ maxLength: 12 }), readManifests));

  it('large JSON, which reads as it does when it is small', () =>
    fuzz(
      damagedText([JSON.stringify(KUBECONFIG)], [...'[]{}:,"\\'.split(''), '"name":"a",']),
      async (text) => {
        const valueOf = (input: string) =>
          readOneDocument(input).then(
            ({ value }) => value,
            () => undefined,
          );
        const small = await valueOf(`${text}\n`);
        if (small === undefined) return false;
        return expect(await valueOf(`${text}\n${' '.repeat(100_000)}`)).toEqual(small);
      },
      200,
    ));

  it.each(Object.entries(FOREIGN_SAMPLES))('a manifest: %s', (_name, sample) =>
    fuzz(damagedJson(sample), readManifest, 200),
  );

  it('kubeconfigs', () =>
    fuzz(fc.oneof(damagedJson(KUBECONFIG), damagedText([stringify(KUBECONFIG)], YAML_PIECES)), readKubeconfig, 600));

  it('context Secrets', () =>
    fuzz(
      fc.tuple(damagedText(['a=b,c.d/e='], '=, '), damagedText(['a, b'], ',\n')),
      ([labels, allowedNamespaces]) => {
        const values = Object.entries({ kubeconfig: JSON.stringify(KUBECONFIG), labels, allowedNamespaces });
        const data = Object.fromEntries(values.map(([key, text]) => [key, Buffer.from(text).toString('base64')]));
        const metadata = { name: 'a', labels: { [CONTEXT_LABEL]: 'a' } };
        return readContextSecret({ apiVersion: 'v1', kind: 'Secret', metadata, data });
      },
      200,
    ));

  it('label selectors', () =>
    fuzz(damagedText(['a=b,c!=d,e in (f, g),h notin (i),!j,k.l/m'], [...'=!,() '.split(''), ' in ']), (text) => {
      const isSelector = parseLabelSelector(text) !== undefined;
      expect(matchesSelector(text, { a: 'b', e: 'f', 'k.l/m': '' }) && !isSelector).toBe(false);
      return isSelector;
    }));

  it('quantities', () =>
    fuzz(damagedText(['1.5Gi', '500m', '12e3'], '0123456789.+-eEinmKMG'), (text) => {
      const amount = parseQuantity(text);
      if (amount === undefined || amount >= 10n ** 18n) return amount !== undefined;
      return expect(parseQuantity(canonicalQuantity(text))).toBe(amount);
    }));

  it('durations', () =>
    fuzz(damagedText(['1h30m', '1.5s'], '0123456789.smhd'), (text) => {
      const ms = parseDurationMs(text);
      expect(ms).not.toBeNaN();
      return ms !== undefined;
    }));

  it('cron', () =>
    fuzz(
      damagedText(
        ['*/5 1-3,7 ? JAN-JUN MON', '0 0 2 L * *', '0 2 * * 5#2', '@every 90m', '@daily'],
        '0123456789*/,-?#LW+ ',
      ),
      (text) => {
        if (faultInSchedule(text.slice(0, 200))) return false;
        // The night on which the clocks go back.
        const time = new Date('2026-10-25T00:30:00Z');
        return expect(+(nextSlot(text.slice(0, 200), 'Europe/Berlin', time) ?? Infinity)).toBeGreaterThan(+time);
      },
      400,
    ));

  it('URL templates', () =>
    fuzz(
      damagedText(
        ['file:///{{ .Name }}/{{ index .Labels "a" }}.db', 's3://bucket/{{- .CreationTimestamp.Format "2006-01" }}'],
        ['{{', '}}', '"', '/', '..', ' ', '.UID', '15'],
      ),
      (text) => {
        if (faultInTemplate(text)) return false;
        const names = { namespace: 'a', name: 'a', uid: 'a', clusterName: 'a' };
        const url = renderTemplate(text, { ...names, createdAt: new Date(0), labels: { a: 'a' }, annotations: {} });
        return parseObjectUrl(url);
      },
    ));

  it('addresses', () =>
    fuzz(damagedText(['https://127.0.0.1:2379', 'http://[::1]/'], '[]:/@.09a'), (text) => {
      const endpoint = parseEndpoint(text);
      if (!endpoint) return false;
      return expect(parseEndpoint(formatEndpoint(endpoint))).toEqual(endpoint);
    }));

  it("a member's metrics", () =>
    fuzz(
      damagedText(
        ['size 12\nsync_bucket{le="0.5"} 3\nsync_bucket{le="1"} 9\nsync_bucket{le="+Inf"} 9\n'],
        [...'0123456789"{}\n-'.split(''), 'NaN', '+Inf', 'Infinity'],
      ),
      (text) => {
        const bytes = Buffer.from(text);
        const histograms = [...histogramsIn(bytes, 'sync').values()];
        // Postgres and JSON take neither NaN nor infinity.
        for (const value of [gaugeIn(bytes, 'size'), ...histograms.map((one) => quantileOf(0.99, one))])
          expect(Number.isFinite(value ?? 0)).toBe(true);
        return gaugeIn(bytes, 'size') !== undefined;
      },
      3000,
    ));

  it("Kubernetes' protobuf", () => {
    const field = (number: number, body: string) => String.fromCharCode((number << 3) | 2, body.length) + body;
    const metadata = field(1, field(1, 'db') + field(8, '\x08\x01') + field(11, field(1, 'a') + field(2, 'b')));
    const spec = field(2, field(2, field(1, 'etcd') + field(6, '\x18\x50')));
    const pod = `k8s\0${field(1, field(1, 'v1') + field(2, 'Pod'))}${field(2, metadata + spec)}`;
    const values = fc
      .array(fc.tuple(fc.nat(pod.length - 1), fc.nat(255)), { maxLength: 3 })
      .map((edits) => edits.reduce((bytes, [at, byte]) => bytes.fill(byte, at, at + 1), Buffer.from(pod, 'latin1')));
    return fuzz(values, (value) => presentValue(Buffer.from('/a'), value, true).yaml !== undefined);
  });

  it("a snapshot's pages", () => {
    const page = 512;
    const file = Buffer.alloc(4 * page);
    for (const [at, value] of [
      [16, 0xed0cdaed],
      [24, page],
      [32, 2],
      [56, 4],
    ] as const)
      file.writeUInt32LE(value, at);
    // The root is a leaf with one entry: the bucket of keys, which is inline and empty.
    for (const [at, value] of [
      [0, 2],
      [8, 0x10002],
      [16, 1],
      [20, 16],
      [24, 3],
      [28, 32],
      [59, 2],
    ] as const)
      file.writeUInt32LE(value, 2 * page + at);
    file.write('key', 2 * page + 32);
    const place = fc.oneof(fc.integer({ min: 16, max: 57 }), fc.integer({ min: 2 * page, max: 2 * page + 80 }));
    return fuzz(fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 4 }), (edits) => {
      const finder = new RevisionFinder();
      finder.add(edits.reduce((bytes, [at, byte]) => bytes.fill(byte, at, at + 1), Buffer.from(file)));
      return finder.result() !== undefined;
    });
  });

  it('AWS credential files', () =>
    fuzz(damagedText(['[default]\naws_access_key_id = a\naws_secret_access_key = b\n'], '[]=\n '), (credentials) =>
      bucketCredentialsFrom('Secret', { credentials: Buffer.from(credentials).toString('base64') }),
    ));
});

describe('a long value takes no more than linear time', () => {
  const long = (start: string, unit: string) => `${start}${unit.repeat(100_000 / unit.length)}\n!`;
  const LONG = [long('', '\n'), long('TZ=a', ' '), long('https://127.0.0.1', '/')];

  async function expectQuick(where: string, read: () => unknown): Promise<void> {
    const before = process.cpuUsage();
    await isTaken(read);
    expect(process.cpuUsage(before).user / 1000, where).toBeLessThan(1000);
  }

  it.each([...Object.entries(FOREIGN_SAMPLES), ['kubeconfig', KUBECONFIG] as const])('in %s', async (name, sample) => {
    const read = name === 'kubeconfig' ? readKubeconfig : readManifest;
    for (const path of pathsIn(sample))
      for (const text of LONG)
        await expectQuick(path.join('.'), () => read(JSON.stringify(withValueAt(sample, path, text))));
  });

  it("in kstone's backup annotation", () => {
    const backup = JSON.stringify({ storageType: 'OSS', oss: { path: 'a', endpoint: long('', 'oss-') } });
    const manifest = withValueAt(FOREIGN_SAMPLES['kstone import'], ['metadata', 'annotations', 'backup'], backup);
    return expectQuick('backup', () => readManifest(JSON.stringify(manifest)));
  });

  it('in an AWS credentials file', () =>
    expectQuick('credentials', () => bucketCredentialsFrom('Secret', { credentials: btoa(long('', '\n')) })));
});
