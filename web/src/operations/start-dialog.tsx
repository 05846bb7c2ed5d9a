import { List, Text, Title } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, bodyOf, idOf, named } from '../api/client';
import { ONCE, useContexts } from '../api/queries';
import type { Cluster, Operation, OperationRequest } from '../api/types';
import { FormDialog } from '../forms/form-dialog';
import { valueAt, withValue, type Draft } from '../forms/paths';
import type { Closable } from '../ui/dialog';
import { Caveats, Loading } from '../ui/states';
import { OPERATIONS, type OperationType } from './operation-kinds';
import { useShowOperation } from './operation-progress';
import { PlannedKeys } from './planned-keys';

const TYPING_MS = 400;

function Plan({ plan }: { plan: Operation }): ReactNode {
  return (
    <>
      <div>
        <Title order={3}>Plan</Title>
        <List type="ordered" size="sm" mt={6} ps={26} spacing={4} aria-label="Plan" className="wrap">
          {plan.steps.map(({ description }, index) => (
            <List.Item key={index}>{description}</List.Item>
          ))}
        </List>
      </div>
      {plan.keys && <PlannedKeys keys={plan.keys} />}
      <Caveats notes={plan.warnings} />
    </>
  );
}

/** An operation cannot be started until the hub has shown its plan for exactly that request. */
export function StartDialog({
  cluster,
  type,
  initial = {},
  onClose,
}: Closable & { cluster: Cluster; type: OperationType; initial?: Draft }): ReactNode {
  const { metadata } = cluster;
  const { title, about, destroys, confirms, startsAsPlanned, requestOf, fields: fieldsOf } = OPERATIONS[type];
  const show = useShowOperation();
  const [draft, setDraft] = useState(initial);
  const contexts = useContexts();
  const fields = fieldsOf?.(cluster, draft, contexts) ?? [];
  // A field that another field has hidden again is left out.
  const entered = fields.reduce<Draft>((shown, { path }) => withValue(shown, path, valueAt(draft, path)), {});
  const request = requestOf ? requestOf(entered) : entered;
  const [settled] = useDebouncedValue(draft, TYPING_MS);
  const send = (body: Draft | undefined, dryRun: boolean): Promise<Operation> =>
    bodyOf(
      api.POST('/api/v1/namespaces/{namespace}/clusters/{name}/operations', {
        params: { ...named(metadata), query: { dryRun: `${dryRun}` } },
        body: { type, ...body } as OperationRequest,
      }),
    );
  const isFilledIn =
    request !== undefined && fields.every(({ path, required }) => !required || draft[path] !== undefined);
  const isAsked = isFilledIn && settled === draft;
  const planning = useQuery({
    queryKey: ['plan', idOf(metadata), type, draft],
    queryFn: () => send(request, true),
    enabled: isAsked,
    ...ONCE,
  });
  const { data: plan, error } = planning;
  const isDestructive = destroys === true || destroys?.(draft);
  const body = (
    <>
      <Text c="dimmed">{about}</Text>
      {plan ? <Plan plan={plan} /> : isFilledIn && !error && <Loading />}
    </>
  );
  return (
    <FormDialog
      title={`${title}: ${idOf(metadata)}`}
      initial={initial}
      form={{
        fields,
        body,
        action: 'Start',
        disabled: !plan,
        destroys: isDestructive && plan ? metadata.name : undefined,
      }}
      error={error}
      onChange={setDraft}
      submit={() =>
        send({ ...(startsAsPlanned ? plan?.request : request), ...(confirms && { confirm: metadata.name }) }, false)
      }
      onDone={({ id }) => {
        onClose();
        show(id);
      }}
      onClose={onClose}
    />
  );
}
