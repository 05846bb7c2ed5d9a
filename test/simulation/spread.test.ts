import assert from 'node:assert';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { shareIn, type Share } from '../../src/api/spread.js';
import { quorumOf } from '../../src/clients/etcd/quorum.js';
import { GRACE_TICKS, SpreadHub } from './spread-hub.js';
import { CONTEXTS, type Machine } from './spread-world.js';

const HISTORIES = Number(process.env.SPREAD_HISTORIES ?? 1000);
const SEED = Number(process.env.PLANNER_SEED ?? 20_261_225);
const LAYOUTS = [[1, 1, 1], [1, 1, 1], [3], [2, 2, 1], [2, 1], [1], [1, 1], [3, 1, 1], [1, 1, 1, 1]];

function pick<T>(choices: T[], n: number): T {
  return choices[n % choices.length]!;
}

/** The number also turns the contexts round, and may prefer one for the leader. */
function layoutOf(n: number): Share[] {
  return pick(LAYOUTS, n).map((size, index) => ({
    context: pick(CONTEXTS, n + index),
    size,
    preferLeader: n % 5 === index,
  }));
}

function memberOf({ world }: SpreadHub, n: number): Machine {
  return pick(world.members, n);
}

function mend({ world, provider }: SpreadHub): void {
  for (const contexts of [world.cutOff, world.unpowered, provider.away]) contexts.clear();
}

const EVENTS = {
  respread: (hub, n) => hub.declare(layoutOf(n)),
  setFlag: ({ provider }, n) => (provider.spec = { ...provider.spec, args: [pick(['--a', '--b'], n)] }),
  partition: ({ world }, n) => (world.cutOff = new Set(CONTEXTS.filter((_, index) => (n >> index) % 2))),
  hide: ({ provider }, n) => provider.away.add(pick(CONTEXTS, n)),
  powerOff: ({ world, provider }, n) =>
    [world.unpowered, provider.away].map((contexts) => contexts.add(pick(CONTEXTS, n))),
  giveUp(hub) {
    const { spec, away } = hub.provider;
    const [kept, ...others] = spec.spread!.filter(
      ({ context }) => !away.has(context) && !hub.world.cutOff.has(context),
    );
    if (kept) hub.declare([{ ...kept, size: spec.size! - others.reduce((sum, { size }) => sum + size, 0) }, ...others]);
  },
  mend,
  crash: (hub, n) => hub.world.restart(memberOf(hub, n), 1 + (n % 5)),
  drain: (hub, n) => [n, n + 1].map((index) => (memberOf(hub, index).isDraining = true)),
  changeNodes: (hub, n) => (memberOf(hub, n).nodes += 1),
  loseNode(hub, n) {
    const [machine, { voters }] = [memberOf(hub, n), hub.world];
    // Losing a majority for good is for RecoverQuorum, and not for the planner.
    machine.isDead ||= voters.filter((one) => one !== machine && !one.isDead).length >= quorumOf(voters.length);
  },
  replace({ provider: { listed } }, n) {
    const peer = pick(listed, n);
    if (peer.state === 'Joined') peer.retirement ??= { removeFirst: false, keepVolume: false };
  },
  wait(hub) {
    for (let ticks = 0; ticks <= GRACE_TICKS; ticks += 1) hub.tick();
  },
} satisfies Record<string, (hub: SpreadHub, n: number) => unknown>;

async function converge(hub: SpreadHub): Promise<void> {
  for (let passes = 0; passes < 1500; passes += 1) {
    const step = await hub.pass();
    const isDraining = hub.provider.progress.spread?.mayEvictIn !== undefined;
    if (step?.action === 'Finish' && !isDraining) return;
    // A member that died on settings which no other runs is left to a person, who replaces it.
    if (step?.action === 'Requeue' && ['RolloutHalted', 'QuorumAtRisk'].includes(step.requeue.reason))
      for (const peer of hub.provider.listed.filter(({ name }) => hub.world.machines.get(name)?.isDead))
        if (peer.spec.args) peer.retirement ??= { removeFirst: true, keepVolume: true };
    hub.tick();
  }
  assert.fail(`does not converge: ${JSON.stringify([await hub.pass(), hub.world.members, hub.provider.spec.spread])}`);
}

function expectSettled({ world, provider: { spec, contexts, home, listed } }: SpreadHub): void {
  const [spread, { serving, leader }] = [spec.spread!, world];
  const wanted = spread.flatMap(({ context, size }) => Array<string>(size).fill(context)).sort();
  assert.deepEqual(serving.map(({ context }) => context).sort(), wanted);
  assert.deepEqual([world.members.length, listed.length], [wanted.length, wanted.length]);
  assert.deepEqual(contexts.toSorted(), [...new Set(wanted)]);
  assert(contexts.includes(home));
  const preferred = serving.find(({ context, isDraining }) => shareIn(spec, context)!.preferLeader && !isDraining);
  assert.equal(leader!.context, (preferred ?? leader!).context);
  for (const { name, member, pod, nodes } of serving) {
    const url = spread.length > 1 ? `outside ${name} ${nodes}` : name;
    assert.deepEqual(
      [member!.url, member!.learner, pod!.behindNat, pod!.flag],
      [url, false, spread.length > 1, spec.args?.[0]],
    );
  }
}

it('spreads three voters from one context without ever having fewer', async () => {
  const hub = new SpreadHub([{ context: 'east', size: 3 }]);
  hub.declare(['east', 'west', 'north'].map((context) => ({ context, size: 1 })));
  const splits = new Set<string>();
  for (; (await hub.pass())?.action !== 'Finish'; hub.tick())
    splits.add(
      ['east', 'west', 'north']
        .map((one) => hub.world.voters.filter(({ context }) => context === one).length)
        .join('/'),
    );
  expect([...splits]).toEqual(['3/0/0', '3/1/0', '2/1/0', '2/1/1', '1/1/1']);
});

it(
  `keeps quorum and every member's reach in ${HISTORIES} histories of partitions, lost contexts, drains and edits`,
  { timeout: 300_000 + 20 * HISTORIES },
  async () => {
    const event = fc.record({
      kind: fc.constantFrom(...(Object.keys(EVENTS) as (keyof typeof EVENTS)[])),
      n: fc.nat(179),
      passes: fc.array(fc.nat(23), { maxLength: 16, size: 'max' }),
    });
    const taken = new Set<string>();
    const property = fc.asyncProperty(
      fc.nat(179),
      fc.array(event, { minLength: 1, maxLength: 7, size: 'max' }),
      async (start, events) => {
        const hub = new SpreadHub(layoutOf(start));
        for (const { kind, n, passes } of events) {
          EVENTS[kind](hub, n);
          for (const code of passes) {
            await hub.pass(code >= 21);
            for (let ticks = code % 3; ticks > 0; ticks -= 1) hub.tick();
          }
        }
        mend(hub);
        hub.tick();
        await converge(hub);
        expectSettled(hub);
        for (const action of hub.taken) taken.add(action);
      },
    );
    await fc.assert(property, { numRuns: HISTORIES, seed: SEED });
    expect([...taken]).toEqual(
      expect.arrayContaining([
        'CloseBridge',
        'Evict',
        'HandOver',
        'Land',
        'MarkStaying',
        'ProveLinks',
        'Readdress',
        'ReplaceMember',
        'TurnPlacement',
      ]),
    );
  },
);
