import { damaged } from '../damage.js';
import {
  BBOLT_MAGIC,
  BUCKET_HEADER_BYTES,
  childrenOf,
  elementsOf,
  META,
  META_BYTES,
  PAGE_HEADER_BYTES,
  PAGE_KINDS,
  readPageId,
  type LeafElement,
} from './pages.js';

export interface ReadableFile {
  readonly size: number;
  read(position: number, length: number): Buffer;
}

const MAX_DEPTH = 32;
const MAX_NODE_BYTES = 256 * 1024 * 1024;

/** Walks the buckets of etcd's database: a snapshot, or a stopped member's own file. */
export class BboltReader {
  readonly pageSize: number;
  private readonly root: number;
  /** Each page is in the tree once. Without this bound, a file whose pages form a loop would be read for ever. */
  private pagesLeft: number;

  constructor(private readonly file: ReadableFile) {
    const meta = file.read(0, META_BYTES);
    this.pageSize = meta.length === META_BYTES ? meta.readUInt32LE(META.pageSize) : 0;
    if (this.pageSize < 512 || this.pageSize > 65_536 || meta.readUInt32LE(META.magic) !== BBOLT_MAGIC)
      throw damaged('it is not the database of an etcd on a little-endian machine.');
    // A member writes its two meta pages in turn.
    const second = file.read(this.pageSize, META_BYTES);
    const isLater =
      second.length === META_BYTES &&
      second.readUInt32LE(META.magic) === BBOLT_MAGIC &&
      readPageId(second, META.transaction) > readPageId(meta, META.transaction);
    this.root = readPageId(isLater ? second : meta, META.root);
    this.pagesLeft = file.size / this.pageSize;
  }

  /** Each bucket's elements, in the order of their keys. They can be read once. */
  buckets(): Map<string, Iterable<LeafElement>> {
    const entries = [...this.walk(this.root, 0)].map(({ key, value }): [string, Iterable<LeafElement>] => {
      const root = readPageId(value, 0);
      return [key.toString('latin1'), root ? this.walk(root, 0) : elementsOf(value.subarray(BUCKET_HEADER_BYTES))];
    });
    return new Map(entries);
  }

  private *walk(id: number, depth: number): Generator<LeafElement> {
    const page = this.node(id);
    const kind = page.readUInt16LE(8);
    if (kind === PAGE_KINDS.leaf) return yield* elementsOf(page);
    if (kind !== PAGE_KINDS.branch || depth > MAX_DEPTH) throw damaged(`its page ${id} is no part of a tree.`);
    for (const child of childrenOf(page)) yield* this.walk(child, depth + 1);
  }

  private node(id: number): Buffer {
    const first = this.file.read(id * this.pageSize, this.pageSize);
    const pages = first.length > PAGE_HEADER_BYTES && readPageId(first, 0) === id ? 1 + first.readUInt32LE(12) : 0;
    const bytes = pages * this.pageSize;
    if (pages === 0 || bytes > MAX_NODE_BYTES || (this.pagesLeft -= pages) < 0)
      throw damaged(`its page ${id} is no part of a tree.`);
    return pages === 1 ? first : this.file.read(id * this.pageSize, bytes);
  }
}
