import { setImmediate as letOthersRun } from 'node:timers/promises';
import { Refusal, refuse } from '../lib/errors.js';
import { checkDocumentCount, findUnstorable, malformed } from '../lib/input-limits.js';
import { isObject } from '../lib/json.js';
import { readLargeJson } from '../lib/large-json.js';
import { Mutex } from '../lib/mutex.js';
import { readYamlStream, type SourceDocument } from '../lib/yaml-stream.js';

export type { SourceDocument };

const LARGE_INPUT = 100_000;

/** Parsing takes many times an input's size in memory, so large inputs are parsed one at a time. */
const largeReads = new Mutex();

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

function noLine(): undefined {
  return undefined;
}

function storable(document: SourceDocument): SourceDocument {
  const problem = findUnstorable(document.value);
  if (problem) throw malformed({ ...problem, line: document.lineOf(problem.path) });
  return document;
}

/** Reads a YAML stream or a JSON value, in slices, so that a large one does not hold up the hub's polls. */
function readDocuments(input: Uint8Array | string, take: (document: SourceDocument) => void): Promise<void> {
  const isLarge = input.length > LARGE_INPUT;
  const read = async (): Promise<void> => {
    // Files joined with `cat` keep their byte order marks.
    const text = (typeof input === 'string' ? input : decodeText(input))
      .replace(/^\uFEFF/gm, '')
      .replace(/\r\n?/g, '\n');
    const json = isLarge ? readLargeJson(text) : undefined;
    for (const document of json ? [{ value: json, lineOf: noLine }] : readYamlStream(text)) {
      if (document) take(storable(document));
      else await letOthersRun();
    }
  };
  return isLarge ? largeReads.run(() => letOthersRun().then(read)) : read();
}

export async function readOneDocument(input: Uint8Array | string): Promise<SourceDocument> {
  const documents: SourceDocument[] = [];
  await readDocuments(input, (one) => documents.push(one));
  const [document, ...others] = documents;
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
  const manifests: SourceDocument[] = [];
  try {
    await readDocuments(input, (document) => checkDocumentCount(manifests.push(...unwrapList(document))));
  } catch (error) {
    if (!(error instanceof Refusal) || !error.problems[0]?.line) throw error;
    throw malformed({ ...error.problems[0], document: manifests.length + 1 });
  }
  return manifests;
}

/** Adds to each problem of a refusal its document number and its line in the input. */
export function withSourceLines(
  { code, message, problems }: Refusal,
  source: SourceDocument,
  document?: number,
): Refusal {
  const located = (problems.length > 0 ? problems : [{ path: '', message }]).map((problem) => ({
    ...problem,
    document,
    line: source.lineOf(problem.path),
  }));
  return refuse(code, located);
}
