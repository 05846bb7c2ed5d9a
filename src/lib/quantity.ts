import { z } from 'zod';

const QUANTITY = /^\+?(?=\.?\d)(\d{0,19})(?:\.(\d{0,9}))?(?:([KMGTPE]i|[numkMGTPE])|[eE]([-+]?\d{1,2}))?$/;
const BINARY_SUFFIXES = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const NANO = 1_000_000_000n;

/** A Kubernetes quantity in billionths, rounded up as Kubernetes does. */
export function parseQuantity(quantity: string | number): bigint | undefined {
  const match = QUANTITY.exec(String(quantity));
  if (!match) return undefined;
  const [, whole = '', fraction = '', suffix = '', exponent] = match;
  const binaryPower = Math.max(0, BINARY_SUFFIXES.indexOf(suffix));
  const suffixPower = binaryPower > 0 ? 0 : (DECIMAL_SUFFIXES.indexOf(suffix) - 3) * 3;
  const power = 9 - fraction.length + suffixPower + Number(exponent ?? 0);
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binaryPower);
  const scale = 10n ** BigInt(Math.abs(power));
  return power >= 0 ? digits * scale : (digits + scale - 1n) / scale;
}

function withLargestSuffix(amount: bigint, step: bigint, suffixes: string[]): string {
  let index = 0;
  for (; amount % step === 0n && index < suffixes.length - 1; index += 1) amount /= step;
  return `${amount}${suffixes[index]}`;
}

/** The spelling that Kubernetes prints: `0.5` is `500m`, and `1024Mi` is `1Gi`. */
export function canonicalQuantity(quantity: string | number): string {
  const nanos = parseQuantity(quantity);
  if (nanos === undefined) return String(quantity);
  if (nanos === 0n) return '0';
  const binary = String(quantity).endsWith('i') && nanos % NANO === 0n && nanos >= 1024n * NANO;
  return binary
    ? withLargestSuffix(nanos / NANO, 1024n, BINARY_SUFFIXES)
    : withLargestSuffix(nanos, 1000n, DECIMAL_SUFFIXES);
}

export function bytesOf(quantity: string | number): number {
  return Number((parseQuantity(quantity) ?? 0n) / 10n ** 9n);
}

export function compareQuantities(a: string | number, b: string | number): number {
  return Math.sign(Number((parseQuantity(a) ?? 0n) - (parseQuantity(b) ?? 0n)));
}

const RULE = 'Must be a Kubernetes quantity, such as 8Gi for a size or 500m for CPU';

export const quantitySchema = z
  .union([z.string(), z.number()], RULE)
  .refine((quantity) => parseQuantity(quantity) !== undefined, { error: RULE, abort: true });

export function canonicalQuantities(amounts: Record<string, string | number>): Record<string, string> {
  return Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [name, canonicalQuantity(amount)]));
}
