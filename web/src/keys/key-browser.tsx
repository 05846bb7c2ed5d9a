import { Button, Group, Stack, TextInput } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Folder, KeyRound, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, bodyOf, idOf, named } from '../api/client';
import { ONCE } from '../api/queries';
import type { Cluster, KeyEntry, ObjectName } from '../api/types';
import { useUrlPoint, type Point } from '../recovery/point';
import { PointInput } from '../recovery/point-input';
import { DataTable, type Column } from '../ui/data-table';
import { useUrlState } from '../ui/filters';
import { count } from '../ui/format';
import { Panel } from '../ui/layout';
import { LinkButton } from '../ui/links';
import { Caveats, Empty, Loaded, More, Note } from '../ui/states';
import { ancestorsOf, bytesOf, decodeText, encodeText, lastPartOf, prefixFieldOf } from './bytes';
import { KeyHistory } from './key-history';
import { KeyValue } from './key-value';
import { NeedsKeys } from './needs-keys';
import { PastBanner } from './past-banner';
import { ReadAt } from '../ui/read-at';

/** A key can have thousands of slashes. */
const CRUMBS = 8;

function Level({ cluster, point }: { cluster: ObjectName; point?: Point }): ReactNode {
  const [params, change] = useUrlState();
  const prefix = bytesOf(params.get('prefix') ?? '');
  const go = (bytes: string): void =>
    change({ prefix: btoa(bytes), key: undefined, history: undefined }, { push: true });
  const level = useInfiniteQuery({
    queryKey: ['keys', idOf(cluster), prefix, point],
    queryFn: ({ pageParam }) => {
      const query = { ...prefixFieldOf(prefix), ...point, continue: pageParam || undefined };
      return bodyOf(
        api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/keys', { params: { ...named(cluster), query } }),
      );
    },
    initialPageParam: '',
    getNextPageParam: (page) => page.continue,
    ...ONCE,
  });
  const columns: Column<KeyEntry>[] = [
    {
      title: 'Name',
      cell: ({ type, key, keyBase64 }) => (
        <Group gap={8} wrap="nowrap" className="muted" title={key}>
          {type === 'prefix' ? <Folder /> : <KeyRound />}
          <LinkButton
            onClick={() =>
              type === 'prefix'
                ? go(bytesOf(keyBase64))
                : change({ key: keyBase64, history: undefined }, { push: true })
            }
          >
            <span className="mono">{lastPartOf(key)}</span>
          </LinkButton>
        </Group>
      ),
    },
    {
      title: 'Holds',
      width: 150,
      cell: (entry) => (
        <span className="muted">
          {entry.type === 'prefix' ? count(entry.count ?? 0, 'key') : `revision ${entry.modRevision}`}
        </span>
      ),
    },
  ];
  const refresh = (
    <Button
      variant="default"
      leftSection={<RefreshCw />}
      loading={level.isRefetching}
      onClick={() => void level.refetch()}
    >
      Read again
    </Button>
  );
  return (
    <Panel title="Keys" aside={refresh}>
      <form className="panel-body" action={(data) => go(encodeText(data.get('prefix') as string))}>
        <TextInput
          key={prefix}
          name="prefix"
          type="search"
          aria-label="Keys that begin with"
          placeholder="Keys that begin with…"
          defaultValue={decodeText(prefix)}
        />
        <Group component="nav" aria-label="Prefix" className="crumbs mono" gap={0} mt={6}>
          <LinkButton onClick={() => go('')}>All keys</LinkButton>
          {ancestorsOf(prefix)
            .slice(-CRUMBS)
            .map((ancestor) => (
              <LinkButton key={ancestor.length} onClick={() => go(ancestor)}>
                › {decodeText(lastPartOf(ancestor))}
              </LinkButton>
            ))}
        </Group>
      </form>
      <Loaded query={level}>
        {({ pages }) => (
          <>
            {pages.some(({ stale }) => stale) && (
              <Note tone="warn">The cluster has no quorum, so this is what one member holds.</Note>
            )}
            <Caveats notes={pages.flatMap(({ notes }) => notes ?? [])} />
            <DataTable
              label="Keys"
              columns={columns}
              rows={pages.flatMap(({ items }) => items)}
              keyOf={({ type, keyBase64 }) => type + keyBase64}
              empty={<Empty title={prefix ? 'No key begins with this' : 'The cluster has no keys'} />}
            />
            <More query={level} />
            <div className="more">
              <ReadAt query={level}>
                {count(pages[0]?.total ?? 0, 'key')} at revision {pages[0]?.revision}
              </ReadAt>
            </div>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Browser({ cluster }: { cluster: Cluster }): ReactNode {
  const { metadata } = cluster;
  const key = useUrlState()[0].get('key');
  const asked = useUrlPoint(metadata);
  const { point, isSettled } = asked;
  return (
    <>
      <PointInput label="As of" asked={asked} />
      {point && <PastBanner cluster={cluster} point={point} />}
      {isSettled && (
        <div className="columns keys">
          <Level cluster={metadata} point={point} />
          {key ? (
            <Stack key={key}>
              {/* A Secret that was revealed at one point is hidden again at the next. */}
              <KeyValue key={JSON.stringify(point)} cluster={metadata} keyBase64={key} point={point} />
              <KeyHistory cluster={metadata} keyBase64={key} />
            </Stack>
          ) : (
            <div className="panel from-tablet">
              <Empty title="Choose a key to see its value">What you read here is recorded in the audit log.</Empty>
            </div>
          )}
        </div>
      )}
    </>
  );
}

/** Every read is audited, so nothing here is read again unasked. */
export function KeyBrowser({ cluster }: { cluster: Cluster }): ReactNode {
  return (
    <NeedsKeys namespace={cluster.metadata.namespace}>
      <Browser cluster={cluster} />
    </NeedsKeys>
  );
}
