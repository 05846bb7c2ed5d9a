import { Button, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, bodyOf, idOf, named } from '../api/client';
import { ONCE } from '../api/queries';
import type { KeyEntry, ObjectName } from '../api/types';
import type { Point } from '../recovery/point';
import { Yaml } from '../ui/code';
import { formatBytes } from '../ui/format';
import { Facts, Panel } from '../ui/layout';
import { Empty, Loaded, Note } from '../ui/states';
import { bytesOf, hexDump, keyFieldOf, splitAtUnseen } from './bytes';
import { ReadAt } from '../ui/read-at';

const DUMPED_BYTES = 4096;
/** Text with more invisible characters than this is shown as bytes. */
const MOST_UNSEEN = 5000;

function marked(parts: string[]): ReactNode {
  return parts.map((part, index) =>
    index % 2 === 0 ? part : <mark key={index}>{`\\u{${part.codePointAt(0)?.toString(16)}}`}</mark>,
  );
}

function Content({ value }: { value: NonNullable<KeyEntry['value']> }): ReactNode {
  const { yaml, text, base64, sizeBytes } = value;
  if (yaml) return <Yaml label="The value" text={yaml} />;
  if (sizeBytes === 0) return <Text c="dimmed">The value is empty.</Text>;
  if (text === undefined && base64 === undefined) return null;
  const parts = splitAtUnseen(text ?? '');
  const isText = text !== undefined && parts.length <= 2 * MOST_UNSEEN;
  return (
    <>
      <pre className={`code mono ${isText ? 'wrap' : ''}`} role="group" aria-label="The value" tabIndex={0}>
        {isText ? marked(parts) : hexDump(bytesOf(base64 ?? '').slice(0, DUMPED_BYTES))}
      </pre>
      {!isText && sizeBytes > DUMPED_BYTES && <Text c="dimmed">These are the first {formatBytes(DUMPED_BYTES)}.</Text>}
    </>
  );
}

export function KeyValue({
  cluster,
  keyBase64,
  point,
}: {
  cluster: ObjectName;
  keyBase64: string;
  point?: Point;
}): ReactNode {
  const [reveal, setReveal] = useState(false);
  const query = { ...keyFieldOf(keyBase64), ...point, reveal: `${reveal}` } as const;
  const reading = useQuery({
    queryKey: ['key', idOf(cluster), query],
    queryFn: () =>
      bodyOf(api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/keys', { params: { ...named(cluster), query } })),
    ...ONCE,
  });

  return (
    <Panel title={point ? 'Value in the past' : 'Value'} aside={<ReadAt query={reading} />}>
      <Loaded query={reading}>
        {({ items: [entry], stale }) => {
          if (!entry?.value) return <Empty title="There is no such key now" />;
          const { key, value, createRevision, modRevision, version, lease } = entry;
          const facts: [string, ReactNode][] = [
            [
              'Key',
              <span key="key" className="mono wrap">
                {key}
              </span>,
            ],
            [
              'Value',
              `${formatBytes(value.sizeBytes)}, ${value.kind ? `${value.apiVersion} ${value.kind}` : value.format}`,
            ],
            ['Revision', `${modRevision}, version ${version}, created at ${createRevision}`],
            ['Lease', lease],
          ];
          return (
            <Stack gap="sm" className="panel-body">
              <Facts facts={facts} />
              {stale && <Note tone="warn">The cluster has no quorum, so this is what one member holds.</Note>}
              {value.note && !value.hidden && <Note>{value.note}</Note>}
              {value.hidden && (
                <Button variant="default" onClick={() => setReveal(true)}>
                  Reveal the Secret’s values
                </Button>
              )}
              <Content value={value} />
            </Stack>
          );
        }}
      </Loaded>
    </Panel>
  );
}
