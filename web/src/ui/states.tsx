import { Group, Button, Skeleton, Stack, Text } from '@mantine/core';
import type { UseInfiniteQueryResult, UseQueryResult } from '@tanstack/react-query';
import { Info } from 'lucide-react';
import { use, type ReactNode } from 'react';
import { problemOf } from '../api/client';
import { useIsOlder } from '../api/clock';
import { ICONS, StaleContext, type Tone } from './status';

/** This limit is longer than any poll takes to come round. */
const OUTDATED_MS = 45_000;

export function Note({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  const Icon = tone === 'neutral' ? Info : ICONS[tone];
  return (
    <div className="note" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

/** The text of a note, with the buttons that act on it. */
export function Offer({ text, children }: { text: string; children: ReactNode }): ReactNode {
  return (
    <Group gap={8} className="offer">
      <span style={{ flex: '1 1 320px' }}>{text}</span>
      {children}
    </Group>
  );
}

/** What the hub says that an answer may lack. Several pages may say the same. */
export function Caveats({ notes }: { notes: string[] }): ReactNode {
  return [...new Set(notes)].map((note) => (
    <Note key={note} tone="warn">
      {note}
    </Note>
  ));
}

interface FailureProps {
  error: Error | null | undefined;
  retry?: () => unknown;
  /** Whether a field shows the problem at this path itself. */
  isShown?: (path: string) => boolean;
}

export function Failure({ error, retry, isShown }: FailureProps): ReactNode {
  if (!error) return null;
  const problems = problemOf(error)?.errors;
  const others = problems?.filter(({ path }) => !isShown?.(path));
  return (
    <Note tone="bad">
      {!others && error.message}
      {others?.length === 0 && 'Correct the marked fields.'}
      <ul>
        {others?.map(({ line, path, message }, index) => (
          <li key={index}>
            {line && !isShown && `Line ${line}: `}
            {path && <span className="mono">{path}: </span>}
            {message}
          </li>
        ))}
      </ul>
      {retry && (
        <Button variant="default" mt={8} onClick={() => retry()}>
          Try again
        </Button>
      )}
    </Note>
  );
}

export function Empty({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <Stack align="center" ta="center" gap={6} px="md" py={36}>
      <Text fw={600} className="wrap">
        {title}
      </Text>
      {children && (
        <Text c="dimmed" maw={520} className="wrap">
          {children}
        </Text>
      )}
      {action && <div style={{ marginTop: 8 }}>{action}</div>}
    </Stack>
  );
}

export function Loading(): ReactNode {
  return (
    <Stack gap={12} p="md" role="status" aria-label="Loading">
      {['70%', '90%', '55%'].map((width) => (
        <Skeleton key={width} height={14} width={width} />
      ))}
    </Stack>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data> | UseInfiniteQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Shows a query's loading and error states. What can no longer be refreshed stays in view, and is marked as old. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const { data, error, refetch, dataUpdatedAt } = query;
  const isKnownStale = use(StaleContext);
  const isOld = useIsOlder(dataUpdatedAt, OUTDATED_MS);
  const isGone = problemOf(error)?.code === 'NotFound';
  if (data === undefined || isGone)
    return error ? <Failure error={error} retry={!isGone ? refetch : undefined} /> : <Loading />;
  return (
    <StaleContext value={isKnownStale || isOld || error !== null}>
      {error && !isKnownStale && (
        <Note tone="warn">
          {error.message} This is what it said at {new Date(dataUpdatedAt).toLocaleTimeString()}.
        </Note>
      )}
      {children(data)}
    </StaleContext>
  );
}

export function More({ query }: { query: UseInfiniteQueryResult }): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <div className="more">
      <Button variant="default" loading={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
        Show more
      </Button>
    </div>
  );
}
