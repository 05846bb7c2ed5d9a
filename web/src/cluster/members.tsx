import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Cluster, Member } from '../api/types';
import { Age } from '../ui/age';
import { DataTable, type Column } from '../ui/data-table';
import { formatBytes, formatNumber } from '../ui/format';
import { Panel } from '../ui/layout';
import { Empty } from '../ui/states';
import { Status } from '../ui/status';
import { MemberPicture } from './member-picture';
import { nameOf, stateOf } from './member-state';

function columnsFor(isKnown: boolean, isSpread: boolean): Column<Member>[] {
  const place: Column<Member> = { title: 'Context', cell: ({ context }) => context ?? '–' };
  return [
    { title: 'Member', cell: nameOf },
    ...(isSpread ? [place] : []),
    { title: 'Role', width: 84, cell: ({ role }) => role },
    { title: 'State', width: 112, cell: (member) => <Status {...stateOf(member, isKnown)} /> },
    { title: 'ID', width: 140, from: 'desktop', cell: ({ id }) => <span className="mono">{id}</span> },
    { title: 'Version', width: 72, from: 'desktop', cell: ({ version }) => version ?? '–' },
    {
      title: 'Size',
      width: 84,
      from: 'tablet',
      cell: ({ dbSizeBytes }) => (dbSizeBytes ? formatBytes(dbSizeBytes) : '–'),
    },
    { title: 'Revision', width: 120, from: 'desktop', cell: ({ revision }) => revision?.toLocaleString('en') ?? '–' },
    {
      title: 'Round trip',
      width: 92,
      from: 'desktop',
      cell: ({ latencyMs }) => (latencyMs === undefined ? '–' : `${formatNumber(latencyMs)} ms`),
    },
  ];
}

export function Members({ cluster: { status }, isKnown }: { cluster: Cluster; isKnown: boolean }): ReactNode {
  const members = status.members.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), 'en', { numeric: true }));
  const polled = status.observedAt && (
    <Text size="xs" c="dimmed">
      Polled <Age time={status.observedAt} />
    </Text>
  );
  return (
    <Panel title="Members" aside={polled}>
      {members.length === 0 ? (
        <Empty title="No member has answered yet" />
      ) : (
        <div className="members">
          <MemberPicture members={members} isKnown={isKnown} />
          <div>
            <DataTable
              label="Members"
              columns={columnsFor(isKnown, status.spread !== undefined)}
              rows={members}
              keyOf={({ id }) => id}
            />
            <ul className="rows">
              {members
                .filter(({ error }) => isKnown && error)
                .map((member) => (
                  <li key={member.id} className="muted">
                    <b>{nameOf(member)}</b>
                    {member.downSince && (
                      <>
                        {' '}
                        went down <Age time={member.downSince} />
                      </>
                    )}
                    : {member.error}
                  </li>
                ))}
            </ul>
          </div>
        </div>
      )}
    </Panel>
  );
}
