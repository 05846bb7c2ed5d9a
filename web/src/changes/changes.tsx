import { Button, Group, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { queryClient } from '../api/queries';
import type { Cluster } from '../api/types';
import { NeedsKeys } from '../keys/needs-keys';
import { useUrlState } from '../ui/filters';
import { Panel } from '../ui/layout';
import { ChangeList } from './change-list';
import { Deletions } from './deletions';

/** The list starts with the oldest change, so the whole history would bury what has just happened. */
const DEFAULT_SINCE = '1h ago';

const FILTERS = [
  { name: 'prefix', label: 'Keys that begin with', placeholder: 'Every key', flex: '3 1 260px' },
  { name: 'since', label: 'Since', placeholder: DEFAULT_SINCE, flex: '2 1 120px' },
  { name: 'until', label: 'Until', placeholder: 'Now', flex: '2 1 120px' },
];

/** Every read is audited, so the filters apply only when they are sent. */
function Filters(): ReactNode {
  const [params, change] = useUrlState();
  const search = (data: FormData): void => {
    const entered = FILTERS.map(({ name }) => [name, data.get(name) as string] as const);
    if (entered.some(([name, text]) => text !== (params.get(name) ?? '')))
      change(Object.fromEntries(entered), { push: true });
    else for (const kind of ['changes', 'deletions']) void queryClient.resetQueries({ queryKey: [kind] });
  };
  return (
    <form role="search" action={search}>
      <Group align="flex-end" gap={8}>
        {FILTERS.map((filter) => {
          const text = params.get(filter.name) ?? '';
          return <TextInput key={filter.name + text} {...filter} defaultValue={text} autoCapitalize="off" />;
        })}
        <Button type="submit" variant="default" h={36}>
          Search
        </Button>
      </Group>
    </form>
  );
}

export function Changes({ cluster }: { cluster: Cluster }): ReactNode {
  const { prefix, since = DEFAULT_SINCE, until } = Object.fromEntries(useUrlState()[0]);
  const span = { prefix, since, until };
  return (
    <NeedsKeys namespace={cluster.metadata.namespace}>
      <Filters />
      <Deletions cluster={cluster} span={span} />
      <Panel title="Changes, oldest first">
        <ChangeList cluster={cluster.metadata} span={span} />
      </Panel>
    </NeedsKeys>
  );
}
