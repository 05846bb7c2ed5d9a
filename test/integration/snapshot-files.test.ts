import { createReadStream } from 'node:fs';
import { cp, mkdir, readFile, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, inject, it } from 'vitest';
import { unpack } from '../../src/clients/snapshots/packing.js';
import { SnapshotVerifier } from '../../src/clients/snapshots/snapshot-verifier.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { run } from '../sandbox/run.js';
import { fill, sha256 } from '../support/backups.js';
import { newestEtcd } from '../support/kubernetes.js';
import { unique } from '../support/test-hub.js';
import { zipOf } from '../support/zip.js';

const folder = join(inject('scratchFolder'), unique('files'));
const at = (name: string) => join(folder, name);
const tar = (name: string, ...words: string[]) => run('tar', ['-c', '-f', name, ...words], { cwd: folder });
let etcd: LocalEtcd;
let snapshot: Buffer;

async function read(name: string, takesUnhashed = false) {
  const verifier = new SnapshotVerifier(takesUnhashed);
  const bytes = await buffer(verifier.through(unpack(createReadStream(at(name)))));
  return { sha256: sha256(bytes), bytes, revision: verifier.revisions?.revision };
}

beforeAll(async () => {
  etcd = await startLocalEtcd({ build: newestEtcd, size: 1 });
  await mkdir(at('backup'), { recursive: true });
  await fill(etcd, 30, 20_000);
  await etcd.etcdctl(['snapshot', 'save', at('backup/snapshot')]);
  await writeFile(at('backup/cluster.rkestate'), '{}');
  snapshot = await readFile(at('backup/snapshot'));
  await cp(join(etcd.members[0]!.dataDir, 'member/snap'), at('member/snap'), { recursive: true });
  await writeFile(at('k3s.zip'), zipOf({ 'on-demand-node-1': snapshot }));
  await writeFile(
    at('rke.zip'),
    zipOf({ state: Buffer.from('{}'), 'backup/snapshot': snapshot, notes: Buffer.alloc(9000) }),
  );
  await writeFile(at('druid.zlib'), deflateSync(snapshot));
  await Promise.all([tar('plain.tar', 'backup'), tar('packed.tgz', '-z', 'backup'), tar('member.tgz', '-z', 'member')]);
});
afterAll(() => etcd.stop());

it.for(['k3s.zip', 'rke.zip', 'druid.zlib', 'plain.tar', 'packed.tgz'])('finds the snapshot in %s', async (name) => {
  expect(await read(name)).toMatchObject({ sha256: sha256(snapshot), revision: 31 });
});

it.for(['k3s.zip', 'druid.zlib', 'plain.tar', 'packed.tgz', 'member/snap/db'])(
  'refuses %s if it is cut short',
  async (name) => {
    await cp(at(name), at('cut'));
    await truncate(at('cut'), 64 * 4096);
    await expect(read('cut', true)).rejects.toMatchObject({ reason: 'Damaged' });
  },
);

it('refuses a zip archive whose snapshot has a flipped byte', async () => {
  const flipped = Buffer.from(snapshot);
  flipped[100_000]! ^= 1;
  await writeFile(at('flipped.zip'), zipOf({ flipped }));
  await expect(read('flipped.zip', true)).rejects.toMatchObject({ reason: 'Damaged' });
});

it('reads a zip archive however it is cut into chunks, and checks its own checksum', async () => {
  const database = snapshot.subarray(0, -32);
  const zip = zipOf({ empty: Buffer.alloc(0), small: Buffer.from('abc'), database });
  const through = (...chunks: Buffer[]) => buffer(new SnapshotVerifier(true).through(unpack(Readable.from(chunks))));
  const end = zip.lastIndexOf('PK\x07\x08');
  for (const cut of [300, end - 1, end, end + 1, end + 17])
    expect(sha256(await through(zip.subarray(0, cut), zip.subarray(cut)))).toBe(sha256(snapshot));
  zip[end + 4]! ^= 1;
  await expect(through(zip)).rejects.toThrow('"database" does not match its checksum');
});

it('gives the snapshot or a refusal for an archive with any bytes changed in its headers', async () => {
  const archives = await Promise.all(['rke.zip', 'plain.tar'].map((name) => readFile(at(name))));
  const edits = fc.array(fc.tuple(fc.integer({ min: -250, max: 520 }), fc.constantFrom(0, 1, 8, 0x37, 0x80, 0xff)), {
    minLength: 1,
    maxLength: 12,
  });
  const property = fc.asyncProperty(fc.constantFrom(0, 0, 1), edits, async (which, changes) => {
    const bytes = Buffer.from(archives[which]!);
    for (const [offset, byte] of changes)
      bytes[(offset < 0 ? bytes.length : 0) + (which ? offset : Math.trunc(offset / 4))] = byte;
    await writeFile(at('edited'), bytes);
    expect([sha256(snapshot), 'Damaged', 'Unsuitable']).toContain(
      await read('edited').then(
        (found) => found.sha256,
        ({ reason }) => reason,
      ),
    );
  });
  await fc.assert(property, { seed: 20, numRuns: 100 });
});

it('names the entries of an archive with no database, or with two', async () => {
  await Promise.all([tar('none.tar', 'backup/cluster.rkestate'), tar('two.tar', 'backup', 'member')]);
  await expect(read('none.tar')).rejects.toThrow('It has: "backup/cluster.rkestate"');
  await expect(read('two.tar', true)).rejects.toThrow('two databases, "backup/snapshot" and "member/snap/db"');
});

it.for(['member/snap/db', 'member.tgz'])(
  'takes %s only when it is told to, and gives it a hash that etcd accepts',
  async (name) => {
    await expect(read(name)).rejects.toMatchObject({
      reason: 'NoHash',
      message: expect.stringContaining('--skip-hash-check'),
    });
    const { bytes, revision } = await read(name, true);
    await writeFile(at('hashed'), bytes);
    const [member] = etcd.members;
    await member!.stop();
    await member!.restore(at('hashed'));
    await member!.start();
    const { header, count } = JSON.parse(await etcd.etcdctl(['get', '--prefix', 'key/', '--keys-only', '-w', 'json']));
    expect([revision, header.revision, count]).toEqual([31, 31, 30]);
  },
);
