import {
  BBOLT_MAGIC,
  BUCKET_HEADER_BYTES,
  childrenOf,
  ELEMENT_BYTES,
  elementsOf,
  META,
  META_BYTES,
  PAGE_HEADER_BYTES,
  PAGE_KINDS,
  readPageId,
} from './bbolt/pages.js';

/** The revisions in a snapshot. etcd sends none with it, so they are read from the database itself. */
export interface SnapshotRevisions {
  /** The revision that a member reports when it starts on the snapshot. */
  revision: number;
  /** The revision of the last change that has not been compacted away. etcdutl bumps from this revision. */
  lastChange: number;
}

/** A page of the tree that lists the buckets. */
interface Directory {
  children?: number[];
  keysRoot?: number;
  /** Set if the bucket of keys is small enough to be stored inline in the directory. */
  lastChange?: number;
  compacted?: number;
}

/** A range of the file that may run on into later pages. */
interface PendingRange {
  start: number;
  bytes: Buffer;
  use(bytes: Buffer): void;
}

/** etcd's keys are revisions of 17 bytes, or 18 for a deletion. Every bucket's name is shorter. */
const REVISION_BYTES = 17;
const MAX_PAGES = 2 ** 25;
const MAX_DIRECTORY_PAGES = 4;
const MAX_DIRECTORY_CHILDREN = 32;
const MAX_DEPTH = 32;

function readRevision(bytes: Buffer): number {
  return bytes.length < 8 ? 0 : Number(bytes.readBigUInt64BE(0));
}

function readDirectory(leaf: Buffer): Directory {
  const directory: Directory = {};
  for (const { key, value } of elementsOf(leaf)) {
    const name = key.toString('latin1');
    if (name !== 'key' && name !== 'meta') continue;
    const root = readPageId(value, 0);
    const inline = root === 0 ? elementsOf(value.subarray(BUCKET_HEADER_BYTES)) : [];
    if (name === 'meta') {
      const marks = inline.filter((one) => /^(scheduled|finished)CompactRev$/.test(one.key.toString('latin1')));
      directory.compacted = Math.max(0, ...marks.map((mark) => readRevision(mark.value)));
    } else if (root === 0) directory.lastChange = readRevision(inline.at(-1)?.key ?? Buffer.alloc(0));
    else directory.keysRoot = root;
  }
  return directory;
}

/**
 * Finds a snapshot's revision while it streams past, in eight bytes of memory for each page. Pages come in no useful
 * order, and freed pages look like live ones. So the finder notes where each page leads, and follows the right edge of
 * the live tree at the end.
 */
export class RevisionFinder {
  private pageSize = 0;
  private rootPage = 0;
  private transaction = -1;
  private nextPage = 0;
  private unread: Buffer = Buffer.alloc(0);
  private readable = true;
  private bigEndian = false;
  /** By page: a leaf's last revision, or the negative of a branch's last child. */
  private lastEntries = new Float64Array();
  private readonly directories = new Map<number, Directory>();
  private pendingRanges: PendingRange[] = [];

  add(chunk: Buffer): void {
    if (!this.readable) return;
    let bytes = this.unread.length > 0 ? Buffer.concat([this.unread, chunk]) : chunk;
    if (this.pageSize === 0 && bytes.length >= META_BYTES) this.readMeta(bytes);
    for (; this.pageSize > 0 && bytes.length >= this.pageSize; bytes = bytes.subarray(this.pageSize))
      this.addPage(bytes.subarray(0, this.pageSize), this.nextPage++);
    this.unread = bytes;
  }

  /** The revisions in a file from a big-endian machine, such as s390x, cannot be read, so its header must do. */
  get isDatabase(): boolean {
    return this.bigEndian || this.result() !== undefined;
  }

  /** Whether every page that the database uses has been added. */
  get isWhole(): boolean {
    return this.nextPage >= this.lastEntries.length;
  }

