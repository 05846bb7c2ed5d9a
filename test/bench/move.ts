// A three-member cluster goes to and fro between two real Kubernetes clusters. Usage: npm run bench:move -- [rounds] [MiB]
import { randomBytes } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import type { ClusterEvent } from '../../src/api/cluster-status.js';
import { connectTo, SteadyClient } from '../support/steady-client.js';
import { startRig } from './rig.js';

const [rounds = 3, mebibytes = 0] = process.argv.slice(2).map(Number);
const PACE = { everyMs: 10, deadlineMs: 250 };

const { version, etcdhub, read, declare, stop } = await startRig({ clusters: ['east', 'west'] });

/** The second promotion splits the voters evenly, and the next removal ends that. */
function evenSplitMs(events: ClusterEvent[]): number {
  const [promoted, removed] = ['MemberPromoted', 'MemberRemoved'].map(
    (reason) => events.filter((event) => event.reason === reason)[1],
  );
  return Date.parse(removed!.time) - Date.parse(promoted!.time);
}

try {
  const ways = await declare('db', { context: 'east' });
  const filler = connectTo((await ways())[0]!);
  for (let filled = 0; filled < mebibytes; filled += 1)
    await filler.put(`filler/${filled}`).value(randomBytes(1 << 20));
  filler.close();
  console.log(
    `etcd ${version} with ${mebibytes} MiB; a write every ${PACE.everyMs} ms, which fails over after ${PACE.deadlineMs} ms`,
  );

  for (const [index, mode] of ['Live', 'Snapshot'].flatMap((one) => Array<string>(rounds).fill(one)).entries()) {
    const client = new SteadyClient(await ways(), PACE, `move-${index}/`);
    const [startedAt, context] = [Date.now(), index % 2 === 0 ? 'west' : 'east'];
    const moving = etcdhub(['move', 'db', '--to-context', context, '--mode', mode, '-o', 'json']);
    while (!(await Promise.race([moving, pause(200)]))) client.ways = await ways();
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    await pause(2000);
    const { lost, unwatched } = await client.stop();
    const events: ClusterEvent[] = (await read('db/events?limit=1000&order=newest')).items;
    const ofThisMove = events.filter(({ time }) => Date.parse(time) >= startedAt).reverse();
    const figure =
      mode === 'Live'
        ? `even split ${evenSplitMs(ofThisMove)} ms`
        : `writes stopped ${JSON.parse(await moving).writesStoppedMs} ms`;
    const writes = `${client.acknowledged.size} writes, ${lost.length} lost, ${unwatched.length} unwatched`;
    console.log(
      `${mode} to ${context}: ${seconds} s, ${figure}, longest gap ${Math.round(client.longestGapMs)} ms; ${writes}`,
    );
    if (mode === 'Snapshot') await etcdhub(['release', 'db', '--yes']);
  }
} finally {
  await stop();
}
