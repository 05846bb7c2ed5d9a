import { Button, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useParams } from 'react-router';
import { api, bodyOf, problemOf } from '../api/client';
import { QUICKLY, useChange } from '../api/queries';
import { PageHeading } from '../ui/layout';
import { Empty, Failure, Loaded } from '../ui/states';
import { Status } from '../ui/status';
import { EvacuateDialog } from './evacuate-dialog';
import { Evacuees } from './evacuees';

/** Follows a context's last evacuation. */
export function EvacuationPage(): ReactNode {
  const { name = '' } = useParams();
  const [isAsking, setAsking] = useState(false);
  const params = { path: { name } };
  const query = useQuery({
    queryKey: ['evacuation', name],
    queryFn: () => bodyOf(api.GET('/api/v1/contexts/{name}/evacuation', { params })),
    ...QUICKLY,
  });
  const cancel = useChange(() => bodyOf(api.POST('/api/v1/contexts/{name}/evacuation/cancel', { params })));
  return (
    <>
      <PageHeading title={`Evacuation of ${name}`} about={query.data && `To the context ${query.data.request.to}.`}>
        {query.data?.phase === 'Running' ? (
          <Button variant="default" loading={cancel.isPending} onClick={() => cancel.mutate()}>
            Begin no further cluster
          </Button>
        ) : (
          <Button onClick={() => setAsking(true)}>Evacuate…</Button>
        )}
      </PageHeading>
      <Failure error={cancel.error} />
      {problemOf(query.error)?.code === 'NotFound' ? (
        <div className="panel">
          <Empty title="This context has not been evacuated" />
        </div>
      ) : (
        <Loaded query={query}>
          {(evacuation) => (
            <>
              <Group gap={12} role="status">
                <Status word={evacuation.phase} />
                {evacuation.message}
              </Group>
              <Evacuees evacuation={evacuation} />
            </>
          )}
        </Loaded>
      )}
      {isAsking && <EvacuateDialog name={name} onClose={() => setAsking(false)} />}
    </>
  );
}
