import { Group, Input, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Cluster } from '../api/types';
import type { Control, Field } from '../forms/fields';
import { valueAt, type Draft } from '../forms/paths';

type Share = NonNullable<Cluster['spec']['spread']>[number];

interface Choices {
  contexts: NonNullable<Field['options']>;
  /** Where the voters are without `spread`. The first context that is added joins them. */
  present: Share[];
}

const SIZES = [{ value: '0', label: 'None' }, '1', '2', '3', '4', '5', '6', '7'];

function Shares({ contexts, present, value, onChange, ...texts }: Control & Choices): ReactNode {
  const given = (Array.isArray(value) ? value : []) as Share[];
  const shares = given.length > 0 ? given : present;
  const isFree = (option: Choices['contexts'][number]): boolean =>
    shares.every(({ context }) => context !== (typeof option === 'string' ? option : option.value));
  const resize = (context: string, size: number): void => {
    const next = shares.flatMap((share) => (share.context !== context ? share : size > 0 ? { ...share, size } : []));
    onChange(next.length > 0 ? next : undefined);
  };
  const prefer = (context: string): void =>
    onChange(
      shares.map(({ preferLeader: _was, ...share }) =>
        share.context === context ? { ...share, preferLeader: true } : share,
      ),
    );
  return (
    <Input.Wrapper {...texts} labelElement="div">
      <Group gap={12} my={4}>
        {given.map(({ context, size }) => (
          <NativeSelect
            key={context}
            label={`Voters in ${context}`}
            data={SIZES}
            value={String(size)}
            onChange={({ target }) => resize(context, Number(target.value))}
          />
        ))}
        {given.length > 1 && (
          <NativeSelect
            label="Leader in"
            data={[{ value: '', label: 'Any' }, ...given.map(({ context }) => context)]}
            value={given.find(({ preferLeader }) => preferLeader)?.context ?? ''}
            onChange={({ target }) => prefer(target.value)}
          />
        )}
        {contexts.some(isFree) && (
          <NativeSelect
            label="Add a voter in"
            data={[{ value: '', label: 'Choose…' }, ...contexts.filter(isFree)]}
            value=""
            onChange={({ target }) => onChange([...shares, { context: target.value, size: 1 }])}
          />
        )}
      </Group>
    </Input.Wrapper>
  );
}

/** `options` are those of the form's field for one context. */
export function spreadField(draft: Draft, { options = [] }: Field): Field {
  const [context, size = 3] = [valueAt(draft, 'spec.context'), valueAt(draft, 'spec.size')];
  const present = typeof context === 'string' ? [{ context, size: Number(size) }] : [];
  return {
    path: 'spec.spread',
    label: 'Spread over contexts',
    help: 'With one voter in each of three, it loses no write when a context is lost.',
    whole: true,
    render: (control) => <Shares {...control} contexts={options} present={present} />,
  };
}
