const WORD = /(?:\\.?|"(?:\\.|[^"\\])*"?|'[^']*'?|[^\s"'\\])+/gs;
const QUOTING = /\\(.?)|"((?:\\.|[^"\\])*)"?|'([^']*)'?/gs;

/** A line's words, without their quotes. A quote may still be open. The last word is empty after a space. */
export function splitWords(line: string): string[] {
  const matches = [...line.matchAll(WORD)];
  const words = matches.map(([word]) =>
    word.replace(
      QUOTING,
      (_all, escaped?: string, double?: string, single?: string) => escaped ?? double ?? single ?? '',
    ),
  );
  const last = matches.at(-1);
  return last && last.index + last[0].length === line.length ? words : [...words, ''];
}
