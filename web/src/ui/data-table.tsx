import { Table, VisuallyHidden } from '@mantine/core';
import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { memo, useLayoutEffect, useRef, useState, type ReactNode } from 'react';

export interface Column<Row> {
  /** The title is empty for a column of buttons. */
  title: string;
  cell: (row: Row) => ReactNode;
  /** Columns without a width share what is left. */
  width?: number | string;
  /** The narrowest screen that has room for the column. */
  from?: 'tablet' | 'desktop';
  /** On a phone the cell moves below the first cell, in every row or in some, unless the table is long. */
  tucked?: true | ((row: Row) => boolean);
  /** Long text takes more lines instead of being cut. */
  wrap?: boolean;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  keyOf: (row: Row, index: number) => string | number;
  /** Shown instead of a table with no rows. */
  empty?: ReactNode;
}

const ROW_HEIGHT = 39;
/** Up to this many rows, every row is in the page, where the browser's own search finds it. */
const DRAWN_WHOLE = 200;
/** Each change of rows lays the whole table out again, so rows come and go in blocks. */
const BLOCK = 8;

function Spacer({ height }: { height: number }): ReactNode {
  return height > 0 && <tr aria-hidden style={{ height }} />;
}

/** The rows of a long table must all have one height. */
function classOf<Row>({ from, wrap }: Column<Row>, isLong: boolean): string {
  return `${from ? `from-${from}` : ''} ${wrap && !isLong ? 'wrap' : ''}`;
}

function Cells<Row>({
  row,
  index,
  columns,
  isLong,
}: {
  row: Row;
  index: number;
  columns: Column<Row>[];
  isLong: boolean;
}): ReactNode {
  const tucked = isLong ? [] : columns.filter((column) => column.tucked === true || column.tucked?.(row));
  return (
    <tr aria-rowindex={index + 2} style={{ height: ROW_HEIGHT }}>
      {columns.map((column, position) => {
        const content = column.cell(row);
        return (
          <td
            key={column.title}
            className={classOf(column, isLong)}
            title={typeof content === 'string' ? content : undefined}
          >
            {content}
            {position === 0 &&
              tucked.map(({ title, cell }) => (
                <div key={title} className="phone-only muted wrap">
                  {cell(row)}
                </div>
              ))}
          </td>
        );
      })}
    </tr>
  );
}

/** Scrolling renders only the rows that come into view. */
const Line = memo(Cells) as typeof Cells;

/** Of a long table, only the rows in view are drawn. */
export function DataTable<Row>({ label, columns, rows, keyOf, empty }: Props<Row>): ReactNode {
  const body = useRef<HTMLTableSectionElement>(null);
  const [top, setTop] = useState(0);
  const isLong = rows.length > DRAWN_WHOLE;
  // oxlint-disable-next-line react-hooks/exhaustive-deps -- whatever is above the table may have moved it
  useLayoutEffect(() => {
    if (isLong && body.current) setTop(Math.round(body.current.getBoundingClientRect().top + scrollY));
  });
  const virtualizer = useWindowVirtualizer({
    enabled: isLong,
    count: Math.ceil(rows.length / BLOCK),
    estimateSize: () => BLOCK * ROW_HEIGHT,
    scrollMargin: top,
    overscan: 1,
    useFlushSync: false,
  });
  if (rows.length === 0) return empty;
  const inView = virtualizer.getVirtualItems();
  const first = isLong ? BLOCK * (inView[0]?.index ?? 0) : 0;
  const drawn = isLong ? rows.slice(first, first + BLOCK * inView.length) : rows;
  return (
    <Table className="table" aria-label={label} aria-rowcount={rows.length + 1}>
      <Table.Thead>
        <tr aria-rowindex={1}>
          {columns.map((column) => (
            <th key={column.title} scope="col" className={classOf(column, isLong)} style={{ width: column.width }}>
              {column.title || <VisuallyHidden>Actions</VisuallyHidden>}
            </th>
          ))}
        </tr>
      </Table.Thead>
      <Table.Tbody ref={body}>
        <Spacer height={first * ROW_HEIGHT} />
        {drawn.map((row, offset) => (
          <Line key={keyOf(row, first + offset)} row={row} index={first + offset} columns={columns} isLong={isLong} />
        ))}
        <Spacer height={(rows.length - first - drawn.length) * ROW_HEIGHT} />
      </Table.Tbody>
    </Table>
  );
}
