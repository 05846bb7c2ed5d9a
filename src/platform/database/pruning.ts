import type { DataSource } from 'typeorm';

const BATCH_SIZE = 20_000;

/** Repeats a DELETE in batches, so that no transaction is long. The statement's last parameter is its LIMIT. */
export async function deleteInBatches(dataSource: DataSource, statement: string, parameters: unknown[]): Promise<void> {
  for (let removed = BATCH_SIZE; removed === BATCH_SIZE;)
    [, removed] = await dataSource.query<[unknown, number]>(statement, [...parameters, BATCH_SIZE]);
}
