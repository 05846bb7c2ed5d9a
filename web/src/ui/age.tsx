import type { ReactNode } from 'react';
import { useClock } from '../api/clock';
import { formatDuration } from './format';

interface Props {
  time: string | undefined;
  /** The time is yet to come. */
  ahead?: boolean;
  /** What is shown when `time` is `undefined`. */
  otherwise?: ReactNode;
}

export function Age({ time, ahead, otherwise = '–' }: Props): ReactNode {
  const text = useClock((now) => {
    const elapsed = now - Date.parse(time ?? '');
    return ahead && elapsed < 0 ? `in ${formatDuration(-elapsed)}` : `${formatDuration(elapsed)} ago`;
  });
  if (!time) return otherwise;
  return (
    <time dateTime={time} title={time.replace('T', ' ').replace(/(\.\d+)?Z$/, ' UTC')}>
      {text}
    </time>
  );
}
