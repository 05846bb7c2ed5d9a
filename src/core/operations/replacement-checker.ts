import { Injectable } from '@nestjs/common';
import { memberNameOf, type MemberStatus } from '../../api/cluster-status.js';
import { quorumOf } from '../../clients/etcd/quorum.js';
import { hasQuorum, type Observation } from '../../clients/etcd/survey.js';
import { count, listOf, sentence } from '../../lib/words.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import { FindingStore } from '../findings/finding.store.js';
import { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { MemberAccess, votersOf } from './member-access.js';
import { offers } from './offered-operations.js';
import { notSafe, type StepContext } from './procedure.js';

interface Assessment {
  /** The member serves, and its data is not in doubt. */
  isSound: boolean;
  /** How many other voters there are. */
  others: number;
  /** Why the member must not go before its successor has joined, if it must not. */
  whyNotFirst?: string;
}

/** The rules for replacing a member, whoever then does it. */
@Injectable()
export class ReplacementChecker {
  constructor(
    private readonly members: MemberAccess,
    private readonly findings: FindingStore,
    private readonly providers: ProviderRegistry,
  ) {}

  /** Throws a refusal without quorum. */
  async observe(cluster: ClusterRecord): Promise<Observation> {
    const observation = await this.members.observe(cluster);
    if (hasQuorum(observation)) return observation;
    const remedy = offers(this.providers.get(cluster.provider), 'RecoverQuorum')
      ? 'Bring members back, or see what is left with etcdhub recover-quorum --dry-run.'
      : 'Bring members back, or restore a backup.';
    throw notSafe(`A member is replaced only while quorum holds. ${sentence(observation.message)} ${remedy}`);
  }

  /** Throws a refusal if another member must be seen to first. */
  async assess(
    cluster: ClusterRecord,
    observation: Observation,
    name: string,
    member: MemberStatus | undefined,
  ): Promise<Assessment> {
    const others = votersOf(observation).filter((other) => other !== member);
    const down = others.filter(({ healthy }) => !healthy);
    const serves = member?.healthy === true && member.role !== 'Learner';
    const tally = `${others.length - down.length} of the ${count(others.length, 'other voter')} healthy`;
    if (serves && down.length > 0)
      throw notSafe(
        `${name} is healthy and is needed, with ${tally}. Bring back or replace ${listOf(down.map(memberNameOf))} first.`,
      );
    // A successor copies its data from the leader, which may be the corrupt member.
    const suspects = await this.members.suspectsIn(cluster, observation);
    const odd = suspects?.odd.length ? suspects.odd : await this.findings.divergedMembersOf(cluster);
    const isOdd = odd.includes(member?.id ?? '');
    if (serves && suspects?.odd.length && !isOdd) {
      const corrupt = listOf(others.filter(({ id }) => odd.includes(id)).map(memberNameOf));
      throw notSafe(`${name} holds the same data as the majority, and ${corrupt} does not. Replace that first.`);
    }
    const needed = quorumOf(others.length);
    const whyNotFirst =
      others.length - down.length < needed
        ? `${name} cannot go before its successor has joined: ${tally}, and ${needed} needed.`
        : undefined;
    return { isSound: serves && !isOdd, others: others.length, whyNotFirst };
  }

  /** Clears the alarms that went on after the member had left. */
  async disarmAfter({ cluster, signal }: StepContext, memberId: string | null): Promise<void> {
    await this.members.disarmFormerMembers(cluster, signal, (_kind, id) => id === memberId);
    await this.members.disarmIfAllAgree(cluster, signal);
  }
}
