import { refuse, type FieldProblem, type Refusal } from '../support/errors.js';
import { formatPath } from '../support/json.js';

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

/** Finds what Postgres cannot store, and what would mislead code that walks the value. */
export function findUnstorable(value: unknown, path: PropertyKey[] = []): FieldProblem | undefined {
  if (typeof value === 'string') {
    if (!value.includes('\0') && !/\p{Surrogate}/u.test(value)) return undefined;
    return { path: formatPath(path), message: 'Holds a NUL character or half of a surrogate pair. Remove it.' };
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (path.length >= MAX_DEPTH) return { path: formatPath(path), message: TOO_DEEP };
  for (const [key, nested] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (key === '__proto__') return { path: formatPath(path), message: 'Has a key named "__proto__". Rename it.' };
    const inKey = findUnstorable(key, path);
    path.push(key);
    const found = inKey ?? findUnstorable(nested, path);
    path.pop();
    if (found) return found;
  }
  return undefined;
}
