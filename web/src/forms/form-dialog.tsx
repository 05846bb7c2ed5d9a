import { Button, Group, Stack, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useChange } from '../api/queries';
import { Dialog, type Closable } from '../ui/dialog';
import { Fields, FormFailure, type Field } from './fields';
import type { Draft } from './paths';

/** What a form asks and offers, given what has been entered so far. */
export interface Form {
  fields?: Field[];
  /** What will happen, shown below the fields. */
  body?: ReactNode;
  action: string;
  /** The action destroys data, so this name must be typed. */
  destroys?: string;
  disabled?: boolean;
}

interface Props<Result> extends Closable {
  title: string;
  initial?: Draft;
  form: Form | ((draft: Draft) => Form);
  submit: (draft: Draft) => Promise<Result>;
  /** By default, the dialog closes. */
  onDone?: (result: Result) => unknown;
  onChange?: (draft: Draft) => void;
  /** A refusal that came before submitting. */
  error?: Error | null;
}

export function FormDialog<Result>({
  title,
  initial = {},
  form,
  submit,
  onClose,
  onDone = onClose,
  onChange,
  error,
}: Props<Result>): ReactNode {
  const [draft, setDraft] = useState(initial);
  const [typedName, setTypedName] = useState('');
  const change = useChange(submit, onDone);
  const { fields = [], body, action, destroys, disabled } = typeof form === 'function' ? form(draft) : form;
  const isBlocked = disabled || (destroys !== undefined && typedName !== destroys);
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          // React passes the event up to the form that opened this dialog.
          event.stopPropagation();
          if (!isBlocked && !change.isPending) change.mutate(draft);
        }}
      >
        <Stack>
          {fields.length > 0 && (
            <Fields
              fields={fields}
              draft={draft}
              error={change.error ?? error}
              onChange={(next) => {
                setDraft(next);
                onChange?.(next);
                if (change.isError) change.reset();
              }}
            />
          )}
          {body}
          {destroys !== undefined && (
            <TextInput
              label={`Type ${destroys} to confirm`}
              autoComplete="off"
              autoCapitalize="off"
              value={typedName}
              onChange={(event) => setTypedName(event.target.value)}
            />
          )}
          <FormFailure fields={fields} error={change.error ?? error} />
          <Group justify="flex-end" gap={8}>
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={destroys === undefined ? undefined : 'danger'}
              disabled={isBlocked}
              loading={change.isPending}
            >
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}
