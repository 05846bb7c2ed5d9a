import { refuse, type FieldProblem, type Refusal } from './errors.js';
import { formatPath } from './json.js';

export const MAX_INPUT_BYTES = 8 * 1024 * 1024;
export const MAX_DOCUMENTS = 5000;
export const MAX_DEPTH = 64;
export const TOO_DEEP = `Is nested more than ${MAX_DEPTH} levels deep. Flatten it.`;

export function malformed(problem: Partial<FieldProblem> & { message: string }): Refusal {
  return refuse('Malformed', [{ path: '', ...problem }]);
}

export function tooLarge(what: string): Refusal {
  return refuse('TooLarge', [{ path: '', message: `The input has ${what}. Send it in parts.` }]);
}

export function checkDocumentCount(documents: number): void {
  if (documents > MAX_DOCUMENTS) throw tooLarge(`more than ${MAX_DOCUMENTS} documents`);
}

function problemAt(path: PropertyKey[], message: string): FieldProblem {
  return { path: formatPath(path).slice(0, 400), message };
}

/** Finds what Postgres cannot store, and what would mislead code that walks the value. */
export function findUnstorable(value: unknown, path: PropertyKey[] = []): FieldProblem | undefined {
  if (typeof value === 'string' && (value.includes('\0') || /\p{Surrogate}/u.test(value)))
    return problemAt(path, 'Holds a NUL character or half of a surrogate pair. Remove it.');
  // JSON would carry it as null, which means a field left out.
  if (typeof value === 'number' && !Number.isFinite(value))
    return problemAt(path, 'Is not a finite number. If it is text, put it in quotes.');
  if (typeof value !== 'object' || value === null) return undefined;
  if (path.length >= MAX_DEPTH) return problemAt(path, TOO_DEEP);
  for (const [key, nested] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (key === '__proto__') return problemAt(path, 'Has a key named "__proto__". Rename it.');
    const inKey = findUnstorable(key, path);
    path.push(key);
    const found = inKey ?? findUnstorable(nested, path);
    path.pop();
    if (found) return found;
  }
  return undefined;
}
