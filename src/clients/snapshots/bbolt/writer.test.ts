// test/e2e/rebuild.test.ts has bbolt and etcd judge the writer. These reach the shapes of tree that it leaves to chance.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { elementsOf, META, type LeafElement } from './pages.js';
import { BboltReader } from './reader.js';
import { BboltWriter } from './writer.js';

const asHex = ({ key, value }: LeafElement) => `${key.toString('hex')} ${value.length} ${value.at(-1)}`;

it('writes buckets of any size so that they read back, in a file of the size that it announced', () => {
  const sizes = fc.array(fc.oneof(fc.nat(200), fc.integer({ min: 400, max: 9000 })), { maxLength: 600, size: 'max' });
  const property = fc.property(fc.array(sizes, { maxLength: 3 }), fc.constantFrom(512, 4096), (buckets, pageSize) => {
    const contents = buckets.map((bucket) =>
      bucket.map((size, index) => ({
        key: Buffer.from(String(index).padStart(9, '0')),
        value: Buffer.alloc(size, index),
      })),
    );
    const writer = new BboltWriter(new Map(contents.map((elements, name) => [`b${name}`, () => elements])), pageSize);
    const file = Buffer.concat([...writer.chunks()]);
    const read = new BboltReader({ size: file.length, read: (at, length) => file.subarray(at, at + length) }).buckets();
    expect([...read.values()].map((elements) => [...elements].map(asHex))).toEqual(
      contents.map((one) => one.map(asHex)),
    );
    expect(file.length).toBe(writer.sizeBytes);
  });
  fc.assert(property, { seed: 21, numRuns: 40 });
});

it('follows the later of the two meta pages, which a member writes in turn', () => {
  const file = Buffer.concat([...new BboltWriter(new Map([['key', () => []]]), 4096).chunks()]);
  const names = () => [
    ...new BboltReader({ size: file.length, read: (at, length) => file.subarray(at, at + length) }).buckets().keys(),
  ];
  file.writeUInt32LE(999, META.root);
  expect(names).toThrow(/snapshot/i);
  file.writeUInt32LE(file.readUInt32LE(META.transaction) + 1, 4096 + META.transaction);
  expect(names()).toEqual(['key']);
});

it('refuses a leaf whose elements share their bytes', () => {
  const leaf = Buffer.alloc(4096);
  leaf.writeUInt16LE(2, 10);
  for (const offset of [16, 32]) leaf.writeUInt32LE(3000, offset + 12);
  expect(() => elementsOf(leaf)).toThrow(/lists more than it holds/);
});
