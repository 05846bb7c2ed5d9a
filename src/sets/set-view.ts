import { presentDeclaredMetadata } from '../database/stored-object.js';
import type { ClusterSetStatus, EtcdClusterSet, SetMemberState } from '../resources/cluster-set.js';
import type { Condition } from '../resources/conditions.js';
import { API_VERSION } from '../resources/metadata.js';
import { count, listOf, sentence } from '../support/words.js';
import type { Survey } from './set-survey.js';
import { clusterNameIn } from './template.js';

const LONGEST_MESSAGE = 300;

function contextsIn({ standings }: Survey, state: SetMemberState): string[] {
  return standings.filter((standing) => standing.state === state).map(({ target }) => target.context);
}

function countsOf({ standings, unselected }: Survey): ClusterSetStatus['counts'] {
  const clusters = standings.flatMap(({ target }) => target.cluster ?? []);
  return {
    selected: standings.length,
    created: clusters.length,
    updated: clusters.filter(({ current }) => current).length,
    ready: clusters.filter(({ ready }) => ready).length,
    unselected: unselected.length,
  };
}

function rolloutOf(survey: Survey, { selected, updated }: ClusterSetStatus['counts']): ClusterSetStatus['rollout'] {
  const failed = survey.standings.find(({ state }) => state === 'Failed');
  if (failed) {
    const cause = `The cluster in context ${failed.target.context} is not Ready after the change: ${sentence(failed.message ?? '')}`;
    return { phase: 'Halted', message: `${cause} The rollout goes on once it is, or once the template is corrected` };
  }
  const tally = `${updated} of ${count(selected, 'selected context')} on the current template`;
  const others = (['Updating', 'Unreachable', 'Paused', 'Refused'] as const).flatMap((state) => {
    const contexts = contextsIn(survey, state);
    return contexts.length > 0 ? [`${state}: ${listOf(contexts, 5)}`] : [];
  });
  const complete = updated === selected && contextsIn(survey, 'Updating').length === 0;
  return { phase: complete ? 'Complete' : 'Progressing', message: [tally, ...others].join('. ') };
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
  if (counts.selected === 0)
    return judged('False', 'NoContext', 'No context that is open to this namespace matches the selector');
  if (rollout.phase !== 'Complete') return judged('False', `Rollout${rollout.phase}`, rollout.message);
  const unready = standings.filter(({ state }) => state !== 'Ready').map(({ target }) => target.context);
  if (unready.length > 0)
    return judged(
      'False',
      'ClustersNotReady',
      `${counts.ready} of ${counts.selected} clusters are Ready. Not Ready in ${listOf(unready, 5)}`,
    );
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
