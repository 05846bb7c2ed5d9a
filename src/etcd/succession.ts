import { ForeignMember } from './errors.js';
import { quorumOf } from './quorum.js';
import type { Survey } from './survey.js';

export function foreignIdsIn({ answers }: Survey): string[] {
  return answers.flatMap((answer) =>
    'error' in answer && answer.error instanceof ForeignMember ? answer.error.clusterId : [],
  );
}

/**
 * Whether another etcd has taken the place of the cluster, and not just of a member. No member of the old one may
 * answer. `strangers` are the IDs that were seen beside it: a stranger at the only endpoint must not take over when the
 * other members miss a poll.
 */
export function isSucceeded(survey: Survey, strangers: ReadonlySet<string>): boolean {
  const { answers, members } = survey;
  const foreign = foreignIdsIn(survey);
  if (foreign.length === 0 || answers.some((answer) => 'status' in answer)) return false;
  if (foreign.length >= quorumOf(members.filter(({ role }) => role !== 'Learner').length)) return true;
  const silent = answers.filter((answer) => 'error' in answer && !(answer.error instanceof ForeignMember));
  const wasBeside = foreign.some((id) => strangers.has(id));
  return silent.every(({ target }) => target.terminating || (target.isOnlyAdvertised && !wasBeside));
}
