import { Text } from '@mantine/core';
import { useState, type CSSProperties, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import type { Activity, RecoveryWindow } from '../api/types';
import { count, formatNumber, formatTime } from '../ui/format';
import { describeStep, momentBefore, stepStartOf, ticksBetween } from './moments';

const LANES = [
  { field: 'puts', title: 'Puts', tone: 'busy' },
  { field: 'deletes', title: 'Deletes', tone: 'bad' },
] as const;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};

interface Props {
  activity: Activity;
  windows: RecoveryWindow[];
  chosen?: number;
  onChoose: (time: number) => void;
}

function describeWrites(activity: Activity, time: number): string {
  const start = stepStartOf(activity, time);
  const { puts = 0, deletes = 0 } = activity.items.find((item) => Date.parse(item.time) === start) ?? {};
  return `The log has ${count(puts, 'put')} and ${count(deletes, 'delete')} in ${describeStep(activity, start)}.`;
}

/** The windows and the writes on one axis of time, which is a slider. */
export function ActivityPlot({ activity, windows, chosen, onChoose }: Props): ReactNode {
  const [pointedAt, setPointedAt] = useState<number>();
  const [since, until] = [Date.parse(activity.since), Date.parse(activity.until)];
  const stepMs = 1000 * activity.stepSeconds;
  const within = (time: number): number => Math.min(Math.max(time, since), until);
  const percentOf = (time: number): number => (100 * (within(time) - since)) / (until - since);
  // Held by its right edge, a mark that is widened to be seen stays within the plot at the present.
  const spanning = (from: number, to: number): CSSProperties => ({
    right: `${100 - percentOf(to)}%`,
    width: `${percentOf(to) - percentOf(from)}%`,
  });
  const timeAt = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return within(Math.round(since + ((clientX - left) / width) * (until - since)));
  };
  const value = within(chosen ?? until);
  const onKeyDown = (event: KeyboardEvent): void => {
    const steps = KEY_STEPS[event.key];
    const ends: Record<string, number> = { Home: since, End: until };
    const next = steps ? value + steps * (event.shiftKey ? 1000 : stepMs) : ends[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    onChoose(within(next - (next % 1000)));
  };
  const described = pointedAt ?? (chosen === value ? chosen : undefined);
  return (
    <div>
      <div
        className="plot"
        role="slider"
        tabIndex={0}
        aria-label="Moment on the timeline"
        aria-valuemin={0}
        aria-valuemax={Math.round((until - since) / 1000)}
        aria-valuenow={Math.round((value - since) / 1000)}
        aria-valuetext={chosen === undefined ? 'None is chosen' : formatTime(chosen)}
        onKeyDown={onKeyDown}
        onClick={(event) => onChoose(momentBefore(activity, windows, timeAt(event)))}
        onMouseMove={(event) => setPointedAt(timeAt(event))}
        onMouseLeave={() => setPointedAt(undefined)}
      >
        {/* Each lane has its own scale, so that a busy cluster's puts cannot hide a mass deletion. */}
        {LANES.map(({ field, title, tone }) => {
          const most = Math.max(0, ...activity.items.map((item) => item[field]));
          return (
            <div key={field} data-tone={tone}>
              <b>{title}</b> <span className="muted">{most > 0 ? `up to ${formatNumber(most)} a bar` : 'none'}</span>
              <div className="lane">
                {activity.items.map(({ time, [field]: amount }) => {
                  const place = spanning(Date.parse(time), Date.parse(time) + stepMs);
                  return amount > 0 && <i key={time} style={{ ...place, height: `${(100 * amount) / most}%` }} />;
                })}
              </div>
            </div>
          );
        })}
        <div data-tone="good">
          <b>Restorable</b> <span className="muted">except where hatched</span>
          <div className="lane windows">
            {windows.map(({ fromTime, toTime }, index) => {
              const [from, to] = [Date.parse(fromTime), Date.parse(toTime)];
              return to >= since && <i key={index} style={spanning(from, to)} />;
            })}
          </div>
        </div>
        <div className="ticks muted">
          {ticksBetween(since, until).map(({ time, label }) => (
            <span key={time} style={{ '--at': `${percentOf(time)}%` } as CSSProperties}>
              {label}
            </span>
          ))}
        </div>
        {pointedAt !== undefined && <div className="cursor faint" style={{ left: `${percentOf(pointedAt)}%` }} />}
        {chosen !== undefined && chosen >= since && (
          <div className="cursor" style={{ left: `${percentOf(chosen)}%` }} />
        )}
      </div>
      <Text size="xs" c="dimmed" mt={4}>
        From {formatTime(since - (since % 1000))} to {formatTime(until - (until % 1000))}.
      </Text>
      <Text size="xs" c="dimmed">
        {described === undefined
          ? 'A click chooses the moment before a bar. The arrow keys move by a bar, or with Shift by a second.'
          : describeWrites(activity, described)}
      </Text>
    </div>
  );
}
