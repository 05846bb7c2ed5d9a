import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { invalid, type Refusal } from '../../../lib/errors.js';
import { usableBasesOf, type WindowRecord } from './window.entity.js';

/** With neither field, the latest point. */
export interface WantedPoint {
  time?: Date;
  revision?: number;
}

export interface WindowSpan {
  window: WindowRecord;
  from: { time: number; revision: number };
  to: { time: number; revision: number };
}

/** A window that has grown within this time is being recorded. */
const LIVE_MS = 30_000;

/** The windows that can be restored from, in the order given. */
export function spansOf(windows: WindowRecord[]): WindowSpan[] {
  return windows.flatMap((window) => {
    const base = usableBasesOf(window)[0]?.record;
    if (!base) return [];
    const from = { time: Date.parse(base.time), revision: base.facts.revision };
    return {
      window,
      from,
      to: { time: Math.max(from.time, Date.parse(window.toTime)), revision: window.head.revision },
    };
  });
}

export function isLive({ window, to }: WindowSpan): boolean {
  return !window.ending && Date.now() - to.time < LIVE_MS;
}

function measureOf({ time, revision = 0 }: WantedPoint): ['time' | 'revision', number] {
  return time ? ['time', +time] : ['revision', revision];
}

/** The newest window that has the point. A revision can be in several, if the data was replaced between them. */
export function spanWith(spans: WindowSpan[], wanted: WantedPoint): WindowSpan | undefined {
  if (!wanted.time && !wanted.revision) return spans.toSorted((a, b) => b.to.time - a.to.time)[0];
  const [by, value] = measureOf(wanted);
  const having = spans.filter(({ from, to }) => from[by] <= value && value <= to[by]);
  return having.find(({ window }) => window.ending?.fault !== 'Unsound') ?? having[0];
}

/** The window that is being recorded, if the point is past its end and may be in it within seconds. */
export function spanAwaiting(spans: WindowSpan[], wanted: WantedPoint): WindowSpan | undefined {
  const [by, value] = measureOf(wanted);
  return spans.find((span) => isLive(span) && value > span.to[by] && (by === 'revision' || value <= Date.now()));
}

export function outsideEveryWindow(name: ObjectName, spans: WindowSpan[], wanted: WantedPoint): Refusal {
  const [by, value] = measureOf(wanted);
  const path = value ? by : 'cluster';
  const [nearest] = spans
    .flatMap(({ from, to }) => [from, to])
    .sort((a, b) => Math.abs(a[by] - value) - Math.abs(b[by] - value));
  const remedy =
    'It takes an EtcdBackupSchedule with spec.continuous, and its first backup. On a new hub, apply the schedule that wrote the log.';
  if (!nearest) return invalid(path, `${qualifiedName(name)} has no recovery window. ${remedy}`);
  const asked = wanted.time?.toISOString() ?? `Revision ${value}`;
  const future = wanted.time && value > Date.now() ? ', and has yet to come' : '';
  const point = `${new Date(nearest.time).toISOString()}, at revision ${nearest.revision}`;
  return invalid(
    path,
    `${asked} is outside every recovery window of ${qualifiedName(name)}${future}. The nearest point is ${point}.`,
  );
}
