import {
  BBOLT_MAGIC,
  BUCKET_HEADER_BYTES,
  ELEMENT_BYTES,
  META,
  PAGE_HEADER_BYTES,
  PAGE_KINDS,
  type LeafElement,
} from './pages.js';

/** By name, a function that gives the bucket's elements in the order of their keys, the same each time. */
export type BucketContents = Map<string, () => Iterable<LeafElement>>;

/** In a branch, an element has a child and an empty value. */
type Element = LeafElement & { child?: number };

interface Node {
  id: number;
  pages: number;
  isLeaf: boolean;
  elements: Element[];
}

/** The elements that wait for a node, on one level of a tree. */
interface Level {
  elements: Element[];
  bytes: number;
}

const FREELIST_PAGE = 2;
const CHUNK_BYTES = 1024 * 1024;
const NOTHING = Buffer.alloc(0);
/** bbolt panics when it deletes below a branch that has fewer children. */
const LEAST_ELEMENTS = 2;

function bytesOf({ key, value }: Element): number {
  return ELEMENT_BYTES + key.length + value.length;
}

function encode({ id, pages, isLeaf, elements }: Node, page: Buffer): void {
  page.writeBigUInt64LE(BigInt(id));
  page.writeUInt16LE(isLeaf ? PAGE_KINDS.leaf : PAGE_KINDS.branch, 8);
  page.writeUInt16LE(elements.length, 10);
  page.writeUInt32LE(pages - 1, 12);
  let [at, data] = [PAGE_HEADER_BYTES, PAGE_HEADER_BYTES + elements.length * ELEMENT_BYTES];
  for (const { key, value, isBucket, child = 0 } of elements) {
    if (isBucket) page.writeUInt32LE(1, at);
    page.writeUInt32LE(data - at, at + (isLeaf ? 4 : 0));
    page.writeUInt32LE(key.length, at + (isLeaf ? 8 : 4));
    if (isLeaf) page.writeUInt32LE(value.length, at + 12);
    else page.writeBigUInt64LE(BigInt(child), at + 8);
    page.set(key, data);
    page.set(value, data + key.length);
    [at, data] = [at + ELEMENT_BYTES, data + key.length + value.length];
  }
}

