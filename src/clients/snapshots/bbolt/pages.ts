import { damaged } from '../damage.js';

// bbolt's file format, version 2, as a little-endian machine writes it.
export const BBOLT_MAGIC = 0xed0cdaed;
export const PAGE_HEADER_BYTES = 16;
export const ELEMENT_BYTES = 16;
/** A bucket's value: its root page and its sequence. With no root page, the bucket's only leaf follows inline. */
export const BUCKET_HEADER_BYTES = 16;
export const PAGE_KINDS = { branch: 1, leaf: 2, meta: 4, freelist: 16 };
/** Where the fields of a meta page are. */
export const META = {
  magic: 16,
  version: 20,
  pageSize: 24,
  root: 32,
  freelist: 48,
  pages: 56,
  transaction: 64,
  sum: 72,
};
export const META_BYTES = 80;

export interface LeafElement {
  key: Buffer;
  value: Buffer;
  isBucket?: boolean;
}

export function readPageId(bytes: Buffer, offset: number): number {
  return Number(bytes.readBigUInt64LE(offset));
}

export function elementOffsets(page: Buffer): number[] {
  return Array.from({ length: page.readUInt16LE(10) }, (_, index) => PAGE_HEADER_BYTES + index * ELEMENT_BYTES);
}

export function elementsOf(leaf: Buffer): LeafElement[] {
  let bytesLeft = leaf.length;
  return elementOffsets(leaf).map((offset) => {
    const keyStart = offset + leaf.readUInt32LE(offset + 4);
    const valueStart = keyStart + leaf.readUInt32LE(offset + 8);
    const valueEnd = valueStart + leaf.readUInt32LE(offset + 12);
    // Elements that overlap would make a small file into any amount of data.
    if ((bytesLeft -= valueEnd - keyStart) < 0) throw damaged('one of its pages lists more than it holds.');
    const isBucket = leaf.readUInt32LE(offset) === 1;
    return { key: leaf.subarray(keyStart, valueStart), value: leaf.subarray(valueStart, valueEnd), isBucket };
  });
}

export function childrenOf(branch: Buffer): number[] {
  return elementOffsets(branch).map((offset) => readPageId(branch, offset + 8));
}
