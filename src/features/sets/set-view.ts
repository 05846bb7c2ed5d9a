import type { ClusterSetStatus, EtcdClusterSet, SetMemberState } from '../../api/cluster-set.js';
import type { Condition } from '../../api/conditions.js';
import { API_VERSION } from '../../api/metadata.js';
import { presentDeclaredMetadata } from '../../core/inventory/stored-object.js';
import { count, listOf, sentence } from '../../lib/words.js';
import { isStarting, nextInRollout } from './rollout.js';
import type { SetSurvey } from './set-survey.js';
import { clusterNameIn } from './template.js';

type Rollout = ClusterSetStatus['rollout'];

const LONGEST_MESSAGE = 300;
const NO_CONTEXT = 'No context that is open to this namespace matches the selector';
const STATES_TO_NAME: [SetMemberState, string][] = [
  ['Updating', 'Updating'],
  ['NotReady', 'Not Ready'],
  ['Deferred', 'Deferred by its operator'],
  ['Unreachable', 'Unreachable'],
  ['Paused', 'Paused'],
  ['Refused', 'Refused'],
  ['Deleting', 'Being deleted'],
];

function contextsIn({ statuses }: SetSurvey, state: SetMemberState): string[] {
  return statuses.filter((status) => status.state === state).map(({ target }) => target.context);
}

function countsOf({ statuses, unselected }: SetSurvey): ClusterSetStatus['counts'] {
  const clusters = statuses.flatMap(({ target }) => target.cluster ?? []);
  return {
    selected: statuses.length,
    created: clusters.length,
    updated: clusters.filter(({ current, deferred }) => current && !deferred).length,
    ready: clusters.filter(({ ready }) => ready).length,
    unselected: unselected.length,
  };
}

/** The phase of a set that has contexts and is not halted. */
function phaseOf({ statuses, rules }: SetSurvey): Rollout['phase'] {
  const has = (...states: SetMemberState[]): boolean => statuses.some(({ state }) => states.includes(state));
  if (statuses.every(({ state }) => state === 'Ready')) return 'Complete';
  if (has('Updating', 'Creating', 'Deleting') || nextInRollout(statuses, rules).length > 0) return 'Progressing';
  const unready = statuses.filter(({ target: { cluster } }) => cluster?.current && !cluster.ready);
  if (unready.some(({ target }) => !isStarting(target, rules, Date.now()))) return 'Degraded';
  return has('Deferred') ? 'Deferred' : 'Progressing';
}

function rolloutOf(survey: SetSurvey, { selected, updated }: ClusterSetStatus['counts']): Rollout {
  if (selected === 0) return { phase: 'Empty', message: NO_CONTEXT };
  const failed = survey.statuses.find(({ state }) => state === 'Failed');
  if (failed) {
    const cause = `The cluster in context ${failed.target.context} is not Ready after the change: ${sentence(failed.message ?? '')}`;
    return { phase: 'Halted', message: `${cause} The rollout goes on once it is, or once the template is corrected` };
  }
  const tally = `${updated} of ${count(selected, 'selected context')} on the current template`;
  const others = STATES_TO_NAME.flatMap(([state, words]) => {
    const contexts = contextsIn(survey, state);
    return contexts.length > 0 ? [`${words}: ${listOf(contexts, 5)}`] : [];
  });
  return { phase: phaseOf(survey), message: [tally, ...others].join('. ') };
}

function readyCondition(
  survey: SetSurvey,
  { counts, rollout }: Pick<ClusterSetStatus, 'counts' | 'rollout'>,
): Condition {
  const { set, statuses, unselected } = survey;
  const times = [set.createdAt.toISOString(), ...statuses.flatMap(({ target }) => target.since ?? [])];
  const condition = (status: Condition['status'], reason: string, message: string): Condition => ({
    type: 'Ready',
    status,
    reason,
    message,
    lastTransitionTime: times.sort().at(-1) ?? '',
    observedGeneration: set.generation,
  });
  const left = count(counts.created + unselected.length, 'cluster');
  if (set.deletionRequestedAt) return condition('False', 'Deleting', `Waiting for ${left} to be deleted`);
  if (rollout.phase === 'Empty') return condition('False', 'NoContext', rollout.message);
  if (rollout.phase !== 'Complete') {
    const onlyUnready = rollout.phase === 'Degraded' || statuses.every(({ state }) => /^(Not)?Ready$/.test(state));
    return condition('False', onlyUnready ? 'ClustersNotReady' : `Rollout${rollout.phase}`, rollout.message);
  }
  return condition('True', 'Ready', `${counts.ready} of ${counts.selected} clusters are Ready`);
}

export function presentSet(survey: SetSurvey): EtcdClusterSet {
  const { set, statuses, unselected } = survey;
  const counts = countsOf(survey);
  const rollout = rolloutOf(survey, counts);
  const clusters: ClusterSetStatus['clusters'] = [
    ...statuses.map(({ target: { context }, state, message }) => ({
      context,
      name: clusterNameIn(set, context),
      state,
      message: message?.slice(0, LONGEST_MESSAGE),
    })),
    ...unselected.map(({ context, name, deletionRequestedAt }) => ({
      context: context ?? '',
      name,
      state: deletionRequestedAt ? ('Deleting' as const) : ('Unselected' as const),
    })),
  ];
  const conditions = [readyCondition(survey, { counts, rollout })];
  return {
    apiVersion: API_VERSION,
    kind: 'EtcdClusterSet',
    metadata: presentDeclaredMetadata(set),
    spec: set.spec,
    status: { observedGeneration: set.generation, counts, rollout, clusters, conditions },
  };
}
