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
  type YAMLMap,
} from 'yaml';
import { quote, sentence } from '../support/words.js';
import { checkDocumentCount, malformed, MAX_DEPTH, TOO_DEEP, tooLarge } from './input-limits.js';

/** One YAML or JSON value from an input, able to say which line a field is on. */
export interface SourceDocument {
  value: unknown;
  lineOf(path: string): number | undefined;
}

/** Parsing costs time and memory by the token. A typical manifest has under 200. */
const MAX_TOKENS = 2_000_000;
const TOKENS_PER_PAUSE = 5000;
const MAX_ALIASES = 5000;
const MAX_ALIASED_CHARACTERS = 2_000_000;

// The parser's own checks of keys and aliases are quadratic, or do not bound the size of the result.
const OPTIONS = { merge: true, uniqueKeys: false, resolveKnownTags: false, logLevel: 'silent' } as const;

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

/** Checks the documents of one input before their aliases are expanded. */
class Inspector {
  private aliases = 0;
  private aliasedCharacters = 0;
  private readonly anchorSizes = new Map<string, number>();

  constructor(private readonly lines: LineCounter) {}

  read(document: Document): SourceDocument {
    const [error] = document.errors;
    // The parser's message goes on to quote the text at fault, which may be a secret.
    if (error)
      throw this.fault(error.pos[0], `Not valid YAML or JSON: ${sentence(error.message.replace(/: .*$/s, ''))}`);
    this.anchorSizes.clear();
    this.sizeOf(document.contents);
    const lineOf = lineFinder(document, this.lines);
    try {
      return { value: document.toJS({ maxAliasCount: -1 }), lineOf };
    } catch {
      throw malformed({ line: lineOf(''), message: 'A merge key (<<) must be given a mapping.' });
    }
  }

  fault(offset: number | undefined, message: string): Error {
    return malformed({ line: this.lines.linePos(offset ?? 0).line, message });
  }

  /** In characters, with aliases expanded. */
  private sizeOf(node: unknown): number {
    if (isPair(node)) return this.sizeOf(node.key) + this.sizeOf(node.value);
    if (!isNode(node)) return 0;
    if (isAlias(node)) return this.sizeOfAlias(node.source, node.range?.[0]);
    if (node.anchor) this.anchorSizes.delete(node.anchor);
    if (isMap(node)) this.checkKeys(node);
    const [start = 0, end = 0] = node.range ?? [];
    const size =
      2 + (isCollection(node) ? node.items.reduce<number>((sum, item) => sum + this.sizeOf(item), 0) : end - start);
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
      if (seen.has(name))
        throw this.fault(key.range?.[0], `The key ${quote(name)} appears twice. Keep one, or add a missing "---".`);
      seen.add(name);
    }
  }
}

/** Yields each document that is not empty, and now and then nothing, where the caller may let other work run. */
export function* readYamlStream(text: string): Generator<SourceDocument | undefined> {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const [parser, composer, inspector] = [new Parser(lines.addNewLine), new Composer(OPTIONS), new Inspector(lines)];
  let [tokens, documents] = [0, 0];

  function* inspected(composed: Iterable<Document>): Generator<SourceDocument> {
    for (const document of composed) {
      const source = inspector.read(document);
      if (source.value === null || source.value === undefined) continue;
      checkDocumentCount((documents += 1));
      yield source;
    }
  }

  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) yield* inspected(composer.next(token));
    // The stack also holds the document, and the scalar being read.
    if (parser.stack.length > MAX_DEPTH + 2) throw inspector.fault(parser.offset, TOO_DEEP);
    if ((tokens += 1) > MAX_TOKENS) throw tooLarge(`over ${MAX_TOKENS} YAML tokens`);
    if (tokens % TOKENS_PER_PAUSE === 0) yield undefined;
  }
  for (const token of parser.end()) yield* inspected(composer.next(token));
  yield* inspected(composer.end(true, text.length));
}
