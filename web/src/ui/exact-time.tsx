import type { ReactNode } from 'react';
import { formatTime } from './format';

export function ExactTime({ time }: { time: string }): ReactNode {
  return <time dateTime={time}>{formatTime(time)}</time>;
}
