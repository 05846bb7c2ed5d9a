import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { contextsOf } from '../cluster/contexts-of';
import { ChoiceFilter, SearchFilter } from '../ui/filters';
import { Empty } from '../ui/states';
import type { FleetRow } from './rows';

export function FleetFilters({ rows }: { rows: FleetRow[] }): ReactNode {
  const valuesOf = (read: (cluster: FleetRow['cluster']) => string | string[]): string[] =>
    [...new Set(rows.flatMap(({ cluster }) => read(cluster)))].sort();
  return (
    <Group gap={8} role="search">
      <SearchFilter name="search" label="Search by name, cluster ID or label=value" />
      <ChoiceFilter name="namespace" options={valuesOf(({ metadata }) => metadata.namespace)} />
      <ChoiceFilter name="context" options={valuesOf(({ status }) => contextsOf(status))} />
      <ChoiceFilter name="provider" options={valuesOf(({ status }) => status.placement.provider)} />
    </Group>
  );
}

export function NoMatch(): ReactNode {
  const clear = (
    <Button component={Link} to={{ search: '' }} variant="default">
      Clear the filters
    </Button>
  );
  return <Empty title="Nothing matches these filters" action={clear} />;
}
