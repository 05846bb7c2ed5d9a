import { useState, type ReactNode } from 'react';
import { api, bodyOf, idOf } from '../api/client';
import { serverNow } from '../api/clock';
import type { Input, ObjectName } from '../api/types';
import type { Field } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { valueAt, type Draft } from '../forms/paths';
import { secretField } from '../forms/secret-field';
import type { Closable } from '../ui/dialog';
import { stampedName } from '../ui/format';
import { BackupDetails } from './backup-details';
import { PERIODS } from './descriptions';

const DESTINATION = { objectURLTemplate: 'file:///{{ .Namespace }}/{{ .ClusterName }}/{{ .Name }}.db' };

/** `path` is that of the destination in the manifest. */
function destinationFields(draft: Draft, path: string, namespace: string): Field[] {
  const url = `${path}.objectURLTemplate`;
  const isBucket = /^(s3|gs):/.test(String(valueAt(draft, url)));
  const given = (field: Field): boolean => isBucket || valueAt(draft, field.path) !== undefined;
  return [
    {
      path: url,
      label: 'Destination',
      required: true,
      whole: true,
      help: 'file:// is the hub’s backup folder. For a bucket, use s3://, gs:// or azblob://.',
    },
    ...[
      secretField({ path: `${path}.secretRef.name`, label: 'Bucket credentials' }, namespace, 'bucket'),
      { path: `${path}.endpoint`, label: 'Endpoint', placeholder: 'Amazon’s or Google’s' },
      { path: `${path}.region`, label: 'Region' },
    ].filter(given),
    { path: `${path}.compression`, label: 'Compression', options: [{ value: '', label: 'None' }, 'gzip'] },
    secretField({ path: `${path}.encryption.secretRef.name`, label: 'Encryption key' }, namespace, 'encryption'),
  ];
}

const NAME: Field = { path: 'metadata.name', label: 'Name', required: true, whole: true };

type Props = Closable & { cluster: ObjectName };

/** Starts a backup, and follows it. */
export function BackupDialog({ cluster, onClose }: Props): ReactNode {
  const { namespace, name } = cluster;
  const [started, setStarted] = useState<ObjectName>();
  if (started) return <BackupDetails name={started} onClose={onClose} />;
  return (
    <FormDialog
      title={`Back up ${idOf(cluster)}`}
      initial={{
        metadata: { name: stampedName(name, serverNow()) },
        spec: { source: { cluster: name }, destination: DESTINATION },
      }}
      form={(draft) => ({
        fields: [NAME, ...destinationFields(draft, 'spec.destination', namespace)],
        action: 'Start the backup',
      })}
      submit={(body) =>
        bodyOf(
          api.POST('/api/v1/namespaces/{namespace}/backups', {
            params: { path: { namespace } },
            body: body as Input<'EtcdBackupManifest'>,
          }),
        )
      }
      onDone={({ metadata }) => setStarted(metadata)}
      onClose={onClose}
    />
  );
}

export function ScheduleDialog({ cluster, onClose }: Props): ReactNode {
  const { namespace, name } = cluster;
  const spec = {
    schedule: '0 2 * * *',
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    backupTemplate: { source: { cluster: name }, destination: DESTINATION },
    retention: { keep: 14 },
  };
  const fields: Field[] = [
    NAME,
    { path: 'spec.schedule', label: 'Schedule', required: true, help: 'Cron, or such as @every 6h.' },
    { path: 'spec.timeZone', label: 'Time zone' },
    { path: 'spec.retention.keep', label: 'Backups to keep', kind: 'number', placeholder: 'All' },
    {
      path: 'spec.continuous.window',
      label: 'Continuous backup',
      placeholder: 'Off',
      help: 'How far back any second can be restored, such as 7d.',
    },
    ...PERIODS.map((period): Field => ({
      path: `spec.retention.${period}`,
      label: `Also keep ${period} backups`,
      kind: 'number',
      placeholder: 'None',
    })),
    {
      path: 'spec.drill.schedule',
      label: 'Drill schedule',
      placeholder: 'No drills',
      help: 'A drill restores the last good backup, and checks it.',
    },
  ];
  return (
    <FormDialog
      title={`Schedule backups of ${idOf(cluster)}`}
      initial={{ metadata: { name }, spec }}
      form={(draft) => ({
        fields: [...fields, ...destinationFields(draft, 'spec.backupTemplate.destination', namespace)],
        action: 'Create the schedule',
      })}
      submit={(body) =>
        api.POST('/api/v1/namespaces/{namespace}/backupschedules', {
          params: { path: { namespace } },
          body: body as Input<'EtcdBackupScheduleManifest'>,
        })
      }
      onClose={onClose}
    />
  );
}
