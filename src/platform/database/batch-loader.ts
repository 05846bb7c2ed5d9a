import DataLoader from 'dataloader';

const MAX_BATCH_SIZE = 200;

/**
 * Batches look-ups that arrive together into one query. The query starts after the last look-up, and there is no
 * cache, so each result is as fresh as that of a separate query. `readAll` returns a value for each key, in order.
 */
export function batchLoader<Key, Value>(
  readAll: (keys: readonly Key[]) => Promise<Value[]>,
  { waitMs = 0 } = {},
): (key: Key) => Promise<Value> {
  const batchScheduleFn = (read: () => void): unknown => (waitMs > 0 ? setTimeout(read, waitMs) : setImmediate(read));
  const loader = new DataLoader(readAll, { cache: false, maxBatchSize: MAX_BATCH_SIZE, batchScheduleFn });
  return (key) => loader.load(key);
}
