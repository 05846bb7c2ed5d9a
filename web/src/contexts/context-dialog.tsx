import { Button, FileButton, Stack, Text, Textarea } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import type { Context, Input } from '../api/types';
import type { Control, Field } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import type { Draft } from '../forms/paths';
import type { Closable } from '../ui/dialog';
import { contextNamesIn, decodeFile, narrowedTo } from './kubeconfig';

/** More bytes than the hub takes, even as UTF-16, so that the hub refuses a larger file by its size. */
const READ_BYTES = 3 * 1024 * 1024;

function KubeconfigInput({ value, onChange, ...texts }: Control): ReactNode {
  const [isUnreadable, setUnreadable] = useState(false);
  const read = async (file: File | null): Promise<void> => {
    if (!file) return;
    const text = decodeFile(new Uint8Array(await file.slice(0, READ_BYTES).arrayBuffer()));
    setUnreadable(text === undefined);
    onChange(text);
  };
  return (
    <Stack gap={6} align="flex-start">
      <Textarea
        {...texts}
        error={isUnreadable && !value ? 'The file is not valid UTF-8 text. Save it as UTF-8.' : texts.error}
        w="100%"
        rows={5}
        spellCheck={false}
        classNames={{ input: 'mono' }}
        value={(value as string | undefined) ?? ''}
        onChange={(event) => onChange(event.target.value || undefined)}
      />
      <FileButton onChange={(file) => void read(file)}>
        {(props) => (
          <Button variant="default" {...props}>
            Read a file…
          </Button>
        )}
      </FileButton>
    </Stack>
  );
}

interface Props extends Closable {
  /** Without a context, the dialog adds one. */
  context?: Context;
}

export function ContextDialog({ context, onClose }: Props): ReactNode {
  const isClosed = context?.allowedNamespaces?.length === 0;
  const namesIn = ({ kubeconfig }: Draft): string[] =>
    typeof kubeconfig === 'string' ? contextNamesIn(kubeconfig) : [];
  const fieldsFor = (draft: Draft): Field[] => [
    { path: 'name', label: 'Name', required: true, disabled: context !== undefined, whole: true, placeholder: 'east' },
    {
      path: 'kubeconfig',
      label: 'Kubeconfig',
      whole: true,
      help: context
        ? 'Leave it empty to keep the stored one.'
        : 'With its certificates inline, as from kubectl config view --flatten.',
      render: (control) => <KubeconfigInput {...control} />,
    },
    // The file's current context may well be another cluster than the one that is meant.
    ...(namesIn(draft).length > 1
      ? [{ path: 'chosen', label: 'Which of its contexts', options: namesIn(draft), required: true, whole: true }]
      : []),
    {
      path: 'labels',
      label: 'Labels',
      kind: 'labels',
      placeholder: 'region=eu',
      help: 'A set chooses its contexts by these.',
    },
    {
      path: 'allowedNamespaces',
      label: 'Open to the namespaces',
      kind: 'list',
      placeholder: isClosed ? 'None' : 'All',
    },
  ];
  const put = (draft: Draft): Promise<unknown> => {
    const {
      name,
      chosen,
      kubeconfig: text,
      labels = {},
      allowedNamespaces = isClosed ? [] : null,
    } = draft as Input<'ContextRequest'> & { name: string; chosen: string };
    const kubeconfig = text && namesIn(draft).length > 1 ? narrowedTo(text, chosen) : text;
    return api.PUT('/api/v1/contexts/{name}', {
      params: { path: { name }, query: { createOnly: `${context === undefined}` } },
      body: { kubeconfig, labels, allowedNamespaces },
    });
  };
  const advice = (
    <Text size="xs" c="dimmed">
      The hub stores these credentials, encrypted. To give it an account of its own with no more rights than it needs,
      run <code>etcdhub context add NAME --service-account</code> instead.
    </Text>
  );
  return (
    <FormDialog
      title={context ? `Edit the context ${context.name}` : 'Add a context'}
      initial={context && { name: context.name, labels: context.labels, allowedNamespaces: context.allowedNamespaces }}
      form={(draft) => ({ fields: fieldsFor(draft), body: advice, action: context ? 'Save' : 'Add' })}
      submit={put}
      onClose={onClose}
    />
  );
}
