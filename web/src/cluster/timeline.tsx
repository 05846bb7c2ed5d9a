import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, idOf, named } from '../api/client';
import { QUICKLY, usePages } from '../api/queries';
import type { ClusterEvent, ObjectName, Operation } from '../api/types';
import { useShowOperation } from '../operations/operation-progress';
import { Age } from '../ui/age';
import { inWords } from '../ui/format';
import { Panel } from '../ui/layout';
import { LinkButton } from '../ui/links';
import { Empty, Failure, Loaded, More } from '../ui/states';
import { StaleContext, Status } from '../ui/status';

const EVENTS_AT_ONCE = 15;

interface Entry {
  time: string;
  title: ReactNode;
  message: string;
}

function ofEvent({ time, type, reason, message }: ClusterEvent): Entry {
  return {
    time,
    message,
    title: type === 'Warning' ? <Status word={reason} tone="warn" /> : <Text fw={500}>{inWords(reason)}</Text>,
  };
}

function ofOperation(
  { id, creationTime, type, automatic, phase, message }: Operation,
  show: (id?: string) => void,
): Entry {
  const title = (
    <Group gap={8}>
      <LinkButton onClick={() => show(id)}>
        Operation: {inWords(type)}
        {automatic && ', started by the hub'}
      </LinkButton>
      <Status word={phase} />
    </Group>
  );
  return { time: creationTime, title, message };
}

export function Timeline({ cluster }: { cluster: ObjectName }): ReactNode {
  const show = useShowOperation();
  const paramsOf = <Paging,>(
    paging: Paging,
  ): { params: { path: ObjectName; query: Paging & { order: 'newest' } } } => ({
    params: { ...named(cluster), query: { ...paging, order: 'newest' } },
  });
  const events = usePages(
    ['events', idOf(cluster)],
    EVENTS_AT_ONCE,
    (paging) => api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/events', paramsOf(paging)),
    QUICKLY,
  );
  const operations = usePages(['operations', idOf(cluster)], 200, (paging) =>
    api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/operations', paramsOf(paging)),
  );
  const entriesOf = (loaded: ClusterEvent[]): Entry[] => {
    // An older operation waits until the events around it are shown.
    const since = (events.hasNextPage && loaded.at(-1)?.time) || '';
    const recent = (operations.data ?? []).filter(
      ({ creationTime, completionTime }) => (completionTime ?? '9') >= since || creationTime >= since,
    );
    return [...loaded.map(ofEvent), ...recent.map((one) => ofOperation(one, show))].sort((a, b) =>
      b.time.localeCompare(a.time),
    );
  };
  return (
    <Panel title="Timeline">
      <Loaded query={events}>
        {(loaded) => (
          // What has happened does not go stale.
          <StaleContext value={false}>
            {!events.error && <Failure error={operations.error} />}
            {loaded.length === 0 && <Empty title="Nothing has happened lately" />}
            <ol className="rows timeline">
              {entriesOf(loaded).map(({ time, title, message }, index) => (
                <li key={index}>
                  <span className="muted">
                    <Age time={time} />
                  </span>
                  <div>{title}</div>
                  <span className="muted">{message}</span>
                </li>
              ))}
            </ol>
            <More query={events} />
          </StaleContext>
        )}
      </Loaded>
    </Panel>
  );
}
