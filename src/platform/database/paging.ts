import type { ObjectLiteral, SelectQueryBuilder } from 'typeorm';
import { parseLabelSelector } from '../../api/label-selector.js';
import type { ListQuery, LogQuery, NamespaceScope, Page } from '../../api/listing.js';
import { invalid, type Refusal } from '../../lib/errors.js';

export function invalidContinueToken(): Refusal {
  return invalid('continue', 'Is not a token from this list. Start again without it.');
}

/** A token is the sort key of a page's last row, so rows that come or go between pages shift no others. */
function decodeToken(token: string, parts: number, part: RegExp): string[] {
  const key = Buffer.from(token, 'base64url').toString().split('/');
  if (key.length === parts && key.every((value) => part.test(value))) return key;
  throw invalidContinueToken();
}

export function filterByLabels<Row extends ObjectLiteral>(query: SelectQueryBuilder<Row>, selector: string): void {
  for (const [index, { key, operator, values }] of (parseLabelSelector(selector) ?? []).entries()) {
    const value = `(${query.alias}.labels ->> :key${index})`;
    const condition = {
      In: `${value} = ANY(:values${index})`,
      NotIn: `(${value} IS NULL OR ${value} <> ALL(:values${index}))`,
      Exists: `${value} IS NOT NULL`,
      DoesNotExist: `${value} IS NULL`,
    }[operator];
    query.andWhere(condition, { [`key${index}`]: key, [`values${index}`]: values });
  }
}

export function filterByNamespaces<Row extends ObjectLiteral>(
  query: SelectQueryBuilder<Row>,
  { within }: NamespaceScope,
): SelectQueryBuilder<Row> {
  return within ? query.andWhere(`${query.alias}.namespace = ANY(:within)`, { within }) : query;
}

/** One page of a query, in the order of `keyFields`, which must identify a row. */
export async function readPage<Row extends ObjectLiteral>(
  query: SelectQueryBuilder<Row>,
  keyFields: (keyof Row & string)[],
  { limit, continue: token, labelSelector, order }: ListQuery & LogQuery,
  read = (page: SelectQueryBuilder<Row>): Promise<Row[]> => page.getMany(),
): Promise<Page<Row>> {
  const columns = keyFields.map((field) => `${query.alias}.${field}`);
  if (labelSelector) filterByLabels(query, labelSelector);
  if (token) {
    const after = decodeToken(token, columns.length, keyFields.includes('id') ? /^\d{1,18}$/ : /^[-a-z0-9.]+$/);
    query.andWhere(`(${columns.join(', ')}) ${order === 'newest' ? '<' : '>'} (:...after)`, { after });
  }
  for (const column of columns) query.addOrderBy(column, order === 'newest' ? 'DESC' : 'ASC');
  const rows = await read(query.limit(limit + 1));
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const next = last && Buffer.from(keyFields.map((field) => String(last[field])).join('/')).toString('base64url');
  return { items: rows.slice(0, limit), continue: next ?? null };
}

export function mapPage<Row, Item>(page: Page<Row>, present: (row: Row) => Item): Page<Item> {
  return { items: page.items.map(present), continue: page.continue };
}
