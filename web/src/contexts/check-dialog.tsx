import { Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import type { Input } from '../api/types';
import type { Field } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import type { Closable } from '../ui/dialog';
import { Status, type Tone } from '../ui/status';

type Check = Input<'ContextCheck'>['checks'][number];

const TONES: Record<Check['result'], Tone> = { Passed: 'good', Warning: 'warn', Failed: 'bad', Skipped: 'neutral' };

const FIELDS: Field[] = [
  { path: 'spec.targetNamespace', label: 'Namespace in the context', placeholder: 'default' },
  { path: 'spec.version', label: 'etcd version', placeholder: 'A recommended one' },
  { path: 'spec.storage.storageClassName', label: 'Storage class', placeholder: 'The context’s default' },
  { path: 'spec.image.repository', label: 'Image', placeholder: 'quay.io/coreos/etcd' },
];

function Results({ checks }: { checks: Check[] }): ReactNode {
  return (
    <Stack component="ul" gap={8} m={0} p={0} aria-label="Results">
      {checks.map(({ check, result, message, remedy }) => (
        <li key={check} style={{ display: 'grid', gridTemplateColumns: '84px minmax(0, 1fr)', alignItems: 'start' }}>
          <Status word={result} tone={TONES[result]} />
          <div className="wrap">
            <b style={{ fontWeight: 500 }}>{check}.</b> {message}
            {remedy && <Text c="dimmed">{remedy}</Text>}
          </div>
        </li>
      ))}
    </Stack>
  );
}

export function CheckDialog({ name, onClose }: Closable & { name: string }): ReactNode {
  const [checks, setChecks] = useState<Check[]>();
  const about = 'The hub runs a trial pod with a volume there, and removes both again. This takes up to a minute.';
  return (
    <FormDialog
      title={`Check the context ${name}`}
      form={{
        fields: FIELDS,
        body: checks ? <Results checks={checks} /> : about,
        action: checks ? 'Check again' : 'Check',
      }}
      submit={(body) => bodyOf(api.POST('/api/v1/contexts/{name}/check', { params: { path: { name } }, body }))}
      onDone={(report) => setChecks(report.checks)}
      onChange={() => setChecks(undefined)}
      onClose={onClose}
    />
  );
}
