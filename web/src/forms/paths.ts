export type Draft = Record<string, unknown>;

export function isDraft(value: unknown): value is Draft {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(draft: unknown, path: string): unknown {
  return path.split('.').reduce((parent, key) => (isDraft(parent) ? parent[key] : undefined), draft);
}

/** A copy with one field set. `undefined` removes the field, and any parent that the removal leaves empty. */
export function withValue(draft: Draft, path: string, value: unknown): Draft {
  const [key = '', ...rest] = path.split('.');
  const child = draft[key];
  const next = rest.length > 0 ? withValue(isDraft(child) ? child : {}, rest.join('.'), value) : value;
  const { [key]: _removed, ...others } = draft;
  return next === undefined || (isDraft(next) && Object.keys(next).length === 0) ? others : { ...draft, [key]: next };
}

/** Whether `path` is `parent`, or lies below it. */
export function isWithin(path: string, parent: string): boolean {
  return path === parent || path.startsWith(`${parent}.`) || path.startsWith(`${parent}[`);
}
