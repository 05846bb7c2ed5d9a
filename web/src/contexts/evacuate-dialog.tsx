import { Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api, bodyOf } from '../api/client';
import { ONCE, useContexts } from '../api/queries';
import type { Evacuation, Input } from '../api/types';
import type { Field } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import type { Draft } from '../forms/paths';
import { MODES } from '../operations/move-fields';
import type { Closable } from '../ui/dialog';
import { Caveats, Loading } from '../ui/states';
import { Evacuees } from './evacuees';

const TYPING_MS = 400;

const FIELDS: Field[] = [
  { path: 'concurrency', label: 'Clusters at once', kind: 'number', placeholder: '4' },
  { path: 'priorityLabel', label: 'Highest first, by the label', placeholder: 'etcdhub.dev/priority' },
  { path: 'spec.storage.storageClassName', label: 'Storage class there', placeholder: 'The same' },
];
const MODE: Field = { path: 'mode', label: 'How to move them', options: MODES };

/** An evacuation cannot be started until the hub has shown its plan. */
export function EvacuateDialog({ name, onClose }: Closable & { name: string }): ReactNode {
  const navigate = useNavigate();
  const [draft, setDraft] = useState<Draft>({});
  const [settled] = useDebouncedValue(draft, TYPING_MS);
  const reachable = (useContexts().data ?? []).filter(({ status }) => status.reachable).map((context) => context.name);
  const send = (body: Draft, dryRun: boolean): Promise<Evacuation> =>
    bodyOf(
      api.POST('/api/v1/contexts/{name}/evacuation', {
        params: { path: { name }, query: { dryRun: `${dryRun}` } },
        body: body as Input<'EvacuationRequest'>,
      }),
    );
  const { data: plan, error } = useQuery({
    queryKey: ['evacuation plan', name, draft],
    queryFn: () => send(draft, true),
    enabled: draft.to !== undefined && settled === draft,
    ...ONCE,
  });
  const confirm = plan?.clusters.some(({ type }) => type === 'Failover') ? name : undefined;
  const to = { path: 'to', label: 'To the context', required: true, options: reachable.filter((one) => one !== name) };
  const fields = reachable.includes(name) ? [to, ...FIELDS, MODE] : [to, ...FIELDS];
  const body = (
    <>
      <Text c="dimmed">
        Moves each cluster, or fails it over from its log or last backup if {name} does not answer.
      </Text>
      {!plan && draft.to !== undefined && !error && <Loading />}
      {plan && <Text>{plan.message}</Text>}
      {plan && plan.clusters.length > 0 && <Evacuees evacuation={plan} />}
      <Caveats notes={plan?.warnings ?? []} />
    </>
  );
  return (
    <FormDialog
      title={`Evacuate the context ${name}`}
      form={{ fields, body, action: 'Evacuate', disabled: !plan?.clusters.length, destroys: confirm }}
      error={error}
      onChange={setDraft}
      submit={() => send({ ...draft, confirm }, false)}
      onDone={() => {
        onClose();
        void navigate(`/contexts/${name}/evacuation`);
      }}
      onClose={onClose}
    />
  );
}
