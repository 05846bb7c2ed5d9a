import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, bodyOf, idOf, named } from '../api/client';
import { ONCE } from '../api/queries';
import type { ChangePage, KeyChange, ObjectName } from '../api/types';
import { bytesOf } from '../keys/bytes';
import { DataTable, type Column } from '../ui/data-table';
import { ExactTime } from '../ui/exact-time';
import { useUrlState } from '../ui/filters';
import { count, formatBytes, formatTime } from '../ui/format';
import { tabPath } from '../ui/links';
import { ReadAt } from '../ui/read-at';
import { Caveats, Empty, Loaded, More } from '../ui/states';
import type { Span } from './span';

const PAGE_SIZE = 100;
/** A page is empty if the hub ran out of time before it found a match. Each costs it a few seconds. */
const EMPTY_PAGES_SKIPPED = 4;

async function readPage(cluster: ObjectName, span: Span, from: string, signal: AbortSignal): Promise<ChangePage> {
  const notes: string[] = [];
  for (let next = from, skipped = 0; ; skipped++) {
    const params = { ...named(cluster), query: { ...span, limit: PAGE_SIZE, continue: next || undefined } };
    const page = await bodyOf(api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/changes', { params, signal }));
    notes.push(...page.notes);
    if (page.items.length > 0 || !page.continue || skipped === EMPTY_PAGES_SKIPPED) return { ...page, notes };
    next = page.continue;
  }
}

function When({ change: { time, earliestTime } }: { change: KeyChange }): ReactNode {
  if (!time) return <span className="muted">Not known</span>;
  if (!earliestTime) return <ExactTime time={time} />;
  return (
    <span title={`The hub was catching up. It was made after ${formatTime(earliestTime)}.`}>
      By <ExactTime time={time} />
    </span>
  );
}

function What({ change: { type, version, sizeBytes = 0 } }: { change: KeyChange }): ReactNode {
  if (type === 'Delete')
    return (
      <span className="status" data-tone="bad">
        Deleted
      </span>
    );
  return `${version === 1 ? 'Created' : 'Updated'}, ${formatBytes(sizeBytes)}`;
}

/** A deleted key has no value at the revision of its deletion. */
const revisionWithValue = ({ type, revision }: KeyChange): number => (type === 'Delete' ? revision - 1 : revision);

function folderOf(keyBase64: string): string {
  const bytes = bytesOf(keyBase64);
  return btoa(bytes.slice(0, bytes.lastIndexOf('/') + 1));
}

/** The changes of a span, oldest first. Each leads to its value in the key browser. */
export function ChangeList({ cluster, span }: { cluster: ObjectName; span: Span }): ReactNode {
  const [params] = useUrlState();
  const changes = useInfiniteQuery({
    queryKey: ['changes', idOf(cluster), span],
    queryFn: ({ pageParam, signal }) => readPage(cluster, span, pageParam, signal),
    initialPageParam: '',
    getNextPageParam: (page) => page.continue,
    ...ONCE,
  });
  const isOfOneKey = (span.key ?? span.keyBase64) !== undefined;
  const linkTo = (change: KeyChange, text: ReactNode): ReactNode => {
    const [key, revision] = [change.keyBase64, revisionWithValue(change)];
    const place = isOfOneKey ? { prefix: params.get('prefix') ?? '', history: 'shown' } : { prefix: folderOf(key) };
    return (
      <Link to={tabPath(cluster, 'keys', { ...place, key, revision })} title={`${change.key} at revision ${revision}`}>
        {text}
      </Link>
    );
  };
  const what: Column<KeyChange> = { title: 'Change', width: 132, cell: (change) => <What change={change} /> };
  const when: Column<KeyChange> = { title: 'Time', from: 'tablet', tucked: true, cell: (one) => <When change={one} /> };
  const columns: Column<KeyChange>[] = isOfOneKey
    ? [{ title: 'Revision', cell: (change) => linkTo(change, change.revision) }, what, { ...when, width: '50%' }]
    : [
        { title: 'Key', wrap: true, cell: (change) => linkTo(change, <span className="mono">{change.key}</span>) },
        what,
        { title: 'Revision', width: 110, from: 'tablet', cell: ({ revision }) => revision },
        { ...when, width: 280 },
      ];
  return (
    <Loaded query={changes}>
      {({ pages }) => {
        const rows = pages.flatMap(({ items }) => items);
        const { since, until } = pages[0] ?? {};
        return (
          <>
            <Caveats notes={pages.flatMap(({ notes }) => notes)} />
            <DataTable
              label="Changes"
              columns={columns}
              rows={rows}
              keyOf={(_, index) => index}
              empty={
                <Empty title={changes.hasNextPage ? 'No change so far, but there is more to read' : 'No changes'} />
              }
            />
            <More query={changes} />
            <div className="more">
              <ReadAt query={changes}>
                {changes.hasNextPage && 'The first '}
                {count(rows.length, 'change')}
                {since && ` from ${formatTime(since)}`}
                {until && ` up to ${formatTime(until)}`}
              </ReadAt>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
