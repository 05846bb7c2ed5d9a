import { Button } from '@mantine/core';
import { use, type ReactNode } from 'react';
import { Link } from 'react-router';
import { contextsOf } from '../cluster/contexts-of';
import { useSession } from '../session/session';
import { Age } from '../ui/age';
import { DataTable, type Column } from '../ui/data-table';
import { CountFilter, useUrlState } from '../ui/filters';
import { count, formatNumber } from '../ui/format';
import { PageHeading } from '../ui/layout';
import { NameLink } from '../ui/links';
import { ICONS, StaleContext, Status, toneOf } from '../ui/status';
import { FirstSteps } from './first-steps';
import { FleetFilters, NoMatch } from './fleet-filters';
import { attentionOf, HEALTHS, matching, troubleFirst, versionOf, type FleetRow } from './rows';
import { FleetLoaded, useFleet } from './use-fleet';

function MemberDots({ row: { cluster, health } }: { row: FleetRow }): ReactNode {
  const isCutOff = use(StaleContext);
  const { members } = cluster.status;
  if (members.length === 0) return '–';
  const isKnown = health !== 'Unknown';
  return (
    <>
      <span className="dots">
        {members.map(({ healthy }, index) => (
          <i key={index} data-tone={isKnown && !isCutOff ? (healthy ? 'good' : 'bad') : 'neutral'} />
        ))}
      </span>
      {isKnown ? members.filter(({ healthy }) => healthy).length : '?'}/{members.length}
    </>
  );
}

function Attention({ row }: { row: FleetRow }): ReactNode {
  if (row.isStale) return <span className="muted">The last reading is too old to trust</span>;
  const { word, isBusy, message } = attentionOf(row);
  return (
    <span title={message}>
      {word && <Status word={word} tone={isBusy ? 'busy' : undefined} />} <span className="muted">{message}</span>
    </span>
  );
}

/** A phone has no room to say what needs attention, so an icon keeps a cluster with a finding from looking well. */
function healthOf({ health, isStale, finding }: FleetRow): ReactNode {
  const tone = toneOf(finding?.severity ?? '');
  const Icon = ICONS[tone];
  return (
    <>
      <Status word={isStale ? 'Stale' : health} />{' '}
      {finding && health === 'Healthy' && (
        <span className="status phone-only" data-tone={tone} role="img" aria-label={finding.message}>
          <Icon />
        </span>
      )}
    </>
  );
}

const COLUMNS: Column<FleetRow>[] = [
  { title: 'Cluster', cell: ({ cluster }) => <NameLink object={cluster.metadata} /> },
  { title: 'Health', width: 118, cell: healthOf },
  { title: 'Members', width: 104, from: 'tablet', cell: (row) => <MemberDots row={row} /> },
  { title: 'Needs attention', width: '28%', from: 'tablet', cell: (row) => <Attention row={row} /> },
  {
    title: 'Context',
    width: '9%',
    from: 'tablet',
    cell: ({ cluster }) => contextsOf(cluster.status).join(', ') || '–',
  },
  { title: 'Provider', width: 94, from: 'desktop', cell: ({ cluster }) => cluster.status.placement.provider },
  { title: 'Version', width: 76, from: 'desktop', cell: ({ cluster }) => versionOf(cluster) ?? '–' },
  {
    title: 'Backed up',
    width: 88,
    from: 'desktop',
    cell: ({ cluster }) => (
      <Age time={cluster.status.lastBackup?.time} otherwise={<span className="muted">Never</span>} />
    ),
  },
  { title: 'Polled', width: 80, cell: ({ observedAt }) => <Age time={observedAt} /> },
];

export function FleetPage(): ReactNode {
  const fleet = useFleet();
  const [params] = useUrlState();
  const mayCreate = useSession().maySomewhere('operator');
  const { health: wanted, ...filters } = Object.fromEntries(params);
  const found = matching(fleet.rows, filters);
  const shown = troubleFirst(matching(found, { health: wanted }));
  const tiles = HEALTHS.map((health) => ({
    value: health,
    label: health,
    tone: toneOf(health),
    count: found.filter((row) => row.health === health).length,
  }));
  const part = shown.length < fleet.rows.length ? `${formatNumber(shown.length)} of ` : '';
  const state = fleet.error ? 'not live' : fleet.isWhole ? 'live' : 'still loading';
  return (
    <>
      <PageHeading title="Fleet" about={`${part}${count(fleet.rows.length, 'cluster')} · ${state}`}>
        {mayCreate && (
          <>
            <Button component={Link} to="/apply" variant="default" visibleFrom="xs">
              Apply YAML
            </Button>
            <Button component={Link} to="/import" variant="default">
              Import
            </Button>
            <Button component={Link} to="/new">
              New cluster
            </Button>
          </>
        )}
      </PageHeading>
      <FleetLoaded fleet={fleet}>
        {fleet.rows.length === 0 ? (
          <FirstSteps />
        ) : (
          <>
            <CountFilter name="health" label="Clusters by health" tiles={tiles} />
            <FleetFilters rows={fleet.rows} />
            <div className="panel">
              <DataTable label="Clusters" columns={COLUMNS} rows={shown} keyOf={({ id }) => id} empty={<NoMatch />} />
            </div>
          </>
        )}
      </FleetLoaded>
    </>
  );
}
