import 'uplot/dist/uPlot.min.css';
import { Group, Text, Title, useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import uPlot from 'uplot';
import { serverNow } from '../api/clock';
import type { HistoryPoint } from '../api/types';
import { Age } from '../ui/age';

type NumberField = {
  [Field in keyof HistoryPoint]-?: NonNullable<HistoryPoint[Field]> extends number ? Field : never;
}[keyof HistoryPoint];

export interface ChartKind {
  title: string;
  format: (value: number) => string;
  /** Ticks fall on powers of two. */
  isBinary?: boolean;
  /** A colour is the name of a CSS variable. */
  lines: { field: NumberField; label: string; colour: string; dashed?: boolean }[];
}

const HEIGHT = 150;
const POWERS_OF_TWO = Array.from({ length: 50 }, (_, power) => 2 ** power);

/** A step in which nobody polled breaks the line, instead of being drawn over. */
function withGaps(points: HistoryPoint[]): { seconds: number; point?: HistoryPoint }[] {
  return points.flatMap((point, index) => {
    const seconds = Date.parse(point.time) / 1000;
    const next = seconds + point.stepSeconds;
    const hasGap = Date.parse(points[index + 1]?.time ?? '') / 1000 > next;
    return hasGap ? [{ seconds, point }, { seconds: next }] : [{ seconds, point }];
  });
}

function optionsOf({ lines, format, isBinary }: ChartKind, rangeSeconds: number): Omit<uPlot.Options, 'width'> {
  // A canvas knows no CSS variables.
  const colourOf = (name: string) => (): string => getComputedStyle(document.documentElement).getPropertyValue(name);
  const axis = { stroke: colourOf('--muted'), font: "11px 'Inter Variable', sans-serif", ticks: { show: false } };
  const style: Intl.DateTimeFormatOptions =
    rangeSeconds > 86_400 ? { month: 'short', day: 'numeric' } : { timeStyle: 'short', hourCycle: 'h23' };
  return {
    height: HEIGHT,
    padding: [10, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      // The axis runs up to now, so that a line which has stopped is seen to have stopped.
      x: {
        range: ({ data }) => [
          Math.min(data[0][0] ?? Infinity, serverNow() / 1000 - rangeSeconds / 6),
          serverNow() / 1000,
        ],
      },
      y: { range: (_plot, _least, most) => [0, most * 1.1 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        space: 70,
        grid: { show: false },
        values: (_plot, ticks) => ticks.map((tick) => new Date(tick * 1000).toLocaleString(undefined, style)),
      },
      {
        ...axis,
        size: 62,
        grid: { stroke: colourOf('--line'), width: 1 },
        ...(isBinary && { incrs: POWERS_OF_TWO }),
        values: (_plot, ticks) => ticks.map(format),
      },
    ],
    series: [
      {},
      ...lines.map(({ colour, dashed }) => ({
        stroke: colourOf(colour),
        width: 1.5,
        dash: dashed ? [4, 4] : undefined,
        points: { size: 3, space: 24 },
      })),
    ],
  };
}

export function Chart({
  kind,
  points,
  rangeSeconds,
}: {
  kind: ChartKind;
  points: HistoryPoint[];
  rangeSeconds: number;
}): ReactNode {
  const { ref, width } = useElementSize();
  const canvas = useRef<HTMLDivElement>(null);
  const scheme = useComputedColorScheme();
  const [pointedAt, setPointedAt] = useState<HistoryPoint>();
  const steps = useMemo(() => withGaps(points), [points]);

  useEffect(() => {
    if (!canvas.current || width === 0) return undefined;
    const data: uPlot.AlignedData = [
      steps.map(({ seconds }) => seconds),
      ...kind.lines.map(({ field }) => steps.map(({ point }) => point?.[field] ?? null)),
    ];
    const hooks = { setCursor: [({ cursor }: uPlot) => setPointedAt(steps[cursor.idx ?? -1]?.point)] };
    const plot = new uPlot({ ...optionsOf(kind, rangeSeconds), width, hooks }, data, canvas.current);
    return () => plot.destroy();
  }, [kind, steps, rangeSeconds, width, scheme]);

  const shown = pointedAt ?? points.findLast((point) => kind.lines.some(({ field }) => point[field] !== undefined));
  return (
    <figure className="chart" ref={ref}>
      <figcaption>
        <Group justify="space-between">
          <Title order={3}>{kind.title}</Title>
          <Text size="xs" c="dimmed">
            <Age time={shown?.time} otherwise="no data" />
          </Text>
        </Group>
        <div className="legend">
          {kind.lines.map(({ field, label, colour }) => (
            <span key={field}>
              <i style={{ background: `var(${colour})` }} />
              <span className="muted">{label}</span> {shown?.[field] === undefined ? '–' : kind.format(shown[field])}
            </span>
          ))}
        </div>
      </figcaption>
      <div ref={canvas} role="img" aria-label={`${kind.title} over time`} style={{ height: HEIGHT }} />
    </figure>
  );
}
