import fc from 'fast-check';
import { expect, it } from 'vitest';
import { canonicalQuantity, parseQuantity } from './quantity.js';

it.each([
  [0.5, '500m'],
  ['1024Mi', '1Gi'],
  ['1.5Gi', '1536Mi'],
  ['1000m', '1'],
  ['2000', '2k'],
  ['1e3', '1k'],
  ['0Gi', '0'],
  ['.1', '100m'],
])('writes %s as %s', (given, canonical) => {
  expect(canonicalQuantity(given)).toBe(canonical);
});

it.each(['', '8GB', '8 Gi', '8gi', '-1', 'Gi', '1.2.3', '1e999', '.'])('refuses %j', (text) => {
  expect(parseQuantity(text)).toBeUndefined();
});

it('keeps the amount when it changes the spelling', () => {
  const suffix = fc.constantFrom('', 'm', 'k', 'M', 'G', 'Ki', 'Mi', 'Gi');
  const quantity = fc
    .tuple(fc.nat(99_999), fc.nat(999), suffix)
    .map(([whole, fraction, unit]) => `${whole}.${fraction}${unit}`);
  const property = fc.property(quantity, (text) => {
    expect(parseQuantity(canonicalQuantity(text))).toBe(parseQuantity(text));
  });
  fc.assert(property, { seed: 1 });
});
