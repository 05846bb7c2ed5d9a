import { generateIdentity } from 'age-encryption';
import fc from 'fast-check';
import { createHash, randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { pack, unpack, type Packing } from './packing.js';
import { SnapshotVerifier } from './snapshot-verifier.js';

const body = Buffer.concat([Buffer.alloc(512), randomBytes(160 * 1024)]);
const snapshot = Buffer.concat([body, createHash('sha256').update(body).digest()]);
const key = await generateIdentity();

async function* inChunks(bytes: Buffer, sizes = [32 * 1024]): AsyncGenerator<Buffer> {
  for (let offset = 0, turn = 0; offset < bytes.length; turn += 1)
    yield bytes.subarray(offset, (offset += sizes[turn % sizes.length]!));
}

const read = (object: AsyncIterable<Buffer>, withKey?: string) =>
  buffer(new SnapshotVerifier().through(unpack(object, withKey)));

it('passes a sound snapshot on unchanged, however it is cut into chunks', async () => {
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 500, max: 70_000 })), {
    maxLength: 6,
  });
  const property = fc.asyncProperty(sizes, async (some) => {
    const inspection = new SnapshotVerifier();
    expect((await buffer(inspection.through(inChunks(snapshot, [...some, 4099])))).equals(snapshot)).toBe(true);
    expect(inspection.sha256).toBe(createHash('sha256').update(snapshot).digest('hex'));
  });
  await fc.assert(property, { seed: 4, numRuns: 40 });
});

it.each([
  ['cut at 90%', snapshot.subarray(0, Math.floor(snapshot.length * 0.9))],
  ['without its trailer', body],
  ['cut at a page, plus 32 bytes', snapshot.subarray(0, 8192 + 32)],
  ['that is empty', Buffer.alloc(0)],
  ['that is only the hash of nothing', createHash('sha256').digest()],
])('refuses a snapshot %s', async (_name, bytes) => {
  await expect(read(inChunks(bytes))).rejects.toMatchObject({ reason: 'Damaged' });
});

describe.each<Packing>([{}, { compression: 'gzip' }, { key }, { compression: 'gzip', key }])(
  'packing %#',
  (packing) => {
    const packed = () => buffer(pack(inChunks(snapshot), packing));

    it('is undone', async () => {
      expect((await read(inChunks(await packed(), [1, 5, 9000]), packing.key)).equals(snapshot)).toBe(true);
    });

    it('lets neither a flipped byte nor a lost end through', async () => {
      const flipped = await packed();
      flipped[100_000]! ^= 1;
      for (const object of [flipped, (await packed()).subarray(0, -20)])
        await expect(read(inChunks(object), packing.key)).rejects.toMatchObject({ reason: 'Damaged' });
    });

    it("does not blame the object for its store's failure", async () => {
      async function* failing() {
        yield (await packed()).subarray(0, 100_000);
        throw new Error('the store went away');
      }
      await expect(read(failing(), packing.key)).rejects.toThrow(/^the store went away$/);
    });
  },
);

it('compresses to plain gzip', async () => {
  expect(gunzipSync(await buffer(pack(inChunks(snapshot), { compression: 'gzip' }))).equals(snapshot)).toBe(true);
});

it('does not quote a malformed identity', async () => {
  await expect(buffer(pack(inChunks(snapshot), { key: `${key}X` }))).rejects.toThrow(
    /^The encryption key starts like an age identity/,
  );
});
