import { NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { formatNumber } from './format';
import { Status, type Tone } from './status';

type Changes = Record<string, string | undefined>;

/** State that is kept in the URL, so that it can be shared and survives a reload. `push` makes a step for Back. */
export function useUrlState(): [URLSearchParams, (changes: Changes, options?: { push: boolean }) => void] {
  const [params, setParams] = useSearchParams();
  const change = (changes: Changes, { push } = { push: false }): void => {
    const next = new URLSearchParams(params);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setParams(next, { replace: !push, preventScrollReset: true });
  };
  return [params, change];
}

export function SearchFilter({
  name,
  label,
  delayMs = 80,
}: {
  name: string;
  label: string;
  delayMs?: number;
}): ReactNode {
  const [params, change] = useUrlState();
  const value = params.get(name) ?? '';
  const input = useRef<HTMLInputElement>(null);
  const publish = useDebouncedCallback((text: string) => change({ [name]: text }), delayMs);
  // The URL lags behind typing, so the input follows the URL only when something else has changed it.
  useEffect(() => {
    if (input.current && document.activeElement !== input.current) input.current.value = value;
  }, [value]);
  return (
    <TextInput
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search />}
      defaultValue={value}
      flex="20 1 260px"
      onChange={(event) => publish(event.target.value)}
    />
  );
}

export function ChoiceFilter({ name, options }: { name: string; options: string[] }): ReactNode {
  const [params, change] = useUrlState();
  const value = params.get(name) ?? '';
  const choices = value && !options.includes(value) ? [value, ...options] : options;
  return (
    <NativeSelect
      aria-label={`Filter by ${name}`}
      flex="1 1 140px"
      value={value}
      data={[{ value: '', label: `Any ${name}` }, ...choices]}
      onChange={(event) => change({ [name]: event.target.value })}
    />
  );
}

export interface Tile {
  value: string;
  label: string;
  tone: Tone;
  count: number;
}

/** Counts that filter when pressed. A count of zero has no colour, so that colour means something. */
export function CountFilter({ name, label, tiles }: { name: string; label: string; tiles: Tile[] }): ReactNode {
  const [params, change] = useUrlState();
  return (
    <div className="tiles" role="group" aria-label={label}>
      {tiles.map((tile) => {
        const isPressed = params.get(name) === tile.value;
        return (
          <button
            key={tile.value}
            type="button"
            className="panel tile"
            aria-pressed={isPressed}
            data-empty={tile.count === 0 || undefined}
            onClick={() => change({ [name]: isPressed ? undefined : tile.value })}
          >
            <Status word={tile.label} tone={tile.tone} />
            <span className="figure">{formatNumber(tile.count)}</span>
          </button>
        );
      })}
    </div>
  );
}
