// A stand-in for Kubernetes and etcd, for the planner's property test. It knows nothing of the planner.
import { quorumOf } from '../../src/clients/etcd/quorum.js';
import type { Peer } from '../../src/core/contract/peer.js';
import type { ClusterSpec } from '../../src/api/cluster.js';
import { minorOf } from '../../src/api/etcd-releases.js';

export const BAD_FLAG = '--no-such-flag';

/** The Kubernetes objects and the etcd member of one peer. */
export interface Machine {
  name: string;
  /** What the peer's StatefulSet would start, and whether that pod may start on an empty volume. */
  template?: Pick<Peer, 'spec' | 'state'>;
  claim?: 'empty' | 'data' | 'deleting';
  pod?: { spec: ClusterSpec; phase: 'starting' | 'running' | 'terminating'; age: number };
  member?: { id: string; learner: boolean };
  outage?: 'brief' | 'lasting';
  /** When a fault last hit the machine. */
  struckAt: number;
}

export class World {
  readonly machines = new Map<string, Machine>();
  time = 0;
  /** The minor version of etcd's storage. It rises once every member has a later one, and never falls. */
  storageMinor = 0;
  leader?: string;
  private nextId = 0;

  machine(name: string): Machine {
    const machine = this.machines.get(name) ?? { name, struckAt: -1 };
    this.machines.set(name, machine);
    return machine;
  }

  get members(): Machine[] {
    return [...this.machines.values()].filter(({ member }) => member);
  }

  get voters(): Machine[] {
    return this.members.filter(({ member }) => !member!.learner);
  }

  get hasQuorum(): boolean {
    const { voters } = this;
    return voters.filter((voter) => this.runs(voter)).length >= quorumOf(voters.length);
  }

  /** Whether the machine's etcd process would stay up. */
  canRun({ pod, member, claim, template }: Machine): boolean {
    const minor = minorOf(pod?.spec.version);
    const fits = !this.storageMinor || minor === this.storageMinor || minor === this.storageMinor + 1;
    const hasData = claim === 'data' || claim === 'deleting' || (claim === 'empty' && template?.state === 'Joining');
    return Boolean(member && hasData && fits && !pod?.spec.args?.includes(BAD_FLAG));
  }

  runs(machine: Machine): boolean {
    return machine.pod?.phase === 'running' && !machine.outage && this.canRun(machine);
  }

  /** Whether the machine has the data, and can serve it again once every brief fault has passed. */
  isSound({ claim, outage }: Machine): boolean {
    return claim === 'data' && outage !== 'lasting';
  }

  join(name: string, learner: boolean): void {
    this.machine(name).member = { id: `id${(this.nextId += 1)}`, learner };
  }

  deletePod({ pod }: Machine): void {
    if (pod) pod.phase = 'terminating';
  }

  /** Kubernetes and etcd each take a step. */
  tick(): void {
    this.time += 1;
    for (const machine of this.machines.values()) this.runKubelet(machine);
    if (!this.hasQuorum) return;
    const { members, voters } = this;
    const running = members.filter((member) => this.runs(member));
    for (const machine of running) if (machine.claim === 'empty') machine.claim = 'data';
    const lowest = Math.min(...running.map(({ pod }) => minorOf(pod!.spec.version)));
    if (!this.storageMinor || running.length === members.length) this.storageMinor = lowest;
    if (!voters.some((voter) => voter.name === this.leader && this.runs(voter)))
      this.leader = voters.findLast((voter) => this.runs(voter))!.name;
  }

  private runKubelet(machine: Machine): void {
    const { pod, template, claim } = machine;
    if (pod?.phase === 'terminating') machine.pod = undefined;
    else if (pod) Object.assign(pod, { phase: 'running', age: pod.age + 1 });
    else if (claim === 'deleting') machine.claim = undefined;
    else if (template && claim) machine.pod = { spec: template.spec, phase: 'starting', age: 0 };
  }
}
