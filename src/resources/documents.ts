import { isCollection, isMap, isNode, isScalar, LineCounter, parseAllDocuments, visit, type Document } from 'yaml';
import { refuse, type FieldProblem, type Refusal } from '../support/errors.js';
import { formatPath, isObject } from '../support/json.js';
import { quote, sentence } from '../support/words.js';

export const MAX_INPUT_BYTES = 8 * 1024 * 1024;
export const MAX_DOCUMENTS = 5000;
export const MAX_DEPTH = 64;
const MAX_ALIAS_EXPANSION = 1000;

/** One YAML or JSON value from an input, able to say which line a field is on. */
export interface SourceDocument {
  value: unknown;
  lineOf(path: string): number | undefined;
}

function malformed(problem: Partial<FieldProblem> & { message: string }): Error {
  return refuse('Malformed', [{ path: '', ...problem }]);
}

/** Decodes UTF-8, or the UTF-16 that PowerShell writes, and drops the byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  let encoding = 'utf-8';
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) encoding = 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) encoding = 'utf-16be';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw malformed({ message: `The input is not valid ${encoding.toUpperCase()} text. Save it as UTF-8.` });
  }
}

/** Finds what Postgres cannot store, and what would mislead code that walks the value. */
export function findUnstorable(value: unknown, path: PropertyKey[] = []): FieldProblem | undefined {
  const problem = (message: string): FieldProblem => ({ path: formatPath(path), message });
  if (typeof value === 'string') {
    return value.includes('\0') || /\p{Surrogate}/u.test(value)
      ? problem('Holds a NUL character or half of a surrogate pair. Remove it.')
      : undefined;
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (path.length >= MAX_DEPTH) return problem(`Is nested more than ${MAX_DEPTH} levels deep. Flatten it.`);
  for (const [key, nested] of Object.entries(value)) {
    if (key === '__proto__') return problem('Has a key named "__proto__". Rename it.');
    const found = findUnstorable(key, path) ?? findUnstorable(nested, [...path, Array.isArray(value) ? +key : key]);
    if (found) return found;
  }
  return undefined;
}

function lineFinder(document: Document, lines: LineCounter): SourceDocument['lineOf'] {
  return (path) => {
    let node: unknown = document.contents;
    let offset = document.contents?.range?.[0];
    for (const segment of path.split(/[.[\]]+/).filter(Boolean)) {
      if (!isCollection(node)) break;
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === segment) : undefined;
      node = isMap(node) ? pair?.value : node.get(Number(segment), true);
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0];
    }
    return offset === undefined ? undefined : lines.linePos(offset).line;
  };
}

/** The parser's own check compares each key with every other, which is quadratic. */
function refuseDuplicateKeys(document: Document, lines: LineCounter): void {
  visit(document, {
    Map(_key, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key) || typeof key.value === 'symbol') continue;
        const name = String(key.value);
        if (seen.has(name)) {
          const { line } = lines.linePos(key.range?.[0] ?? 0);
          throw malformed({ line, message: `The key ${quote(name)} appears twice. Keep one, or add a missing "---".` });
        }
        seen.add(name);
      }
    },
  });
}

function toSourceDocument(document: Document, lines: LineCounter): SourceDocument {
  const [error] = document.errors;
  if (error) {
    // The parser quotes the text at fault, which may be a secret.
    const cause = error.message.replace(/: .*$/s, '');
    throw malformed({ line: lines.linePos(error.pos[0]).line, message: `Not valid YAML or JSON: ${sentence(cause)}` });
  }
  refuseDuplicateKeys(document, lines);
  const lineOf = lineFinder(document, lines);
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: MAX_ALIAS_EXPANSION });
  } catch {
    throw malformed({ line: lineOf(''), message: 'An alias has no anchor, or expands too far. Write the value out.' });
  }
  const unstorable = findUnstorable(value);
  if (unstorable) throw malformed({ ...unstorable, line: lineOf(unstorable.path) });
  return { value, lineOf };
}

function refuseTooMany(documents: number): void {
  if (documents <= MAX_DOCUMENTS) return;
  throw refuse('TooLarge', [{ path: '', message: `More than ${MAX_DOCUMENTS} documents. Send them in parts.` }]);
}

/** Reads a YAML stream or a JSON value. Empty documents are left out. */
export function readDocuments(input: Uint8Array | string): SourceDocument[] {
  // Files joined with `cat` keep their byte order marks.
  const text = (typeof input === 'string' ? input : decodeText(input)).replace(/^\uFEFF/gm, '').replace(/\r\n?/g, '\n');
  const lines = new LineCounter();
  const options = {
    lineCounter: lines,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'silent',
  } as const;
  try {
    return parseAllDocuments(text, { ...options, resolveKnownTags: false })
      .map((document) => toSourceDocument(document, lines))
      .filter(({ value }) => value !== null && value !== undefined);
  } catch (error) {
    if (error instanceof RangeError) throw malformed({ message: `Nested more than ${MAX_DEPTH} levels deep.` });
    throw error;
  }
}

export function readOneDocument(input: Uint8Array | string): SourceDocument {
  const [document, ...others] = readDocuments(input);
  if (!document) throw malformed({ message: 'The input is empty. Send one JSON or YAML object.' });
  if (others.length > 0) throw malformed({ message: `Found ${others.length + 1} documents where one is expected.` });
  return document;
}

function unwrapList(document: SourceDocument): SourceDocument[] {
  const { value } = document;
  const { kind = 'List' } = isObject(value) ? value : {};
  const isList = isObject(value) && typeof kind === 'string' && kind.endsWith('List');
  const items = isList ? value.items : value;
  if (!Array.isArray(items)) return [document];
  return items.map((item: unknown, index) => ({
    value: item,
    lineOf: (path) => document.lineOf(`${isList ? 'items' : ''}[${index}].${path}`),
  }));
}

/** Like `readDocuments`, with arrays and `kind: List` opened up. */
export function readManifests(input: Uint8Array | string): SourceDocument[] {
  const manifests = readDocuments(input).flatMap(unwrapList);
  refuseTooMany(manifests.length);
  return manifests;
}

/** Adds to a refusal where in the input each field is. */
export function locate({ code, message, problems }: Refusal, source: SourceDocument, document?: number): Refusal {
  const located = (problems.length > 0 ? problems : [{ path: '', message }]).map((problem) => ({
    ...problem,
    document,
    line: source.lineOf(problem.path),
  }));
  return refuse(code, located);
}
