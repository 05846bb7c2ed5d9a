import { ForeignMember } from './errors.js';
import { quorumOf, votersAmong } from './quorum.js';
import type { ClusterSurvey } from './survey.js';

export function foreignIdsIn({ answers }: ClusterSurvey): string[] {
  return answers.flatMap((answer) =>
    'error' in answer && answer.error instanceof ForeignMember ? answer.error.clusterId : [],
  );
}

/**
 * Whether another etcd has replaced the whole cluster, and not just a member. No member of the old cluster may answer.
 * `knownForeignIds` are the clusters that answered alongside the old one: a foreign etcd at the only endpoint must not
 * take over when the other members miss a poll.
 */
export function isClusterReplaced(survey: ClusterSurvey, knownForeignIds: ReadonlySet<string>): boolean {
  const { answers, members } = survey;
  const foreign = foreignIdsIn(survey);
  if (foreign.length === 0 || answers.some((answer) => 'status' in answer)) return false;
  if (foreign.length >= quorumOf(votersAmong(members).length)) return true;
  const silent = answers.filter((answer) => 'error' in answer && !(answer.error instanceof ForeignMember));
  const wasSeenBefore = foreign.some((id) => knownForeignIds.has(id));
  return silent.every(({ target }) => target.terminating || (target.isOnlyAdvertised && !wasSeenBefore));
}
