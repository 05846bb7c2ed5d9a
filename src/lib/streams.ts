/** The first `length` bytes as Latin-1 text, and then the whole of the source again. */
export async function peek(
  source: AsyncIterable<Buffer>,
  length: number,
): Promise<{ start: string; all: AsyncIterable<Buffer> }> {
  const iterator = source[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (head.length < length) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* all(): AsyncGenerator<Buffer> {
    try {
      yield head;
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  }
  return { start: head.toString('latin1', 0, length), all: all() };
}

export async function* counted(
  source: AsyncIterable<Buffer>,
  report: (doneBytes: number) => void,
): AsyncGenerator<Buffer> {
  let doneBytes = 0;
  for await (const chunk of source) {
    report((doneBytes += chunk.length));
    yield chunk;
  }
}

/** Reads to the end, for the checks that are made on the way. */
export async function drain(source: AsyncIterable<Buffer>): Promise<void> {
  const iterator = source[Symbol.asyncIterator]();
  while (!(await iterator.next()).done);
}

/**
 * Writes a stream in parts of one size, except the last. One part is written while the next fills, and the two buffers
 * are used again, so `write` must not keep its part.
 */
export async function writeInParts(
  source: AsyncIterable<Buffer>,
  partBytes: number,
  write: (part: Buffer) => Promise<void>,
): Promise<void> {
  let [filling, spare] = [Buffer.allocUnsafe(partBytes), Buffer.allocUnsafe(partBytes)];
  let filled = 0;
  let writing = Promise.resolve();
  try {
    for await (const chunk of source) {
      for (let offset = 0; offset < chunk.length;) {
        const copied = chunk.copy(filling, filled, offset);
        offset += copied;
        filled += copied;
        if (filled < partBytes) continue;
        await writing;
        writing = write(filling);
        // A failed write is thrown where the next part awaits it.
        writing.catch(() => undefined);
        [filling, spare, filled] = [spare, filling, 0];
      }
    }
    await writing;
    if (filled > 0) await write(filling.subarray(0, filled));
  } finally {
    await writing.catch(() => undefined);
  }
}

// oxlint-disable-next-line typescript/require-await
export async function* streamOf(bytes: Buffer): AsyncGenerator<Buffer> {
  yield bytes;
}

/** Gives the results of `load` in the order of `items`, with up to `ahead` of them on their way at once. */
export async function* readAhead<Item, Result>(
  items: Iterable<Item>,
  ahead: number,
  load: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const loading: Promise<Result>[] = [];
  for (const item of items) {
    const result = load(item);
    // A failure is thrown when its turn comes.
    result.catch(() => undefined);
    if (loading.push(result) >= ahead) yield loading.shift() as Promise<Result>;
  }
  for (const result of loading) yield result;
}
