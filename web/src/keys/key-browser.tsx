import { Button, Group, TextInput } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Folder, KeyRound, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, bodyOf, idOf, named } from '../api/client';
import { ONCE } from '../api/queries';
import type { KeyEntry, ObjectName } from '../api/types';
import { useSession } from '../session/session';
import { DataTable, type Column } from '../ui/data-table';
import { useUrlState } from '../ui/filters';
import { count } from '../ui/format';
import { Panel } from '../ui/layout';
import { LinkButton } from '../ui/links';
import { Empty, Loaded, More, Note } from '../ui/states';
import { ancestorsOf, bytesOf, decodeText, encodeText, isPlain, lastPartOf } from './bytes';
import { KeyValue } from './key-value';
import { ReadAt } from '../ui/read-at';

/** A key can have thousands of slashes. */
const CRUMBS = 8;

function Level({ cluster }: { cluster: ObjectName }): ReactNode {
  const [params, change] = useUrlState();
  const prefix = bytesOf(params.get('prefix') ?? '');
  const go = (bytes: string): void => change({ prefix: btoa(bytes), key: undefined }, { push: true });
  const level = useInfiniteQuery({
    queryKey: ['keys', idOf(cluster), prefix],
    queryFn: ({ pageParam }) => {
      const query = {
        ...(isPlain(prefix) ? { prefix } : { prefixBase64: btoa(prefix) }),
        continue: pageParam || undefined,
      };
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
            onClick={() => (type === 'prefix' ? go(bytesOf(keyBase64)) : change({ key: keyBase64 }, { push: true }))}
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

/** Every read is audited, so nothing here is read again unasked. */
export function KeyBrowser({ cluster }: { cluster: ObjectName }): ReactNode {
  const key = useUrlState()[0].get('key');
  if (!useSession().may('keys', cluster.namespace))
    return (
      <Empty title="You may not read this cluster’s keys">
        That is a permission of its own, readKeys. An admin can make a token that has it.
      </Empty>
    );
  return (
    <div className="columns keys">
      <Level cluster={cluster} />
      {key ? (
        <KeyValue key={key} cluster={cluster} keyBase64={key} />
      ) : (
        <div className="panel from-tablet">
          <Empty title="Choose a key to see its value">What you read here is recorded in the audit log.</Empty>
        </div>
      )}
    </div>
  );
}
