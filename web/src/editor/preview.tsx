import { Stack, Text, Title } from '@mantine/core';
import { structuredPatch } from 'diff';
import type { ReactNode } from 'react';
import { idOf } from '../api/client';
import type { AppliedItem, ApplyResult } from '../api/types';
import { Note } from '../ui/states';
import { toYaml } from './manifest';

type ObjectChange = NonNullable<AppliedItem['downstream']>[number]['objects'][number];

const OUTCOMES = { created: 'will be created', configured: 'will be changed', unchanged: 'is unchanged' };
const MARKS: Record<string, 'ins' | 'del'> = { '+': 'ins', '-': 'del' };

export function Diff({ label, before, after }: { label: string; before: string; after: string }): ReactNode {
  const lines = structuredPatch('', '', before, after, '', '', { context: 2 }).hunks.flatMap((hunk, index) => [
    ...(index > 0 ? [' …'] : []),
    ...hunk.lines.filter((line) => !line.startsWith('\\')),
  ]);
  if (lines.length === 0) return null;
  return (
    <pre className="code mono wrap diff" role="group" aria-label={label} tabIndex={0}>
      {lines.map((line, index) => {
        const Mark = MARKS[line.charAt(0)] ?? 'span';
        return <Mark key={index}>{line}</Mark>;
      })}
    </pre>
  );
}

function Change({ change: { action, kind, name, context, before, after } }: { change: ObjectChange }): ReactNode {
  const tone = action === 'delete' ? 'bad' : action === 'restart' ? 'warn' : 'neutral';
  const title = (
    <>
      <span className="status" data-tone={tone} style={{ minWidth: 52 }}>
        {action}
      </span>
      {kind} {name}
      {context && <span className="muted"> in {context}</span>}
    </>
  );
  if (!after) return <div style={{ paddingLeft: 14 }}>{title}</div>;
  return (
    <details>
      <summary>{title}</summary>
      <Diff label={`Change to ${kind} ${name}`} before={before ? toYaml(before) : ''} after={toYaml(after)} />
    </details>
  );
}

export function Preview({ result }: { result: ApplyResult }): ReactNode {
  return result.items.map((item) => (
    <Stack key={item.kind + idOf(item)} gap={8} className="wrap">
      <Title order={3}>
        {item.kind} {idOf(item)} {OUTCOMES[item.action]}
      </Title>
      {item.changes.length > 0 && <span className="mono muted">{item.changes.join(', ')}</span>}
      {item.summary && <Text>{item.summary}</Text>}
      {item.warnings?.map(({ path, message }) => (
        <Note key={path + message} tone="warn">
          <span className="mono">{path}</span>: {message}
        </Note>
      ))}
      {item.downstream?.map(({ cluster, context, objects, note, health }) => (
        <Stack key={cluster} gap={4}>
          {context && !objects[0]?.context && <Text c="dimmed">In the context {context}:</Text>}
          {note && (health === 'Healthy' ? <Text>{note}</Text> : <Note tone="warn">{note}</Note>)}
          {objects.map((change) => (
            <Change key={`${change.action} ${change.context} ${change.kind}/${change.name}`} change={change} />
          ))}
        </Stack>
      ))}
    </Stack>
  ));
}
