import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { idOf } from '../api/client';
import type { Evacuation } from '../api/types';
import { DataTable, type Column } from '../ui/data-table';
import { clusterPath } from '../ui/links';
import { Status } from '../ui/status';

type Evacuee = Evacuation['clusters'][number];

const PLANNED: Partial<Record<Evacuee['phase'], string>> = { Pending: 'Ready', Failed: 'Refused' };

/** The clusters of an evacuation or of its plan, in the order in which they go. */
export function Evacuees({ evacuation: { phase, clusters } }: { evacuation: Evacuation }): ReactNode {
  const isPlan = phase === 'Planned';
  const wordOf = (one: Evacuee): string => (isPlan && PLANNED[one.phase]) || one.phase;
  const columns: Column<Evacuee>[] = [
    { title: 'Cluster', wrap: true, cell: (one) => <Link to={clusterPath(one)}>{idOf(one)}</Link> },
    { title: 'By', width: 84, from: 'tablet', tucked: true, cell: ({ type }) => type },
    { title: 'State', width: 116, cell: (one) => <Status word={wordOf(one)} /> },
    { title: 'Message', width: '42%', from: 'tablet', tucked: true, wrap: true, cell: ({ message }) => message },
  ];
  return (
    <div className="panel">
      <DataTable label="Clusters" columns={columns} rows={clusters} keyOf={idOf} />
    </div>
  );
}
