import { setImmediate as letOthersRun } from 'node:timers/promises';
import { Refusal, refuse } from '../lib/errors.js';
import { checkDocumentCount, findUnstorable, malformed, tooLarge } from '../lib/input-limits.js';
import { isObject, parseJson } from '../lib/json.js';
import { Mutex } from '../lib/mutex.js';
import { decodeText } from '../lib/text-decoding.js';
import { readYamlStream, type SourceDocument } from '../lib/yaml-stream.js';

export type { SourceDocument };

const LARGE_INPUT = 100_000;
/** Once parsed, a value of two characters can take sixty bytes. A typical manifest has under 50 values. */
const MAX_VALUES = 500_000;

/** Parsing takes many times an input's size in memory, so large inputs are parsed one at a time. */
const largeReads = new Mutex();

function storable(document: SourceDocument): SourceDocument {
  const problem = findUnstorable(document.value);
  if (problem) throw malformed({ ...problem, line: document.lineOf(problem.path) });
  return document;
}

/** JSON that is near the limits would cost the YAML reader seconds, and over 500 MiB. `JSON.parse` gives no lines. */
function readLargeJson(text: string): SourceDocument | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  let [values, isInString] = [0, false];
  for (const [mark] of text.matchAll(/\\.|[",[{]/g)) {
    if (mark === '"') isInString = !isInString;
    else if (!isInString && (values += 1) > MAX_VALUES) throw tooLarge(`over ${MAX_VALUES} values`);
  }
  const document = storable({ value: parseJson(text), lineOf: () => undefined });
  // `JSON.parse` drops a key that is repeated, and so a colon. The YAML reader then names the key.
  const colonsIn = (json: string): number => json.length - json.replaceAll(':', '').length;
  return document.value && colonsIn(JSON.stringify(document.value)) === colonsIn(text) ? document : undefined;
}

/** Reads a YAML stream or a JSON value, in slices, so that a large one does not hold up the hub's polls. */
function readDocuments(
  input: Uint8Array | string,
  take: (document: SourceDocument) => void,
  options?: { lastKeyWins: boolean },
): Promise<void> {
  const isLarge = input.length > LARGE_INPUT;
  const read = async (): Promise<void> => {
    // Files joined with `cat` keep their byte order marks.
    const text = (typeof input === 'string' ? input : decodeText(input))
      .replace(/^\uFEFF/gm, '')
      .replace(/\r\n?/g, '\n');
    const json = isLarge && readLargeJson(text);
    if (json) return take(json);
    for (const document of readYamlStream(text, options)) {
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

/** Reads a file as kubectl reads a kubeconfig: only its first document, in which the last of two equal keys wins. */
export async function readFirstDocument(input: Uint8Array | string): Promise<SourceDocument | undefined> {
  let first: SourceDocument | undefined;
  await readDocuments(input, (one) => (first ??= one), { lastKeyWins: true });
  return first;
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
export function withSourceLines(refusal: Refusal, source: SourceDocument, document?: number): Refusal {
  const { code, message, problems } = refusal;
  const all = problems.length > 0 ? problems : [{ path: '', message }];
  const located = all.map((problem) => ({ ...problem, document, line: source.lineOf(problem.path) }));
  return refuse(code, located);
}
