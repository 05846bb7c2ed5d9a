import { Button, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { api, bodyOf, idOf, named } from '../api/client';
import { serverNow } from '../api/clock';
import { useContexts, useProviders } from '../api/queries';
import type { Input, ObjectName, Restore } from '../api/types';
import { contextField } from '../forms/context-field';
import type { Field } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { valueAt, type Draft } from '../forms/paths';
import { useSession } from '../session/session';
import { Dialog, type Closable } from '../ui/dialog';
import { formatTime, stampedName } from '../ui/format';
import { Facts } from '../ui/layout';
import { clusterPath } from '../ui/links';
import { Loaded } from '../ui/states';
import { Status } from '../ui/status';
import { ProgressBar } from '../ui/work-progress';
import { describeSource } from './descriptions';

const NAME = 'spec.clusterTemplate.clusterName';
const SPEC = 'spec.clusterTemplate.spec';

export function RestoreProgress({ name, onClose }: Closable & { name: ObjectName }): ReactNode {
  const query = useQuery({
    queryKey: ['restore', idOf(name)],
    queryFn: () => bodyOf(api.GET('/api/v1/namespaces/{namespace}/restores/{name}', { params: named(name) })),
    refetchInterval: 1000,
  });
  return (
    <Dialog title={`Restore ${idOf(name)}`} onClose={onClose}>
      <Loaded query={query}>
        {({ spec: { clusterTemplate, source }, status }) => (
          <>
            <div role="status">
              <Status word={status.phase === 'Pending' ? 'Running' : status.phase} />
              <Text className="wrap">{status.message}</Text>
            </div>
            <Facts
              facts={[
                ['From', describeSource(source)],
                ['Data as of', status.snapshotTime && formatTime(status.snapshotTime)],
                ['At revision', status.snapshotRevision],
              ]}
            />
            <ProgressBar progress={status.progress} />
            <Group justify="flex-end">
              {status.phase === 'Pending' && <Text c="dimmed">It goes on if you close this.</Text>}
              {status.phase === 'Completed' && (
                <Button
                  component={Link}
                  to={clusterPath({ ...name, name: clusterTemplate.clusterName })}
                  onClick={onClose}
                >
                  Open {clusterTemplate.clusterName}
                </Button>
              )}
            </Group>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

interface Props extends Closable {
  /** The backup, or the cluster whose log is read. */
  from: ObjectName;
  source: Restore['spec']['source'];
  etcdVersion?: string;
  onFinished?: () => void;
}

export function RestoreDialog({
  from,
  source,
  etcdVersion = 'That of the data',
  onClose,
  onFinished = onClose,
}: Props): ReactNode {
  const { namespace, name } = from;
  const [started, setStarted] = useState<ObjectName>();
  const { defaultContext: context } = useSession().hub;
  const contexts = useContexts();
  const providers = (useProviders().data ?? []).filter(({ supports }) => supports.restores);
  if (started) return <RestoreProgress name={started} onClose={onFinished} />;
  const fields: Field[] = [
    { path: NAME, label: 'New cluster’s name', required: true },
    contextField(`${SPEC}.context`, contexts, namespace),
    { path: `${SPEC}.provider`, label: 'Provider', options: providers.map(({ type }) => type) },
    { path: `${SPEC}.size`, label: 'Members', kind: 'number', options: ['1', '3', '5', '7'] },
    { path: `${SPEC}.version`, label: 'etcd version', placeholder: etcdVersion },
    { path: `${SPEC}.targetNamespace`, label: 'Namespace in the context', placeholder: namespace },
    { path: `${SPEC}.storage.size`, label: 'Volume size', placeholder: 'Enough for the backup' },
    { path: `${SPEC}.storage.storageClassName`, label: 'Storage class', placeholder: 'The context’s default' },
  ];
  const start = (draft: Draft): Promise<Restore> => {
    // The restore's name comes from its source's name, which is known to be valid.
    const body = { ...draft, metadata: { name: stampedName(name, serverNow()) } } as Input<'EtcdRestoreManifest'>;
    return bodyOf(api.POST('/api/v1/namespaces/{namespace}/restores', { params: { path: { namespace } }, body }));
  };
  return (
    <FormDialog
      title={`Restore ${namespace}/${describeSource(source)}`}
      initial={{
        spec: { source, clusterTemplate: { spec: { provider: 'native', size: 3, context } } },
      }}
      form={(draft) => ({
        fields,
        body: (
          <Text c="dimmed">
            A restore makes a new cluster, {namespace}/{(valueAt(draft, NAME) as string | undefined) ?? '…'}. No data is
            overwritten. Its pod settings, flags, image and login are those of the backup’s cluster.
          </Text>
        ),
        action: 'Start the restore',
      })}
      submit={start}
      onDone={({ metadata }) => setStarted(metadata)}
      onClose={onClose}
    />
  );
}
