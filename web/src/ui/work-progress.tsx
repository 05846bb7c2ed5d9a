import { Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { WorkProgress } from '../api/types';
import { formatBytes, inWords } from './format';

export function ProgressBar({ progress }: { progress: WorkProgress | undefined }): ReactNode {
  if (!progress) return null;
  const { stage, doneBytes = 0, totalBytes } = progress;
  return (
    <div>
      <Text size="xs" c="dimmed" mb={4}>
        {inWords(stage)}
        {totalBytes ? `: ${formatBytes(doneBytes)} of ${formatBytes(totalBytes)}` : ''}
      </Text>
      {totalBytes ? <Progress aria-label={stage} value={Math.min(100, (100 * doneBytes) / totalBytes)} /> : null}
    </div>
  );
}