  /** Returns `undefined` for a file that is not in this format. */
  result(): SnapshotRevisions | undefined {
    const root = this.directories.get(this.rootPage);
    const leaves = root?.children?.map((page) => this.directories.get(page)) ?? [root];
    const { keysRoot, lastChange: inline, compacted = 0 } = Object.assign({}, ...leaves) as Directory;
    const lastChange = keysRoot ? this.lastRevisionBelow(keysRoot) : inline;
    return lastChange === undefined ? undefined : { revision: Math.max(1, lastChange, compacted), lastChange };
  }

  private readMeta(bytes: Buffer): void {
    const [pageSize, pages] = [bytes.readUInt32LE(META.pageSize), readPageId(bytes, META.pages)];
    this.readable =
      bytes.readUInt32LE(META.magic) === BBOLT_MAGIC && pageSize >= 512 && pageSize <= 65_536 && pages <= MAX_PAGES;
    this.bigEndian = bytes.readUInt32BE(META.magic) === BBOLT_MAGIC;
    if (!this.readable) return;
    this.transaction = readPageId(bytes, META.transaction);
    this.pageSize = pageSize;
    this.rootPage = readPageId(bytes, META.root);
    this.lastEntries = new Float64Array(pages);
  }

  private addPage(page: Buffer, id: number): void {
    // A member writes its two meta pages in turn. In a streamed snapshot the first is the later one.
    if (
      id === 1 &&
      page.readUInt32LE(META.magic) === BBOLT_MAGIC &&
      page.readUInt32LE(META.pageSize) === this.pageSize &&
      readPageId(page, META.transaction) > this.transaction
    )
      this.readMeta(page);
    const count = page.readUInt16LE(10);
    const last = PAGE_HEADER_BYTES + (count - 1) * ELEMENT_BYTES;
    // A page that continues a large value has no header.
    if (count > 0 && last + ELEMENT_BYTES <= page.length && readPageId(page, 0) === id) {
      if (page.readUInt16LE(8) === PAGE_KINDS.branch) this.addBranch(page, id, last);
      if (page.readUInt16LE(8) === PAGE_KINDS.leaf) this.addLeaf(page, id, last);
    }
    if (this.pendingRanges.length > 0)
      this.pendingRanges = this.pendingRanges.filter((range) => !this.fill(range, page, id));
  }

  private addBranch(page: Buffer, id: number, last: number): void {
    this.lastEntries[id] = -readPageId(page, last + 8);
    if (page.readUInt32LE(last + 4) < REVISION_BYTES && page.readUInt16LE(10) <= MAX_DIRECTORY_CHILDREN)
      this.directories.set(id, { children: childrenOf(page) });
  }

  private addLeaf(page: Buffer, id: number, last: number): void {
    const start = id * this.pageSize;
    const pages = 1 + page.readUInt32LE(12);
    const keyOffset = last + page.readUInt32LE(last + 4);
    const holdsBuckets = page.readUInt32LE(last) === 1;
    if (holdsBuckets && pages <= MAX_DIRECTORY_PAGES) {
      this.requestRange(start, pages * this.pageSize, (leaf) => this.directories.set(id, readDirectory(leaf)));
    } else if (keyOffset < pages * this.pageSize) {
      this.requestRange(start + keyOffset, 8, (key) => (this.lastEntries[id] = readRevision(key)));
    }
  }

  private requestRange(start: number, length: number, use: PendingRange['use']): void {
    this.pendingRanges.push({ start, bytes: Buffer.allocUnsafe(length), use });
  }

  /** True once the range is whole. */
  private fill(range: PendingRange, page: Buffer, id: number): boolean {
    const offset = range.start - id * this.pageSize;
    if (offset >= page.length) return false;
    page.copy(range.bytes, Math.max(0, -offset), Math.max(0, offset));
    if (offset + range.bytes.length > page.length) return false;
    try {
      range.use(range.bytes);
    } catch {
      // The tail of a freed page has been used again. No live page leads to it.
    }
    return true;
  }

  private lastRevisionBelow(root: number): number | undefined {
    let entry = -root;
    for (let depth = 0; entry < 0 && depth < MAX_DEPTH; depth += 1) entry = this.lastEntries[-entry] ?? 0;
    return entry > 0 && Number.isSafeInteger(entry) ? entry : undefined;
  }
}
