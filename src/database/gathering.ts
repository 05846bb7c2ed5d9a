import DataLoader from 'dataloader';

const MOST_AT_ONCE = 200;

/**
 * Makes one query of the look-ups that are asked for together. It starts after the last of them was asked for, and
 * nothing is kept, so each is as fresh as one of its own. `readAll` gives a value for each key, in their order.
 */
export function gathering<Key, Value>(
  readAll: (keys: readonly Key[]) => Promise<Value[]>,
  { waitMs = 0 } = {},
): (key: Key) => Promise<Value> {
  const batchScheduleFn = (read: () => void): unknown => (waitMs > 0 ? setTimeout(read, waitMs) : setImmediate(read));
  const loader = new DataLoader(readAll, { cache: false, maxBatchSize: MOST_AT_ONCE, batchScheduleFn });
  return (key) => loader.load(key);
}
