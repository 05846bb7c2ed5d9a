import { Button, TextInput } from '@mantine/core';
import { useEffect, useRef, type ReactNode } from 'react';
import { useUrlState } from '../ui/filters';
import type { AskedPoint } from './point';

/** Puts a time, or a number as a revision, into the URL. */
export function PointInput({ label, asked: { text, fault } }: { label: string; asked: AskedPoint }): ReactNode {
  const [, change] = useUrlState();
  const input = useRef<HTMLInputElement>(null);
  // A new input for each text would lose the focus.
  useEffect(() => {
    if (input.current) input.current.value = text;
  }, [text]);
  return (
    <form
      className="point-input"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = input.current?.value.trim() ?? '';
        const isRevision = /^\d+$/.test(typed);
        change({ time: isRevision ? undefined : typed, revision: isRevision ? typed : undefined }, { push: true });
      }}
    >
      <TextInput
        ref={input}
        label={label}
        placeholder="20m ago, 14:31 UTC, or a revision"
        error={fault}
        autoComplete="off"
        autoCapitalize="off"
        inputContainer={(field) => (
          <div>
            {field}
            <Button type="submit" variant="default" h={36}>
              Go
            </Button>
          </div>
        )}
      />
    </form>
  );
}
