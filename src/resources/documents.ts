import { setImmediate as letOthersRun } from 'node:timers/promises';
import { refuse, type Refusal } from '../support/errors.js';
import { isObject, parseJson } from '../support/json.js';
import { checkDocumentCount, findUnstorable, malformed } from './input-limits.js';
import { readYamlStream, type SourceDocument } from './yaml-stream.js';

export type { SourceDocument };

/** Past this size, JSON is read without line numbers, and some fifty times faster. */
const LARGE_JSON_CHARACTERS = 100_000;

/** Decodes UTF-8, or the UTF-16 that PowerShell writes. */
function decodeText(bytes: Uint8Array): string {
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

function storable(document: SourceDocument): SourceDocument {
  const problem = findUnstorable(document.value);
  if (problem) throw malformed({ ...problem, line: document.lineOf(problem.path) });
  return document;
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const nested: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return nested.reduce<number>((sum, one) => sum + countKeys(one), Array.isArray(value) ? 0 : nested.length);
}

/** Nothing unless the text is large JSON with no key given twice, which `JSON.parse` would pass over. */
function readLargeJson(text: string): SourceDocument | undefined {
  const value = text.length > LARGE_JSON_CHARACTERS ? parseJson(text) : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  const document = storable({ value, lineOf: () => undefined });
  const writtenKeys = text.replace(/\\./g, '').replace(/"[^"]*"|[^":]+/g, '').length;
  return writtenKeys === countKeys(value) ? document : undefined;
}

/** Reads a YAML stream or a JSON value, in slices, so that a large one does not hold up the hub's polls. */
async function readDocuments(input: Uint8Array | string): Promise<SourceDocument[]> {
  // Files joined with `cat` keep their byte order marks.
  const text = (typeof input === 'string' ? input : decodeText(input)).replace(/^\uFEFF/gm, '').replace(/\r\n?/g, '\n');
  const json = readLargeJson(text);
  if (json) return [json];
  const documents: SourceDocument[] = [];
  for (const document of readYamlStream(text)) {
    if (document) documents.push(storable(document));
    else await letOthersRun();
  }
  return documents;
}

export async function readOneDocument(input: Uint8Array | string): Promise<SourceDocument> {
  const [document, ...others] = await readDocuments(input);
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
  checkDocumentCount(items.length);
  return items.map((item: unknown, index) => ({
    value: item,
    lineOf: (path) => document.lineOf(`${isList ? 'items' : ''}[${index}].${path}`),
  }));
}

/** Every document of an input, with arrays and `kind: List` opened up. */
export async function readManifests(input: Uint8Array | string): Promise<SourceDocument[]> {
  const manifests = (await readDocuments(input)).flatMap(unwrapList);
  checkDocumentCount(manifests.length);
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
