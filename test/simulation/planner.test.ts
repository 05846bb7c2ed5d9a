import assert from 'node:assert';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { quorumOf } from '../../src/clients/etcd/quorum.js';
import { minorOf } from '../../src/api/etcd-releases.js';
import { compareVersions } from '../../src/api/version.js';
import { GRACE_TICKS, SimulatedHub } from './hub.js';
import { samePod } from './sight.js';
import { BAD_FLAG, type Machine } from './world.js';

const HISTORIES = Number(process.env.PLANNER_HISTORIES ?? 10_000);
const SEED = Number(process.env.PLANNER_SEED ?? 20_261_225);
const VERSIONS = ['3.5.21', '3.5.33', '3.5.37', '3.6.5', '3.6.18', '3.7.5'];
const PASSES_TO_CONVERGE = 1500;

function pick<T>(choices: T[], n: number): T {
  return choices[n % choices.length]!;
}

function strike(hub: SimulatedHub, n: number, harm: (machine: Machine) => void, lasting = false): void {
  const { world } = hub;
  const machine = pick(world.members, n);
  const sound = world.voters.filter((voter) => voter !== machine && world.isSound(voter));
  // Losing a majority for good is for RecoverQuorum, and not for the planner.
  if (lasting && sound.length < quorumOf(world.voters.length)) return;
  harm(machine);
  machine.struckAt = world.time;
}

const EVENTS = {
  resize: (hub, n) => (hub.spec = { ...hub.spec, size: pick([1, 2, 3, 3, 4, 5, 5, 7], n) }),
  setFlags: (hub, n) => (hub.spec = { ...hub.spec, args: [pick(['--a', '--b', BAD_FLAG], n)] }),
  setVersion(hub, n) {
    const version = pick(VERSIONS, n);
    if (compareVersions(version, hub.upgradePath.settledVersion) >= 0) hub.spec = { ...hub.spec, version };
  },
  revertVersion: (hub) => (hub.spec = { ...hub.spec, version: hub.upgradePath.settledVersion }),
  replace: (hub, n) => hub.retire(pick(hub.peers, n), { removeFirst: n % 3 === 0, keepVolume: false }),
  cancel: (hub) => hub.cancelOperation(),
  evict: (hub, n) => strike(hub, n, (machine) => hub.world.deletePod(machine)),
  freeze: (hub, n) => strike(hub, n, (machine) => (machine.outage ??= 'brief')),
  thaw(hub) {
    for (const machine of hub.world.machines.values()) if (machine.outage === 'brief') machine.outage = undefined;
  },
  loseNode: (hub, n) => strike(hub, n, (machine) => (machine.outage = 'lasting'), true),
  deleteClaim: (hub, n) => strike(hub, n, (machine) => machine.claim === 'data' && (machine.claim = 'deleting'), true),
  wipeVolume: (hub, n) => strike(hub, n, (machine) => (machine.claim &&= 'empty'), true),
  removeByHand: (hub, n) => hub.world.hasQuorum && strike(hub, n, (machine) => (machine.member = undefined), true),
  deleteStatefulSet: (hub, n) =>
    strike(hub, n, (machine) => Object.assign(machine, { template: undefined }).pod && hub.world.deletePod(machine)),
  hubAway(hub) {
    for (let ticks = 0; ticks <= GRACE_TICKS; ticks += 1) hub.tick();
  },
} satisfies Record<string, (hub: SimulatedHub, n: number) => unknown>;

/** One number, read digit by digit: how old the glimpse is, how many ticks follow, and whether the step is lost. */
const pass = fc.nat(5 * 3 * 8 - 1);
const event = fc.record({
  kind: fc.constantFrom(...(Object.keys(EVENTS) as (keyof typeof EVENTS)[])),
  n: fc.nat(167),
  passes: fc.array(pass, { maxLength: 12 }),
});
const history = fc.record({
  size: fc.constantFrom(3, 1, 2, 3, 5),
  version: fc.constantFrom(...VERSIONS.slice(0, -1)),
  events: fc.array(event, { minLength: 1, maxLength: 12, size: 'max' }),
});

async function describe(hub: SimulatedHub): Promise<string> {
  const brief = (key: string, value: any) =>
    key === 'spec' ? `${value.size} ${value.version} ${value.args ?? ''}` : value;
  const members = hub.world.members.map((machine) => ({
    ...machine,
    peer: hub.peers.find(({ name }) => name === machine.name)?.state,
  }));
  return [await hub.pass(), hub.upgradePath, ...members].map((part) => JSON.stringify(part, brief)).join('\n');
}

function canRecover({ world }: SimulatedHub): boolean {
  return world.voters.filter((voter) => world.isSound(voter)).length >= quorumOf(world.voters.length);
}

/** Runs with no new fault. False if faults that the hub could not yet see have left a majority without data. */
async function converge(hub: SimulatedHub): Promise<boolean> {
  const { world } = hub;
  for (let passes = 0; passes < PASSES_TO_CONVERGE; passes += 1) {
    const step = await hub.pass();
    if (step.action === 'Finish' && !step.requeue) return true;
    // Twice the hub hands over to a person, who does as its message says: a dead first member, and a late revert.
    if (step.action === 'Requeue' && step.requeue.reason === 'RolloutHalted')
      hub.retire(
        hub.peers.find(({ name }) => step.requeue.message.startsWith(`${name} `))!,
        { removeFirst: true, keepVolume: true },
      );
    if (minorOf(hub.spec.version) < world.storageMinor || hub.upgradePath.way === 'Closed')
      hub.spec = {
        ...hub.spec,
        version: VERSIONS.findLast(
          (one) => minorOf(one) === Math.max(world.storageMinor, minorOf(hub.upgradePath.settledVersion)),
        ),
      };
    if (step.action === 'Requeue' && world.storageMinor && !canRecover(hub)) return false;
    hub.tick();
  }
  return assert.fail(`does not converge: ${await describe(hub)}`);
}

it(`loses neither quorum nor data in ${HISTORIES} histories, and converges once the faults stop`, async () => {
  const taken = new Set<string>();
  let converged = 0;
  const property = fc.asyncProperty(history, async ({ size, version, events }) => {
    const hub = new SimulatedHub({ provider: 'native', deletionPolicy: 'Delete', paused: false, size, version });
    const { world } = hub;
    assert(await converge(hub));
    for (let ticks = 0; ticks < 4; ticks += 1) hub.tick();
    for (const { kind, n, passes } of events) {
      EVENTS[kind](hub, n);
      for (const code of passes) {
        await hub.pass({ age: code % 5, lost: code >= 5 * 3 * 7 });
        for (let ticks = Math.floor(code / 5) % 3; ticks > 0; ticks -= 1) hub.tick();
      }
    }
    EVENTS.thaw(hub);
    if (hub.spec.args?.[0] === BAD_FLAG) hub.spec = { ...hub.spec, args: [] };
    if (!(await converge(hub))) return;
    converged += 1;
    assert.equal(world.members.length, hub.spec.size);
    for (const machine of world.members)
      assert(
        world.runs(machine) &&
          world.isSound(machine) &&
          !machine.member!.learner &&
          samePod(machine.pod!.spec, hub.spec),
      );
    for (const action of hub.taken) taken.add(action);
  });
  await fc.assert(property, { numRuns: HISTORIES, seed: SEED });

  expect(converged / HISTORIES).toBeGreaterThan(0.99);
  expect([...taken]).toEqual(
    expect.arrayContaining(['AddMember', 'Advance', 'MarkStaying', 'RemoveMember', 'ReplaceMember', 'Restart']),
  );
}, 300_000);
