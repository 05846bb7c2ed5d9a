import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Cluster } from '../api/types';
import { obstacleOf } from '../fleet/rows';
import { Age } from '../ui/age';
import { count } from '../ui/format';
import { Status } from '../ui/status';
import { awaitsData } from './had-data-note';

function Answer({
  question,
  answer,
  children,
}: {
  question: ReactNode;
  answer: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div>
      <Text size="xs" c="dimmed">
        {question}
      </Text>
      <div className="figure">{answer}</div>
      <Text c="dimmed" mt={2}>
        {children}
      </Text>
    </div>
  );
}

function marginOf(status: Cluster['status'], isStale: boolean): [ReactNode, string] {
  const { health, faultTolerance = 0, contextFaultTolerance: contexts, members } = status;
  if (isStale || health === 'Unknown') return ['Unknown', 'The hub cannot see its members.'];
  const voters = members.filter(({ role }) => role !== 'Learner');
  const up = voters.filter(({ healthy }) => healthy).length;
  const sum =
    voters.length > 0
      ? `${up} of ${count(voters.length, 'voter')} healthy; quorum is ${Math.floor(voters.length / 2) + 1}.`
      : '';
  if (health === 'Unavailable') return ['No quorum', sum];
  const wide =
    contexts === undefined ? '' : ` It may lose ${contexts > 0 ? count(contexts, 'context') : 'no context'}.`;
  return [faultTolerance > 0 ? count(faultTolerance, 'more failure') : 'No failure', sum + wide];
}

/** The hub writes a command between backticks. */
function withCommands(message = ''): ReactNode {
  return message.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="mono wrap">
        {part}
      </code>
    ),
  );
}

export function Verdict({ cluster, isStale }: { cluster: Cluster; isStale: boolean }): ReactNode {
  const { spec, status } = cluster;
  const [margin, voters] = marginOf(status, isStale);
  const reason = obstacleOf(cluster) ?? status.conditions.find(({ type }) => type === 'Ready')?.message;
  const advice = awaitsData(cluster) ? (
    <Link to="/backups/all">See the backups of earlier clusters.</Link>
  ) : (
    'Add a schedule under Backups.'
  );
  const remarks = [status.phase !== 'Running' && status.phase, spec.paused && 'Paused'].filter(Boolean);
  return (
    <section className="panel verdict" aria-label="Verdict">
      <Answer
        question={
          <>
            Health, polled <Age time={status.observedAt} otherwise="never" />
          </>
        }
        answer={
          <span role="status">
            <Status word={isStale ? 'Stale' : status.health} />
          </span>
        }
      >
        {remarks.length > 0 && <b>{remarks.join(', ')}: </b>}
        {isStale ? 'There is no current reading.' : withCommands(reason)}
      </Answer>
      <Answer question="Survives" answer={margin}>
        {voters}
      </Answer>
      <Answer question="Last good backup" answer={<Age time={status.lastBackup?.time} otherwise="None" />}>
        {status.lastBackup?.name ?? advice}
      </Answer>
    </section>
  );
}
