import { z } from 'zod';
import { parseEndpoint } from '../lib/address.js';
import { refuse, type FieldProblem } from '../lib/errors.js';
import { formatPath, isObject } from '../lib/json.js';
import { durationMs, parseDurationMs } from '../lib/time.js';
import { quote, sentence, suggest } from '../lib/words.js';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
};

// Never quotes the value: it may be a secret.
function describeType(expected: string, input: unknown): string {
  if (input === undefined) return 'Is required.';
  const rule = `Must be ${TYPE_NAMES[expected] ?? expected}.`;
  if (expected === 'string' && typeof input !== 'object') return `${rule} Put it in quotes.`;
  const isQuotedScalar = typeof input === 'string' && /^(-?[\d.]+|true|false)$/i.test(input);
  if (['int', 'number', 'boolean'].includes(expected) && isQuotedScalar) return `${rule} Write it unquoted.`;
  return rule;
}

const explain: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return describeType(issue.expected, issue.input);
    case 'invalid_value': {
      const choices = issue.values.map(String);
      if (typeof issue.input !== 'string') return `Must be ${choices.join(' or ')}.`;
      return `${quote(issue.input)} is not known. ${suggest(issue.input, choices)}`;
    }
    case 'unrecognized_keys':
      // One issue covers several keys. Its message carries the known names to `toProblems`, which reports each key.
      return Object.keys((issue.inst as z.ZodObject).shape).join(' ');
    case 'too_small':
      return issue.origin === 'number' ? `Must be at least ${issue.minimum}.` : 'Must not be empty.';
    case 'too_big':
      if (issue.origin === 'string') return `Must be at most ${issue.maximum} characters long.`;
      if (issue.origin === 'array') return `Must have at most ${issue.maximum} items.`;
      return `Must be at most ${issue.maximum}.`;
    default:
      return undefined;
  }
};

const UNKNOWN_FIELDS_REPORTED = 20;

function toProblems(issue: z.core.$ZodIssue, root: PropertyKey[]): FieldProblem[] {
  const path = [...root, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    const known = issue.message.split(' ').filter(Boolean);
    return issue.keys.slice(0, UNKNOWN_FIELDS_REPORTED).map((key) => ({
      path: formatPath([...path, key.slice(0, 100)]),
      message: `Unknown field. ${suggest(key, issue.message.startsWith('Unrecognized key') ? [] : known)}`,
    }));
  }
  const message = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
  return [{ path: formatPath(path).slice(0, 400), message: sentence(message) }];
}

/** As in Kubernetes, a field set to null, such as a bare `labels:`, is a field left out. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  const present = Object.entries(value).filter(([, nested]) => nested !== null);
  return Object.fromEntries(present.map(([key, nested]) => [key, withoutNulls(nested)]));
}

export function findProblems(schema: z.ZodType, value: unknown, root: PropertyKey[] = []): FieldProblem[] {
  const issues = schema.safeParse(value, { error: explain }).error?.issues ?? [];
  // zod holds a text to the limits of the list that it should have been.
  const mistyped = new Set(issues.flatMap(({ code, path }) => (code === 'invalid_type' ? formatPath(path) : [])));
  return issues
    .filter(({ code, path }) => code === 'invalid_type' || !mistyped.has(formatPath(path)))
    .flatMap((issue) => toProblems(issue, root));
}

/** Returns the checked value, or throws a refusal that names each field at fault. */
export function parseWith<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  root: PropertyKey[] = [],
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw refuse('Invalid', findProblems(schema, value, root));
}

/** A boolean written as text, as in an environment variable, a query or an annotation. */
export const booleanText = z.enum(['true', 'false']).transform((text) => text === 'true');

/** Text that is valid unless `faultIn` returns a message. */
export function checkedText(maxLength: number, faultIn: (text: string) => string | undefined): z.ZodString {
  return z
    .string()
    .max(maxLength, { abort: true })
    .superRefine((text, context) => {
      const message = faultIn(text);
      if (message) context.addIssue({ code: 'custom', message });
    });
}

export function durationText(shortest: string, longest: string): z.ZodString {
  const example =
    durationMs(longest) > durationMs('366d') ? 'such as 90d. The units are s, m for minutes, h and d' : 'such as 10m';
  const rule = `Must be a duration with its unit, from ${shortest} to ${longest}, ${example}`;
  const isWithin = (ms = -1): boolean => ms >= durationMs(shortest) && ms <= durationMs(longest);
  return z
    .string(rule)
    .max(32, { abort: true })
    .refine((text) => isWithin(parseDurationMs(text)), rule);
}

export function printableText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength)
    .regex(/^\P{Cc}*$/u, 'Must not hold control characters');
}

export const endpointText = z
  .string()
  .max(300)
  .refine(parseEndpoint, 'Must be http://host:port or https://host:port, with no login or path');
