import { expect, it } from 'vitest';
import type { RevisionPart } from '../../../clients/etcd/change-watch.js';
import { SegmentBuffer } from './segment-buffer.js';

const MIB = 2 ** 20;
const partOf = (isLast: boolean) =>
  ({ revision: 2, isLast, changes: [{ isDelete: false, record: Buffer.alloc(3 * MIB), lease: '7' }] }) as RevisionPart;
const timeOf = () => ({ time: 1, uncertaintyMs: 0 });

it("counts a revision against the hub's memory before its last part has come, and gives all of it back", async () => {
  const held = { total: 254 * MIB };
  const [stored, dropped] = [0, 1].map(() => new SegmentBuffer(1, held, async () => 30)) as [
    SegmentBuffer,
    SegmentBuffer,
  ];
  dropped.add(partOf(false), timeOf);
  expect(dropped.isOverdrawn).toBe(false);
  dropped.add(partOf(false), timeOf);
  expect(dropped.isOverdrawn).toBe(true);
  dropped.discard();

  for (const isLast of [false, true]) stored.add(partOf(isLast), timeOf);
  const closed = await stored.close('w', { index: 0, hash: '', revision: 1 });
  closed.release();
  expect([closed.segment.header.leases, held.total]).toEqual([{ 7: 30 }, 254 * MIB]);
});
