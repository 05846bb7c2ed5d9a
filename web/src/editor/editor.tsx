import { Button, Group, SegmentedControl, Stack, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { idOf, sendYaml } from '../api/client';
import { useChange } from '../api/queries';
import type { ApplyResult } from '../api/types';
import { valueAt, type Draft } from '../forms/paths';
import { Yaml } from '../ui/code';
import { Panel } from '../ui/layout';
import { Empty, Failure, Loading, Note } from '../ui/states';
import { ClusterForm } from './cluster-form';
import { lossesOf } from './losses';
import { soleDocumentOf, toYaml } from './manifest';
import { Diff, Preview } from './preview';

/** Stores the text, or in a dry run only checks it. */
export type Store = (text: string, dryRun: boolean) => Promise<unknown>;

interface Props {
  initial: string;
  /** The manifest of the stored object that is edited. */
  stored?: string;
  /** The paths of the fields that the form may not change. */
  fixed?: string[];
  startsAs: 'Form' | 'YAML';
  /** By default, the text is applied. */
  store?: Store;
}

export function apply(text: string, dryRun: boolean): Promise<ApplyResult> {
  return sendYaml('POST', `/apply?dryRun=${dryRun}`, text);
}

/** Unlike `apply`, `create` never replaces an object that has the name already. */
export function create(text: string, dryRun: boolean): Promise<ApplyResult> {
  return sendYaml('POST', `/apply?createOnly=true&dryRun=${dryRun}`, text);
}

function pageOf({ items }: ApplyResult, draft: Draft | undefined): string {
  const [first, ...others] = items.filter(({ kind }) => kind !== 'Secret');
  if (!first || others.length > 0) return '/';
  const cluster = valueAt(draft, 'spec.cluster');
  const pages = {
    EtcdCluster: `/clusters/${idOf(first)}`,
    EtcdClusterSet: `/sets/${idOf(first)}`,
    EtcdBackup: '/backups/all',
    EtcdBackupSchedule: '/backups/schedules',
    EtcdBackupPolicy: '/backups/policies',
    EtcdRestore: '/backups/restores',
    EtcdUser: typeof cluster === 'string' ? `/clusters/${first.namespace}/${cluster}/users` : '/',
    Secret: '/',
  };
  return pages[first.kind];
}

/** The form and the YAML are two views of one text. Only a text that has been previewed can be saved. */
export function Editor({ initial, stored, fixed = [], startsAs, store }: Props): ReactNode {
  const navigate = useNavigate();

  const [text, setText] = useState(initial);
  const [view, setView] = useState<string>(startsAs);
  const [typedName, setTypedName] = useState('');
  const preview = useMutation({
    mutationFn: async (): Promise<ApplyResult> => {
      if (store === create) return create(text, true);
      await store?.(text, true);
      return apply(text, true);
    },
  });
  const result = preview.data;
  const save = useChange(
    () => (store ?? apply)(text, false),
    () => result && navigate(pageOf(result, soleDocumentOf(text))),
  );
  const edit = (next: string): void => {
    setText(next);
    setTypedName('');
    preview.reset();
    save.reset();
  };

  // A long paste is not parsed on each keystroke.
  const draft = text.length < 100_000 ? soleDocumentOf(text) : undefined;
  const hasForm = draft?.kind === 'EtcdCluster' && draft.apiVersion === 'etcdhub.dev/v1';
  const views = (
    <SegmentedControl
      size="xs"
      aria-label="Edit as"
      value={view}
      onChange={setView}
      data={[{ value: 'Form', label: 'Form', disabled: !hasForm }, 'YAML']}
    />
  );
  const losses = result && lossesOf(result.items, draft, soleDocumentOf(stored ?? ''));
  const destroys = losses?.phrase;
  const changesNothing = result?.items.every(({ action }) => action === 'unchanged');
  return (
    <div className="columns">
      <Panel title="Manifest" aside={views}>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            preview.mutate();
          }}
        >
          {view === 'Form' && draft ? (
            <ClusterForm draft={draft} fixed={fixed} error={preview.error} onChange={(next) => edit(toYaml(next))} />
          ) : (
            <>
              <Yaml label="Manifest" text={text} onChange={edit} />
              {preview.error && (
                <div className="more">
                  <Failure error={preview.error} />
                </div>
              )}
            </>
          )}
          <Group className="more" justify="flex-end">
            <Button type="submit" variant={result ? 'default' : undefined} loading={preview.isPending}>
              Preview
            </Button>
          </Group>
        </form>
      </Panel>
      <Panel title="What will change">
        {preview.isPending && <Loading />}
        {!result && !preview.isPending && (
          <Empty title="Nothing is stored until you have seen it">
            A preview checks the manifest, and asks each context what would change there.
          </Empty>
        )}
        {result && (
          <Stack className="panel-body">
            {stored && <Diff label="Change to the manifest" before={stored} after={text} />}
            <Preview result={result} />
            {losses?.warnings.map((warning) => (
              <Note key={warning} tone="warn">
                {warning}
              </Note>
            ))}
            {destroys && (
              <TextInput
                label={`Type ${destroys} to confirm`}
                autoComplete="off"
                value={typedName}
                onChange={(event) => setTypedName(event.target.value)}
              />
            )}
            <Failure error={save.error} />
            <Group justify="flex-end">
              <Button
                color={destroys && 'danger'}
                disabled={changesNothing || (destroys !== undefined && typedName !== destroys)}
                loading={save.isPending}
                onClick={() => save.mutate()}
              >
                Apply
              </Button>
            </Group>
          </Stack>
        )}
      </Panel>
    </div>
  );
}
