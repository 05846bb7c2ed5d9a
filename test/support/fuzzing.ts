import fc from 'fast-check';
import { isObject } from '../../src/lib/json.js';

/** Another seed, and more runs, look further: `FUZZ_SEED=7 FUZZ_SCALE=20 npm test -- fuzz`. */
export function fuzzRuns(numRuns: number): { seed: number; numRuns: number } {
  return { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: numRuns * Number(process.env.FUZZ_SCALE ?? 1) };
}

const ODD_TEXTS = [
  ['', ' ', '\n', '\0', '\ud800', '\uFEFF', '\u202e', 'é', '😀', '.', '..', '../..', '/', '%', '%00', '_', '\\', '*'],
  ["';--", '$1', '$&', '{{', '{{ .Name }}', '"', 'null', 'true', 'constructor', '__proto__', 'toString', 'length'],
  ['0', '-1', '1.5', '1e99', '2147483648', '9'.repeat(19), '9'.repeat(400), '0s', '99999999d', '8Ei', 'A'],
  [63, 64, 253, 254, 3000].map((length) => 'a'.repeat(length)),
].flat();

/** The text has no colon, so it is never a URL or a `host:port` that anything could dial. */
export const oddText = fc
  .oneof(fc.constantFrom(...ODD_TEXTS), fc.string(), fc.string({ unit: 'binary' }))
  .map((text) => text.replaceAll(':', ''));

export const oddNumber = fc.constantFrom(0, -1, 1, 1.5, 2 ** 31, 2 ** 53 - 1, 2 ** 63, 1e308, -1e308, 1e-9);

const oddScalar = fc.oneof(oddText, oddNumber, fc.boolean(), fc.constant(null));

export const oddValue: fc.Arbitrary<unknown> = fc.oneof(
  { weight: 3, arbitrary: oddScalar },
  fc.array(oddScalar, { maxLength: 2 }),
  fc.dictionary(oddText, oddScalar, { maxKeys: 2 }),
  // These values cannot be converted to a string.
  fc.constantFrom({ toString: 1 }, [{ toString: 1, valueOf: 1 }]),
);

/** One of the samples with a few cuts and insertions. `pieces` are what its syntax is made of. */
export function damagedText(samples: string[], pieces: Iterable<string>): fc.Arbitrary<string> {
  const edit = fc.tuple(
    fc.nat(9999),
    fc.nat(6),
    fc.oneof(oddText, { weight: 3, arbitrary: fc.constantFrom(...pieces) }),
  );
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 })).map(([sample, edits]) =>
    edits.reduce((text, [place, cut, added]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + cut);
    }, sample),
  );
}

/** The path of everything inside a value. */
export function pathsIn(value: unknown): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => [[key], ...pathsIn(part).map((path) => [key, ...path])]);
}

export function withValueAt(value: unknown, [key, ...rest]: string[], replacement: unknown): unknown {
  if (key === undefined) return replacement;
  if (Array.isArray(value))
    return value.map((part, index) => (index === +key ? withValueAt(part, rest, replacement) : part));
  return isObject(value) ? { ...value, [key]: withValueAt(value[key], rest, replacement) } : value;
}

/** The sample as JSON, with a few of its parts replaced or left out. */
export function damagedJson(sample: object): fc.Arbitrary<string> {
  const edit = fc.tuple(fc.constantFrom(...pathsIn(sample)), fc.option(oddValue, { nil: undefined }));
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      JSON.stringify(edits.reduce<unknown>((value, [path, odd]) => withValueAt(value, path, odd), sample)),
    );
}
