import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { quantileOf } from './histograms.js';
import { familyIn, gaugeIn, readMetricsBody, unzipped } from './metrics.js';

const TEXT = ['size 1', '# HELP size_max The size, at most', 'size_max 2', 'wait{to="a"} 3', 'wait{to="é"} 4'].join(
  '\n',
);

it('finds a family at the start, in the middle and at the end, and not by a part of its name', () => {
  const metrics = Buffer.from(TEXT);
  expect(['size', 'size_max', 'max', 'wait'].map((name) => gaugeIn(metrics, name))).toEqual([
    1,
    2,
    undefined,
    undefined,
  ]);
  expect(familyIn(metrics, 'wait{').trim()).toBe('wait{to="a"} 3\nwait{to="é"} 4');
});

it.each([0, 1, 10_000])('unzips %i copies of a text if the header says so', async (copies) => {
  const text = TEXT.repeat(copies);
  const read = (body: Buffer, headers = {}) => readMetricsBody(Readable.from([body]), 200, headers);
  expect((await read(gzipSync(text), { 'content-encoding': 'gzip' })).toString()).toBe(text);
  expect((await read(gzipSync(text))).equals(gzipSync(text))).toBe(true);
});

it('refuses a body of more than 8 MiB', async () => {
  await expect(readMetricsBody(Readable.from([Buffer.alloc(9 * 2 ** 20)]), 200, {})).rejects.toThrow('than 8 MiB');
});

it("unzips a body of several parts, whose trailer gives only the last one's size", () => {
  const text = TEXT.repeat(1000);
  expect(unzipped(Buffer.concat([gzipSync(text), gzipSync('end')])).toString()).toBe(`${text}end`);
});

it('refuses a body that unzips to more than 8 MiB, or is cut short', () => {
  expect(() => unzipped(gzipSync(Buffer.alloc(9 * 2 ** 20)))).toThrow(RangeError);
  expect(() => unzipped(gzipSync(TEXT).subarray(0, -10))).toThrow('unexpected end');
});

it('reads a bounded part of a family, and no figure that Postgres could not store', () => {
  expect(familyIn(Buffer.from('a_total 1\n'.repeat(500_000)), 'a_total').length).toBeLessThanOrEqual(128 * 1024);
  expect(gaugeIn(Buffer.from('a_bytes 1e300\n'), 'a_bytes')).toBeUndefined();
  expect(quantileOf(0.99, { bounds: [1e300, Infinity], counts: [1, 1] })).toBeUndefined();
});
