import { Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { use, type ReactNode } from 'react';
import { api, idOf, listAll, named } from '../api/client';
import { QUICKLY } from '../api/queries';
import type { Finding, ObjectName } from '../api/types';
import { Age } from '../ui/age';
import { count } from '../ui/format';
import { Panel } from '../ui/layout';
import { ReadAt } from '../ui/read-at';
import { Empty, Loaded } from '../ui/states';
import { StaleContext, Status } from '../ui/status';

function Entry({ finding }: { finding: Finding }): ReactNode {
  const { severity, type, since, message, remedy } = finding;
  return (
    <li className="entry">
      <Group gap={8}>
        <Status word={severity} />
        <span className="mono muted">{type}</span>
      </Group>
      <Text size="xs" c="dimmed">
        since <Age time={since} />
      </Text>
      <Text>{message}</Text>
      {remedy && (
        <Text c="dimmed">
          <b>What to do:</b> {remedy}
        </Text>
      )}
    </li>
  );
}

function List({ findings }: { findings: Finding[] }): ReactNode {
  const isStale = use(StaleContext);
  const passed = findings.filter(({ severity }) => severity === 'ok');
  if (findings.length === 0)
    return <Empty title="Nothing has been inspected yet">Inspections begin once the cluster has come up.</Empty>;
  const entriesOf = (some: Finding[]): ReactNode[] =>
    some.map((finding) => <Entry key={finding.type} finding={finding} />);
  return (
    <ul className="rows">
      {entriesOf(findings.filter(({ severity }) => severity !== 'ok'))}
      {passed.length > 0 && (
        <li>
          <details>
            <summary className="muted">
              {count(passed.length, 'inspection')} {isStale ? 'had passed' : 'passed'}
            </summary>
            <ul className="rows">{entriesOf(passed)}</ul>
          </details>
        </li>
      )}
    </ul>
  );
}

export function Findings({ cluster }: { cluster: ObjectName }): ReactNode {
  const findings = useQuery({
    queryKey: ['findings', idOf(cluster)],
    queryFn: () =>
      listAll((query) =>
        api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/inspections', { params: { ...named(cluster), query } }),
      ),
    ...QUICKLY,
  });
  return (
    <Panel title="Findings" aside={<ReadAt query={findings} />}>
      <Loaded query={findings}>{(items) => <List findings={items} />}</Loaded>
    </Panel>
  );
}
