import { Button, Group, Text } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import { useChange } from '../api/queries';
import type { Operation } from '../api/types';
import { useSession } from '../session/session';
import { Age } from '../ui/age';
import { Dialog } from '../ui/dialog';
import { useUrlState } from '../ui/filters';
import { inWords } from '../ui/format';
import { LinkButton } from '../ui/links';
import { Caveats, Failure, Loaded, Note } from '../ui/states';
import { Status } from '../ui/status';
import { ProgressBar } from '../ui/work-progress';

function isUnderWay({ phase }: Operation): boolean {
  return phase === 'Pending' || phase === 'Running';
}

function useOperation(id: string): UseQueryResult<Operation> {
  return useQuery({
    queryKey: ['operation', id],
    queryFn: () => bodyOf(api.GET('/api/v1/operations/{id}', { params: { path: { id } } })),
    refetchInterval: ({ state }) => (state.data && !isUnderWay(state.data) ? 10_000 : 1000),
  });
}

/** Opens an operation through the URL, so that it can be linked to. Without an ID, closes the operation. */
export function useShowOperation(): (id?: string) => void {
  const [, change] = useUrlState();
  return (id) => change({ operation: id });
}

function Progress({ id, operation }: { id: string; operation: Operation }): ReactNode {
  const { phase, message, steps, progress, namespace, creationTime } = operation;
  const mayCancel = useSession().may('operator', namespace) && isUnderWay(operation);
  const cancel = useChange(() => api.POST('/api/v1/operations/{id}/cancel', { params: { path: { id } } }));
  const resume = useChange(() => api.POST('/api/v1/operations/{id}/resume', { params: { path: { id } } }));
  const isPaused = operation.reason === 'AwaitingResume';
  return (
    <>
      <div className="entry" role="status">
        <Status word={isPaused ? 'Paused' : phase} />
        <Text size="xs" c="dimmed" aria-live="off">
          started <Age time={creationTime} />
        </Text>
        <Text className="wrap">{message}</Text>
      </div>
      <ProgressBar progress={progress} />
      <Failure error={cancel.error ?? resume.error} />
      {mayCancel && (
        <Group justify="space-between">
          {isPaused ? (
            <Button loading={resume.isPending} onClick={() => resume.mutate()}>
              Resume
            </Button>
          ) : (
            <Text c="dimmed">It goes on if you close this.</Text>
          )}
          <Button
            variant="default"
            loading={cancel.isPending}
            disabled={cancel.isSuccess}
            onClick={() => cancel.mutate()}
          >
            {operation.type === 'Move' ? 'Cancel, and go back' : 'Stop before the next step'}
          </Button>
        </Group>
      )}
      <ol className="panel rows" aria-label="Steps">
        {steps.map((step, index) => (
          <li key={index} className="entry">
            <span>{step.description}</span>
            <Status word={step.phase} tone={step.phase === 'Pending' ? 'neutral' : undefined} />
            {step.message && <span className="muted">{step.message}</span>}
          </li>
        ))}
      </ol>
      <Caveats notes={operation.warnings} />
    </>
  );
}

function OpenOperation({ id }: { id: string }): ReactNode {
  const query = useOperation(id);
  const show = useShowOperation();
  return (
    <Dialog
      title={query.data ? `${inWords(query.data.type)}: ${query.data.namespace}/${query.data.cluster}` : 'Operation'}
      onClose={() => show()}
    >
      <Loaded query={query}>{(operation) => <Progress id={id} operation={operation} />}</Loaded>
    </Dialog>
  );
}

export function OperationDialog(): ReactNode {
  const id = useUrlState()[0].get('operation');
  return id && <OpenOperation id={id} />;
}

export function RunningOperation({ id }: { id: string }): ReactNode {
  const { data } = useOperation(id);
  const show = useShowOperation();
  if (!data) return null;
  const done = data.steps.filter(({ phase }) => phase === 'Completed').length;
  return (
    <Note tone="busy">
      <LinkButton onClick={() => show(id)}>
        {inWords(data.type)}, {done} of {data.steps.length} steps done
      </LinkButton>
      : {data.message}
    </Note>
  );
}
