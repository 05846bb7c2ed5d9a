// A stand-in for several contexts, the links between them and one etcd. It knows nothing of the planner.
import { quorumOf } from '../../src/clients/etcd/quorum.js';

export const CONTEXTS = ['east', 'west', 'north', 'south'];

export interface Machine {
  name: string;
  context: string;
  member?: { id: string; url: string; learner: boolean };
  /** `behindNat`: the pod accepts peers that come through NAT. It runs once `startsIn` is 0. */
  pod?: { behindNat: boolean; flag?: string; startsIn: number };
  /** What its StatefulSet would start. */
  template?: { behindNat: boolean; flag?: string };
  isDead?: boolean;
  isDraining?: boolean;
  /** Counts the changes of the nodes through which it is dialled. */
  nodes: number;
  downFor: number;
}

export class SpreadWorld {
  readonly machines = new Map<string, Machine>();
  /** The contexts on one side of a partition, and those that have no power. */
  cutOff = new Set<string>();
  readonly unpowered = new Set<string>();
  /** By context, the `minAvailable` of its budget as last written. */
  readonly budgets = new Map<string, number>();
  leader?: Machine;
  time = 0;

  get members(): Machine[] {
    return [...this.machines.values()].filter(({ member }) => member);
  }

  get voters(): Machine[] {
    return this.members.filter(({ member }) => !member!.learner);
  }

  runs({ pod, isDead, context }: Machine): boolean {
    return pod?.startsIn === 0 && !isDead && !this.unpowered.has(context);
  }

  /** The members that run, on the side of a quorum. */
  get serving(): Machine[] {
    const { members } = this;
    const needed = quorumOf(members.filter(({ member }) => !member!.learner).length);
    const sides = [true, false].map((isCut) =>
      members.filter((one) => this.runs(one) && this.cutOff.has(one.context) === isCut),
    );
    return sides.find((side) => side.filter(({ member }) => !member!.learner).length >= needed) ?? [];
  }

  restart(machine: Machine, startsIn = 2): void {
    machine.pod = machine.template && { ...machine.template, startsIn };
  }

  /** Whether the context's API server would let a drain take the pod. */
  mayEvict(machine: Machine, serving: Machine[]): boolean {
    const ready = serving.filter(({ context, member }) => context === machine.context && !member!.learner);
    return (
      !this.unpowered.has(machine.context) &&
      ready.includes(machine) &&
      ready.length > this.budgets.get(machine.context)!
    );
  }

  tick(): void {
    this.time += 1;
    for (const { pod } of this.machines.values()) if (pod?.startsIn) pod.startsIn -= 1;
    const { serving } = this;
    for (const machine of this.machines.values())
      machine.downFor = serving.length === 0 || !machine.member || serving.includes(machine) ? 0 : machine.downFor + 1;
    const able = serving.filter(({ member }) => !member!.learner);
    if (!able.includes(this.leader!)) this.leader = able[0];
  }
}
