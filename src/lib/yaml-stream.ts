import {
  Composer,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  type Document,
  type ErrorCode,
  type YAMLMap,
} from 'yaml';
import { checkDocumentCount, malformed, MAX_DEPTH, TOO_DEEP, tooLarge } from './input-limits.js';
import { lineIn, outlineOf, type Outline } from './outline.js';
import { quote, sentence } from './words.js';

/** One YAML or JSON value from an input, able to say which line a field is on. */
export interface SourceDocument {
  value: unknown;
  lineOf(path: string): number | undefined;
}

/** Parsing costs time and memory by the token. A typical manifest has under 200 tokens. */
const MAX_TOKENS = 2_000_000;
/** A document's whole tree is in memory at once. This limit fits a List of 5,000 typical manifests. */
const MAX_DOCUMENT_TOKENS = 750_000;
const TOKENS_PER_PAUSE = 5000;
const MAX_EMPTY_DOCUMENTS = 20_000;
const MAX_ALIASES = 5000;
const MAX_ALIASED_CHARACTERS = 2_000_000;

// The parser's own checks of keys and aliases are quadratic, or do not bound the size of the result.
const OPTIONS = {
  schema: 'core',
  merge: true,
  uniqueKeys: false,
  resolveKnownTags: false,
  logLevel: 'silent',
} as const;

/** A separate function, so that the closure keeps only the outline alive, and not the parser's tree. */
function lineFinder(outline: Outline): SourceDocument['lineOf'] {
  return (path) => lineIn(outline, path);
}

/** Explains a missing quote, and the leftovers of copying from a web page or a chat, which the parser's message would not. */
function pastingFaultIn(line: string): string | undefined {
  if (line.startsWith('```')) return 'This line is a Markdown fence (```). Remove it, and the one at the end.';
  if (line.includes('\u00a0')) return 'This line has a no-break space (U+00A0). Replace it with a plain space.';
  if (/(:|^\s*-) +[*@]/.test(line))
    return 'A value that starts with * or @, as a cron schedule may, must be in quotes.';
  return undefined;
}

type ErrorSource = number | number[] | { offset: number };

/** Checks the documents of one input before their aliases are expanded. */
class DocumentChecker {
  private firstError?: Error;
  private anchors = 0;
  private aliases = 0;
  private aliasedCharacters = 0;
  private readonly anchorSizes = new Map<string, number>();

  constructor(
    private readonly text: string,
    private readonly lines: LineCounter,
    private readonly lastKeyWins: boolean,
  ) {}

  read(document: Document): SourceDocument {
    const [error] = document.errors;
    if (error) throw this.syntaxFault(error.pos[0], error.message);
    this.anchorSizes.clear();
    this.sizeOf(document.contents);
    const lineOf = lineFinder(outlineOf(document.contents, this.lines));
    try {
      return { value: document.toJS({ maxAliasCount: -1 }), lineOf };
    } catch {
      throw malformed({ line: lineOf(''), message: 'A merge key (<<) must be given a mapping.' });
    }
  }

  /** Stops at the first error. The composer would make an Error for each, and a megabyte of commas has a million. */
  onError(source: ErrorSource, code: ErrorCode, message: string, isWarning?: boolean): void {
    const offset = typeof source === 'number' ? source : Array.isArray(source) ? source[0] : source.offset;
    // The composer only warns of this, and would read `password: !abc` as an empty password.
    if (code === 'TAG_RESOLVE_FAILED')
      this.firstError ??= this.fault(offset, 'A tag (!) is not supported here. If ! starts a text, quote it.');
    else if (!isWarning) this.firstError ??= this.syntaxFault(offset, message);
    // The composer catches what is thrown inside a collection, and reports it again.
    if (this.firstError) throw this.firstError;
  }

  fault(offset: number | undefined, message: string): Error {
    return malformed({ line: this.lines.linePos(offset ?? 0).line, message });
  }

  private syntaxFault(offset: number | undefined, message: string): Error {
    const start = this.lines.lineStarts[this.lines.linePos(offset ?? 0).line - 1];
    const [line = ''] = this.text.slice(start).split('\n', 1);
    // The parser's message goes on to quote the text at fault, which may be a secret.
    const cause = pastingFaultIn(line) ?? sentence(message.replace(/: .*$/s, '').slice(0, 200));
    return this.fault(offset, `Not valid YAML or JSON: ${cause}`);
  }