function fnv1a(bytes: Buffer): bigint {
  return bytes.reduce((hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n);
}

/** Builds trees from the bottom up, and numbers their nodes in the order in which they are made. */
class Layout {
  nextId = FREELIST_PAGE + 1;

  constructor(private readonly pageSize: number) {}

  /** Returns the root page of the file. */
  *file(buckets: BucketContents): Generator<Node, number> {
    const directory: Element[] = [];
    for (const [name, elements] of [...buckets].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const value = this.inlined(elements()) ?? Buffer.alloc(BUCKET_HEADER_BYTES);
      if (value.length === BUCKET_HEADER_BYTES) value.writeBigUInt64LE(BigInt(yield* this.tree(elements())));
      directory.push({ key: Buffer.from(name, 'latin1'), value, isBucket: true });
    }
    return yield* this.tree(directory);
  }

  /** As in bbolt, a bucket of up to a quarter of a page is stored in its parent. */
  private inlined(all: Iterable<Element>): Buffer | undefined {
    const elements: Element[] = [];
    let bytes = PAGE_HEADER_BYTES;
    for (const element of all) {
      if ((bytes += bytesOf(element)) > this.pageSize / 4) return undefined;
      elements.push(element);
    }
    const value = Buffer.alloc(BUCKET_HEADER_BYTES + bytes);
    encode({ id: 0, pages: 1, isLeaf: true, elements }, value.subarray(BUCKET_HEADER_BYTES));
    return value;
  }

  private *tree(elements: Iterable<Element>): Generator<Node, number> {
    const levels: Level[] = [];
    const made: Node[] = [];
    for (const element of elements) {
      this.add(levels, 0, element, made);
      if (made.length > 0) yield* made.splice(0);
    }
    for (let depth = 0; ; depth += 1) {
      const node = this.take(levels[depth] ?? { elements: [], bytes: 0 }, Infinity, depth);
      made.push(node);
      if (depth >= levels.length - 1) {
        yield* made;
        return node.id;
      }
      this.add(levels, depth + 1, linkTo(node), made);
    }
  }

  /** A node is closed only once enough elements wait behind it, so that the last node of a level has enough too. */
  private add(levels: Level[], depth: number, element: Element, made: Node[]): void {
    const level = (levels[depth] ??= { elements: [], bytes: 0 });
    level.elements.push(element);
    level.bytes += bytesOf(element);
    const closed = level.elements.length - LEAST_ELEMENTS;
    if (closed < LEAST_ELEMENTS) return;
    const withNext = level.bytes - bytesOf(element);
    if (this.pagesFor(withNext) === this.pagesFor(withNext - bytesOf(level.elements[closed] ?? element))) return;
    const node = this.take(level, closed, depth);
    made.push(node);
    this.add(levels, depth + 1, linkTo(node), made);
  }

  private take(level: Level, amount: number, depth: number): Node {
    const elements = level.elements.splice(0, amount);
    const bytes = elements.reduce((sum, element) => sum + bytesOf(element), 0);
    const node = { id: this.nextId, pages: this.pagesFor(bytes), isLeaf: depth === 0, elements };
    level.bytes -= bytes;
    this.nextId += node.pages;
    return node;
  }

  private pagesFor(bytes: number): number {
    return Math.ceil((PAGE_HEADER_BYTES + bytes) / this.pageSize);
  }
}

/** The key is copied, so that a branch does not keep alive the block that its leaf was read from. */
function linkTo({ id, elements }: Node): Element {
  return { key: Buffer.from(elements[0]?.key ?? NOTHING), value: NOTHING, child: id };
}

/**
 * A bbolt file with no free page. Its first pages name its root and its size, so the contents are laid out twice: once
 * to learn those, and once to be written. No more than a node is ever held.
 */
export class BboltWriter {
  readonly sizeBytes: number;
  private readonly root: number;

  constructor(
    private readonly buckets: BucketContents,
    private readonly pageSize: number,
  ) {
    const layout = new Layout(pageSize);
    const nodes = layout.file(buckets);
    let step = nodes.next();
    while (!step.done) step = nodes.next();
    [this.root, this.sizeBytes] = [step.value, layout.nextId * pageSize];
  }

  *chunks(): Generator<Buffer> {
    yield Buffer.concat([this.meta(0), this.meta(1), this.emptyPage(FREELIST_PAGE, PAGE_KINDS.freelist)]);
    let [chunk, filled] = [Buffer.alloc(CHUNK_BYTES), 0];
    for (const node of new Layout(this.pageSize).file(this.buckets)) {
      const bytes = node.pages * this.pageSize;
      if (filled + bytes > chunk.length) {
        if (filled > 0) yield chunk.subarray(0, filled);
        [chunk, filled] = [Buffer.alloc(Math.max(CHUNK_BYTES, bytes)), 0];
      }
      encode(node, chunk.subarray(filled, (filled += bytes)));
    }
    yield chunk.subarray(0, filled);
  }

  private emptyPage(id: number, kind: number): Buffer {
    const page = Buffer.alloc(this.pageSize);
    page.writeBigUInt64LE(BigInt(id));
    page.writeUInt16LE(kind, 8);
    return page;
  }

  private meta(id: number): Buffer {
    const page = this.emptyPage(id, PAGE_KINDS.meta);
    page.writeUInt32LE(BBOLT_MAGIC, META.magic);
    page.writeUInt32LE(2, META.version);
    page.writeUInt32LE(this.pageSize, META.pageSize);
    page.writeBigUInt64LE(BigInt(this.root), META.root);
    page.writeBigUInt64LE(BigInt(FREELIST_PAGE), META.freelist);
    page.writeBigUInt64LE(BigInt(this.sizeBytes / this.pageSize), META.pages);
    // bbolt writes an even transaction to the first page.
    page.writeBigUInt64LE(BigInt(2 - id), META.transaction);
    page.writeBigUInt64LE(fnv1a(page.subarray(META.magic, META.sum)), META.sum);
    return page;
  }
}
