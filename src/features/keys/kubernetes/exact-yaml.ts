import { Document, Scalar, visit, type ScalarTag } from 'yaml';
import { UNSEEN_CHARACTERS } from '../../../api/keys.js';
import type { JsonObject } from '../../../lib/json.js';
import { WrittenNumber } from './exact-json.js';

const WRITTEN_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof WrittenNumber,
  resolve: (digits) => new WrittenNumber(digits),
  stringify: ({ value }) => (value as WrittenNumber).digits,
};

/** White space before a string, or at the end of a line, shows only between quotes. YAML 1.1 gives a meaning to << and =. */
const NEEDS_QUOTES = /^\s|[^\S\n](\n|$)|\n\n$|^(<<|=)$/;

function escaped(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16);
  return code.length > 4 ? `\\U${code.padStart(8, '0')}` : `\\u${code.padStart(4, '0')}`;
}

/** YAML in which no two different values look alike. `undefined` for an object that is nested too deeply to print. */
export function toExactYaml(object: JsonObject): string | undefined {
  try {
    const document = new Document(object, {
      version: '1.1',
      compat: 'core',
      aliasDuplicateObjects: false,
      // The merge tag would write the key << without its quotes.
      customTags: (tags) => [WRITTEN_NUMBER, ...tags.filter((tag) => !(tag as ScalarTag).tag.endsWith(':merge'))],
      merge: false,
    });
    visit(document, {
      Scalar(_key, node) {
        const { value } = node;
        if (typeof value === 'string' && (NEEDS_QUOTES.test(value) || value.search(UNSEEN_CHARACTERS) >= 0))
          node.type = Scalar.QUOTE_DOUBLE;
      },
    });
    return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).replace(UNSEEN_CHARACTERS, escaped);
  } catch {
    return undefined;
  }
}
