import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { toServerTime } from '../api/clock';
import { Age } from './age';

interface Props {
  query: { dataUpdatedAt: number };
  /** What was read. */
  children?: ReactNode;
}

/** When a query was last answered. */
export function ReadAt({ query: { dataUpdatedAt }, children }: Props): ReactNode {
  if (dataUpdatedAt === 0) return null;
  return (
    <Text span size="xs" c="dimmed">
      {children ? <>{children}, read</> : 'Read'} <Age time={toServerTime(dataUpdatedAt)} />
    </Text>
  );
}
