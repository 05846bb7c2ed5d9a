import { useState, type ReactNode } from 'react';
import { api, idOf, named } from '../api/client';
import type { Backup, ObjectName, Restore, Schedule } from '../api/types';
import { FormDialog } from '../forms/form-dialog';
import { useSession } from '../session/session';
import { Age } from '../ui/age';
import { DataTable, type Column } from '../ui/data-table';
import { formatBytes, formatNumber } from '../ui/format';
import { LinkButton, QualifiedName } from '../ui/links';
import { Empty } from '../ui/states';
import { Status } from '../ui/status';
import { BackupDetails, BackupStatus } from './backup-details';
import { describeKeeping, describeSource } from './descriptions';
import { EditButtons } from './edit-buttons';
import { RestoreProgress } from './restore-dialog';

const keyOf = ({ metadata }: { metadata: ObjectName }): string => idOf(metadata);

export function newestFirst<Item extends Backup | Restore>(items: Item[]): Item[] {
  const timeOf = ({ metadata }: Item): string => metadata.creationTimestamp ?? '';
  return items.toSorted((a, b) => (timeOf(a) < timeOf(b) ? 1 : -1));
}

function nameColumn<Item extends { metadata: ObjectName }>(
  title: string,
  open: (name: ObjectName) => void,
): Column<Item> {
  return {
    title,
    cell: ({ metadata }) => (
      <LinkButton onClick={() => open(metadata)}>
        <QualifiedName namespace={metadata.namespace} name={metadata.name} />
      </LinkButton>
    ),
  };
}

export function BackupTable({ backups }: { backups: Backup[] }): ReactNode {
  const [opened, open] = useState<ObjectName>();
  const columns: Column<Backup>[] = [
    nameColumn('Backup', open),
    { title: 'State', width: 120, cell: (backup) => <BackupStatus backup={backup} /> },
    { title: 'Cluster', width: '16%', from: 'desktop', cell: ({ status }) => status.cluster ?? '–' },
    {
      title: 'Size',
      width: 90,
      from: 'tablet',
      cell: ({ status }) => (status.sizeBytes ? formatBytes(status.sizeBytes) : '–'),
    },
    {
      title: 'Keys',
      width: 100,
      from: 'tablet',
      cell: ({ status }) => (status.keyCount === undefined ? '–' : formatNumber(status.keyCount)),
    },
    {
      title: 'Drill',
      width: 110,
      from: 'tablet',
      cell: ({ status }) => (status.drill ? <Status word={status.drill.phase} /> : '–'),
    },
    {
      title: 'Taken',
      width: 80,
      cell: ({ metadata, status }) => <Age time={status.snapshotTime ?? metadata.creationTimestamp} />,
    },
  ];
  return (
    <>
      <DataTable label="Backups" columns={columns} rows={backups} keyOf={keyOf} empty={<Empty title="No backups" />} />
      {opened && <BackupDetails name={opened} onClose={() => open(undefined)} />}
    </>
  );
}

export function RestoreTable({ restores }: { restores: Restore[] }): ReactNode {
  const [opened, open] = useState<ObjectName>();
  const columns: Column<Restore>[] = [
    nameColumn('Restore', open),
    { title: 'State', width: 120, cell: ({ status }) => <Status word={status.phase} /> },
    { title: 'From', from: 'tablet', tucked: true, wrap: true, cell: ({ spec }) => describeSource(spec.source) },
    { title: 'Into', from: 'tablet', cell: ({ spec }) => spec.clusterTemplate.clusterName },
    { title: 'Started', width: 80, cell: ({ metadata }) => <Age time={metadata.creationTimestamp} /> },
  ];
  const none = <Empty title="No restores">Open a backup to restore it into a new cluster.</Empty>;
  return (
    <>
      <DataTable label="Restores" columns={columns} rows={restores} keyOf={keyOf} empty={none} />
      {opened && <RestoreProgress name={opened} onClose={() => open(undefined)} />}
    </>
  );
}

export function ScheduleStatus({ schedule: { spec, status } }: { schedule: Schedule }): ReactNode {
  if (spec.paused) return <Status word="Paused" tone="warn" />;
  const fault = status.conditions.find((condition) => condition.status === 'False');
  return (
    <span title={fault?.message}>
      {fault ? <Status word={fault.reason} tone="warn" /> : <Status word="Active" tone="good" />}
    </span>
  );
}

export function ScheduleTable({ schedules }: { schedules: Schedule[] }): ReactNode {
  const session = useSession();
  const [doomed, setDoomed] = useState<Schedule>();
  const columns: Column<Schedule>[] = [
    {
      title: 'Schedule',
      cell: ({ metadata }) => <QualifiedName namespace={metadata.namespace} name={metadata.name} />,
    },
    {
      title: 'State',
      width: '14%',
      from: 'tablet',
      tucked: true,
      cell: (schedule) => <ScheduleStatus schedule={schedule} />,
    },
    { title: 'When', from: 'tablet', cell: ({ spec }) => `${spec.schedule} (${spec.timeZone})` },
    { title: 'Keeps', from: 'tablet', tucked: true, wrap: true, cell: ({ spec }) => describeKeeping(spec) },
    { title: 'Last good', width: 90, from: 'desktop', cell: ({ status }) => <Age time={status.lastSuccessTime} /> },
    { title: 'Next', width: 80, cell: ({ status }) => <Age time={status.nextRunTime} ahead /> },
    {
      title: '',
      width: 146,
      cell: (schedule) =>
        session.may('operator', schedule.metadata.namespace) && (
          <EditButtons plural="backupschedules" metadata={schedule.metadata} onDelete={() => setDoomed(schedule)} />
        ),
    },
  ];
  return (
    <>
      <DataTable
        label="Schedules"
        columns={columns}
        rows={schedules}
        keyOf={keyOf}
        empty={<Empty title="No schedule">Without one, a cluster is backed up only when someone asks.</Empty>}
      />
      {doomed && (
        <FormDialog
          title={`Delete the schedule ${idOf(doomed.metadata)}`}
          form={{
            body: `It takes no more backups${doomed.spec.continuous ? ', and keeps no more changes' : ''}. Those that it has taken stay.`,
            action: 'Delete',
          }}
          submit={() =>
            api.DELETE('/api/v1/namespaces/{namespace}/backupschedules/{name}', { params: named(doomed.metadata) })
          }
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}
