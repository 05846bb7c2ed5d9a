import { Group, Input, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Cluster } from '../api/types';
import type { Control, Field } from '../forms/fields';

type Share = NonNullable<Cluster['spec']['spread']>[number];

const SIZES = ['0', '1', '2', '3', '4', '5', '6', '7'];

function Shares({ contexts, value, onChange, ...texts }: Control & { contexts: string[] }): ReactNode {
  const shares = (Array.isArray(value) ? value : []) as Share[];
  const names = [...new Set([...contexts, ...shares.map(({ context }) => context)])];
  const shareIn = (context: string): Share | undefined => shares.find((share) => share.context === context);
  const resize = (context: string, size: number): void => {
    const all = shareIn(context) ? shares : [...shares, { context, size }];
    const next = all
      .map((share) => (share.context === context ? { ...share, size } : share))
      .filter((share) => share.size > 0);
    onChange(next.length > 0 ? next : undefined);
  };
  const prefer = (context: string): void =>
    onChange(
      shares.map(({ preferLeader: _was, ...share }) =>
        share.context === context ? { ...share, preferLeader: true } : share,
      ),
    );
  return (
    <Input.Wrapper {...texts} labelElement="div" role="group" aria-label={texts.label}>
      <Group gap={12} my={4}>
        {names.map((context) => (
          <NativeSelect
            key={context}
            label={`Voters in ${context}`}
            data={SIZES}
            value={String(shareIn(context)?.size ?? 0)}
            onChange={({ target }) => resize(context, Number(target.value))}
          />
        ))}
        {shares.length > 1 && (
          <NativeSelect
            label="Leader in"
            data={[{ value: '', label: 'Any' }, ...shares.map(({ context }) => context)]}
            value={shares.find(({ preferLeader }) => preferLeader)?.context ?? ''}
            onChange={({ target }) => prefer(target.value)}
          />
        )}
      </Group>
    </Input.Wrapper>
  );
}

/** `context` is the form's field for one context, whose choices are those that the namespace may use. */
export function spreadField({ options = [] }: Field): Field {
  const contexts = options.map((option) => (typeof option === 'string' ? option : option.value));
  return {
    path: 'spec.spread',
    label: 'Spread over contexts',
    help: 'With one voter in each of three, it loses no write when a context is lost.',
    whole: true,
    render: (control) => <Shares {...control} contexts={contexts} />,
  };
}
