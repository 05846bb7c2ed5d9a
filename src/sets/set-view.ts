import { presentDeclaredMetadata } from '../database/stored-object.js';
import type { ClusterSetStatus, EtcdClusterSet, SetMemberState } from '../resources/cluster-set.js';
import type { Condition } from '../resources/conditions.js';
import { API_VERSION } from '../resources/metadata.js';
import { count, listOf, sentence } from '../support/words.js';
import { isStarting, nextInRollout } from './rollout.js';
import type { Survey } from './set-survey.js';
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

function contextsIn({ standings }: Survey, state: SetMemberState): string[] {
  return standings.filter((standing) => standing.state === state).map(({ target }) => target.context);
}

function countsOf({ standings, unselected }: Survey): ClusterSetStatus['counts'] {
  const clusters = standings.flatMap(({ target }) => target.cluster ?? []);
  return {
    selected: standings.length,
    created: clusters.length,
    updated: clusters.filter(({ current, deferred }) => current && !deferred).length,
    ready: clusters.filter(({ ready }) => ready).length,
    unselected: unselected.length,
  };
}

/** Of a set that has contexts, and is not halted. */
function phaseOf({ standings, rules }: Survey): Rollout['phase'] {
  const has = (...states: SetMemberState[]): boolean => standings.some(({ state }) => states.includes(state));
  if (standings.every(({ state }) => state === 'Ready')) return 'Complete';
  if (has('Updating', 'Creating', 'Deleting') || nextInRollout(standings, rules).length > 0) return 'Progressing';
  const unready = standings.filter(({ target: { cluster } }) => cluster?.current && !cluster.ready);
  if (unready.some(({ target }) => !isStarting(target, rules, Date.now()))) return 'Degraded';
  return has('Deferred') ? 'Deferred' : 'Progressing';
}

function rolloutOf(survey: Survey, { selected, updated }: ClusterSetStatus['counts']): Rollout {
  if (selected === 0) return { phase: 'Empty', message: NO_CONTEXT };
  const failed = survey.standings.find(({ state }) => state === 'Failed');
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

function readyCondition(survey: Survey, { counts, rollout }: Pick<ClusterSetStatus, 'counts' | 'rollout'>): Condition {
  const { set, standings, unselected } = survey;
  const times = [set.createdAt.toISOString(), ...standings.flatMap(({ target }) => target.since ?? [])];
  const judged = (status: Condition['status'], reason: string, message: string): Condition => ({
    type: 'Ready',
    status,
    reason,
    message,
    lastTransitionTime: times.sort().at(-1) ?? '',
    observedGeneration: set.generation,
  });
  if (set.deletionRequestedAt)
    return judged(
      'False',
      'Deleting',
      `Waiting for ${count(counts.created + unselected.length, 'cluster')} to be deleted`,
    );
  if (rollout.phase === 'Empty') return judged('False', 'NoContext', rollout.message);
  if (rollout.phase !== 'Complete') {
    const onlyUnready = rollout.phase === 'Degraded' || standings.every(({ state }) => /^(Not)?Ready$/.test(state));
    return judged('False', onlyUnready ? 'ClustersNotReady' : `Rollout${rollout.phase}`, rollout.message);
  }
  return judged('True', 'Ready', `${counts.ready} of ${counts.selected} clusters are Ready`);
}

export function presentSet(survey: Survey): EtcdClusterSet {
  const { set, standings, unselected } = survey;
  const counts = countsOf(survey);
  const rollout = rolloutOf(survey, counts);
  const clusters: ClusterSetStatus['clusters'] = [
    ...standings.map(({ target: { context }, state, message }) => ({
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
  return {
    apiVersion: API_VERSION,
    kind: 'EtcdClusterSet',
    metadata: presentDeclaredMetadata(set),
    spec: set.spec,
    status: {
      observedGeneration: set.generation,
      counts,
      rollout,
      clusters,
      conditions: [readyCondition(survey, { counts, rollout })],
    },
  };
}
