import type { DataSource } from 'typeorm';

const AT_ONCE = 20_000;

/** Repeats a DELETE until nothing is left, so that no transaction is long. Its last parameter is its limit. */
export async function deleteInBatches(dataSource: DataSource, statement: string, parameters: unknown[]): Promise<void> {
  for (let removed = AT_ONCE; removed === AT_ONCE;)
    [, removed] = await dataSource.query<[unknown, number]>(statement, [...parameters, AT_ONCE]);
}
