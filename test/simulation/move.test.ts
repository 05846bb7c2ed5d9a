import assert from 'node:assert';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MoveWorld } from './move-world.js';

const HISTORIES = Number(process.env.PLANNER_HISTORIES ?? 10_000) / 10;
const SEED = Number(process.env.PLANNER_SEED ?? 20_261_225);
const SIZES = [1, 2, 3, 4, 5, 6, 7];

function splitOf({ voters }: MoveWorld): string {
  return ['east', 'west'].map((side) => voters.filter(({ peer }) => peer.context === side).length).join('/');
}

/** Runs passes until the move has ended, or pauses. */
async function run(world: MoveWorld, afterPass: () => void = () => undefined): Promise<void> {
  for (let passes = 0; passes < 1000; passes += 1) {
    const step = await world.pass();
    afterPass();
    if (step.action === 'Finish' || (step.action === 'Requeue' && step.requeue.reason === 'AwaitingResume')) return;
    world.tick();
  }
  assert.fail(`does not converge at ${splitOf(world)}: ${JSON.stringify(await world.pass())}`);
}

function expectSettledIn(world: MoveWorld, context: string): void {
  const members = world.members.map(({ peer, member, pod }) => [peer.context, peer.bridge, member, pod?.behindNat]);
  const settled = world.members.map(({ peer }) => [context, null, { url: peer.peerUrl, learner: false }, false]);
  assert.deepEqual([members, members.length, world.move], [settled, world.size, undefined]);
  assert.equal(world.machines.filter(({ peer }) => peer.state !== 'Gone').length, world.size);
}

describe('a live move', () => {
  it('replaces one member at a time', async () => {
    const world = new MoveWorld(3);
    const splits = new Set<string>();
    await run(world, () => splits.add(splitOf(world)));
    expect([...splits]).toEqual(['3/0', '3/1', '2/1', '2/2', '1/2', '1/3', '0/3']);
  });

  it.each(SIZES)('of %i members leaves an even split with the next change to etcd', async (size) => {
    const world = new MoveWorld(size);
    let longest: string[] = [];
    await run(world, () => (longest = world.evenFor.length > longest.length ? world.evenFor : longest));
    expect(longest).toEqual(['RecordJoined', 'MarkLeaving']);
    expectSettledIn(world, 'west');
  });

  it.each(SIZES.slice(1))('of %i members pauses with one old member, which does not lead', async (size) => {
    const world = new MoveWorld(size);
    world.move!.keepLast = true;
    await run(world);
    expect([splitOf(world), world.hub.home]).toEqual([`1/${size}`, 'west']);
    expect(world.voters.find(({ peer }) => peer.name === world.leader)!.peer.context).toBe('west');
  });

  it('does not replace a member that it had given up, once that has stayed after all', async () => {
    const world = new MoveWorld(3);
    world.move!.returning = true;
    world.members[2]!.pod!.downFor = 1;
    expect(await world.pass()).toMatchObject({ action: 'MarkLeaving', retirement: { removeFirst: true } });
    world.move!.home = 'east';
    world.tick();
    await run(world);
    expect(world.members.map(({ peer }) => peer.name)).toEqual(['p0', 'p1', 'p2']);
  });

  const EVENTS = {
    cut: (world) => (world.isCut = true),
    mend: (world) => (world.isCut = false),
    evict: ({ members }, n) => {
      const machine = members[n % members.length]!;
      machine.pod &&= { behindNat: Boolean(machine.peer.bridge), downFor: 1 + (n % 5) };
    },
    turnBack: ({ move }) =>
      move && Object.assign(move, { home: move.home === 'west' ? 'east' : 'west', returning: true, keepLast: false }),
    pause: ({ move }) => move && (move.keepLast = !move.keepLast),
    nothing: () => undefined,
  } satisfies Record<string, (world: MoveWorld, n: number) => unknown>;

  it(`keeps quorum and every member's reach in ${HISTORIES} histories of cuts, evictions and turning back`, async () => {
    const event = fc.record({
      kind: fc.constantFrom(...(Object.keys(EVENTS) as (keyof typeof EVENTS)[])),
      n: fc.nat(104),
      passes: fc.array(fc.nat(23), { maxLength: 40, size: 'max' }),
    });
    const taken = new Set<string>();
    const property = fc.asyncProperty(
      fc.constantFrom(3, ...SIZES),
      fc.array(event, { maxLength: 10, size: 'max' }),
      async (size, events) => {
        const world = new MoveWorld(size);
        let home = 'west';
        for (const { kind, n, passes } of events) {
          EVENTS[kind](world, n);
          home = world.move?.home ?? home;
          for (const code of passes) {
            await world.pass(code >= 21);
            for (let ticks = code % 3; ticks > 0; ticks -= 1) world.tick();
          }
        }
        world.isCut = false;
        if (world.move) world.move.keepLast = false;
        await run(world);
        expectSettledIn(world, home);
        for (const action of world.taken) taken.add(action);
      },
    );
    await fc.assert(property, { numRuns: HISTORIES, seed: SEED });
    expect([...taken]).toEqual(
      expect.arrayContaining(['CloseBridge', 'HandOver', 'MarkStaying', 'Readdress', 'TurnPlacement']),
    );
  }, 300_000);
});
