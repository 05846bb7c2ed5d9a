import type { ReactNode } from 'react';
import { toServerTime } from '../api/clock';
import { Age } from '../ui/age';

/** `time` is on the browser's clock. */
export function ReadAt({ time }: { time: number }): ReactNode {
  return (
    <>
      read <Age time={toServerTime(time)} />
    </>
  );
}