  /** A node's size in characters, with aliases expanded. */
  private sizeOf(node: unknown): number {
    if (isPair(node)) return this.sizeOf(node.key) + this.sizeOf(node.value);
    if (!isNode(node)) return 0;
    if (isAlias(node)) return this.sizeOfAlias(node.source, node.range?.[0]);
    if (node.anchor) this.anchorSizes.delete(node.anchor);
    if (isMap(node)) this.checkKeys(node);
    const [start = 0, end = 0] = node.range ?? [];
    const size =
      2 + (isCollection(node) ? node.items.reduce<number>((sum, item) => sum + this.sizeOf(item), 0) : end - start);
    // Anchors are limited too, since each alias is looked up among all anchors.
    if (node.anchor && (this.anchors += 1) > MAX_ALIASES)
      throw this.fault(start, `There are over ${MAX_ALIASES} anchors. Remove those that are not used.`);
    if (node.anchor) this.anchorSizes.set(node.anchor, size);
    return size;
  }

  private sizeOfAlias(anchor: string, offset: number | undefined): number {
    const size = this.anchorSizes.get(anchor);
    if (size === undefined)
      throw this.fault(offset, 'An alias has no finished anchor before it. If * starts a text, quote it.');
    this.aliases += 1;
    this.aliasedCharacters += size;
    if (this.aliases <= MAX_ALIASES && this.aliasedCharacters <= MAX_ALIASED_CHARACTERS) return size;
    throw this.fault(offset, `There are over ${MAX_ALIASES} aliases, or they expand too far. Write the values out.`);
  }

  private checkKeys({ items }: YAMLMap): void {
    const seen = new Set<string>();
    for (const { key } of items) {
      if (isCollection(key))
        throw this.fault(key.range?.[0], 'A key must be plain text. Is this a template that was not filled in?');
      if (!isScalar(key) || typeof key.value === 'symbol') continue;
      const name = String(key.value);
      if (seen.has(name) && !this.lastKeyWins)
        throw this.fault(key.range?.[0], `The key ${quote(name)} appears twice. Keep one, or add a missing "---".`);
      seen.add(name);
    }
  }
}

/** Yields each document, and `undefined` after every TOKENS_PER_PAUSE tokens. */
function* composeStream(text: string, lines: LineCounter, checker: DocumentChecker): Generator<Document | undefined> {
  const parser = new Parser(lines.addNewLine);
  const composer = new Composer(OPTIONS);
  Object.assign(composer, { onError: checker.onError.bind(checker) });
  let [tokens, documentStart] = [0, 0];
  try {
    for (const lexeme of new Lexer().lex(text)) {
      for (const token of parser.next(lexeme)) {
        documentStart = tokens;
        yield* composer.next(token);
        if (token.type === 'error') yield* composer.end(true, token.offset);
      }
      // The stack also holds the document, and the scalar being read.
      if (parser.stack.length > MAX_DEPTH + 2) throw checker.fault(parser.offset, TOO_DEEP);
      if ((tokens += 1) > MAX_TOKENS) throw tooLarge(`over ${MAX_TOKENS} YAML tokens`);
      if (tokens - documentStart > MAX_DOCUMENT_TOKENS)
        throw tooLarge(`a YAML document of over ${MAX_DOCUMENT_TOKENS} tokens`);
      if (tokens % TOKENS_PER_PAUSE === 0) yield undefined;
    }
    for (const token of parser.end()) yield* composer.next(token);
  } catch (error) {
    // The composer is one document behind. Flush it, since the caller counts the documents before a fault.
    yield* composer.end();
    throw error;
  }
  yield* composer.end(true, text.length);
}

/** Yields each document that is not empty. Yields `undefined` where the caller may let other work run. */
export function* readYamlStream(text: string, { lastKeyWins = false } = {}): Generator<SourceDocument | undefined> {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const checker = new DocumentChecker(text, lines, lastKeyWins);
  let [documents, empties] = [0, 0];
  for (const document of composeStream(text, lines, checker)) {
    const source = document && checker.read(document);
    if (source && (source.value ?? null) === null) {
      if ((empties += 1) > MAX_EMPTY_DOCUMENTS) throw tooLarge(`over ${MAX_EMPTY_DOCUMENTS} empty documents`);
      continue;
    }
    if (source) checkDocumentCount((documents += 1));
    yield source;
  }
}
