import { isCollection, isMap, isNode, isScalar, type LineCounter } from 'yaml';

/** The line numbers of a value and its parts. Kept in place of the parser's tree, which is many times larger. */
export type Outline = number | { line: number; parts: Map<string, Outline> | Outline[] };

/** `marker` is the node whose line is reported: the value's key, if it has one. */
export function outlineOf(node: unknown, lines: LineCounter, marker: unknown = node): Outline {
  const { line } = lines.linePos((isNode(marker) && marker.range?.[0]) || 0);
  // A collection on one line, as in compact JSON, needs no parts.
  if (!isCollection(node) || lines.linePos(Math.max(0, (node.range?.[1] ?? 0) - 1)).line === line) return line;
  if (!isMap(node)) return { line, parts: node.items.map((item) => outlineOf(item, lines)) };
  const named = node.items.flatMap(({ key, value }) =>
    isScalar(key) ? [[String(key.value), outlineOf(value, lines, key)] as const] : [],
  );
  return { line, parts: new Map(named) };
}

/** The line of a field such as `spec.pod.env[0].name`, or of as much of that path as was written. */
export function lineIn(outline: Outline, path: string): number {
  let found = outline;
  let key = '';
  for (const segment of path.split(/[.[\]]+/).filter(Boolean)) {
    if (typeof found === 'number') break;
    // A key may itself have dots, as a label's does.
    key = key ? `${key}.${segment}` : segment;
    const part = Array.isArray(found.parts) ? found.parts[Number(key)] : found.parts.get(key);
    if (part !== undefined) [found, key] = [part, ''];
  }
  return typeof found === 'number' ? found : found.line;
}
