import { Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Operation } from '../api/types';
import { count } from '../ui/format';

const TONES = { Create: 'good', Revert: 'warn', Delete: 'bad', Skip: 'neutral' };

export function PlannedKeys({
  keys: { counts, isPartial, items },
}: {
  keys: NonNullable<Operation['keys']>;
}): ReactNode {
  const total = Object.values(counts).reduce((sum, amount) => sum + amount);
  if (total === 0 && !isPartial) return <Text fw={500}>No key would change.</Text>;
  return (
    <Stack gap={6}>
      <Title order={3}>
        {isPartial && 'At least '}
        {count(total, 'key')}
        {items.length < total && `, of which these are the first ${items.length.toLocaleString('en')}`}
      </Title>
      <ul className="code mono planned-keys" aria-label="Planned keys" tabIndex={0}>
        {items.map(({ action, key }, index) => (
          <li key={index}>
            <span className="status" data-tone={TONES[action]}>
              {action}
            </span>
            <span className="wrap">{key}</span>
          </li>
        ))}
      </ul>
    </Stack>
  );
}
