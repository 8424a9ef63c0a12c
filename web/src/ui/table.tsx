// SPDX-License-Identifier: Apache-2.0
// A table of any length: only the rows on screen exist.

import { range } from 'd3-array';
import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../data/columns';
import type { Choice } from '../state';
import { useSize } from './size';

const ROW_HEIGHT = 24;
const SPARE_ROWS = 8;

export interface TableColumn<Row> {
  title: string;
  /** A track of a CSS grid. */
  width: string;
  numeric?: boolean;
  cell: (row: Row) => ComponentChildren;
  sortValue?: (row: Row) => number | string;
}

/** An order is a column's title, led by "-" for the reverse of its usual direction. */
function parseOrder(order: string) {
  return { title: order.replace(/^-/, ''), reversed: order.startsWith('-') };
}

export function sortRows<Row>(rows: Row[], columns: TableColumn<Row>[], order: string): Row[] {
  const { title, reversed } = parseOrder(order);
  const column = columns.find((entry) => entry.title === title);
  const sortValue = column?.sortValue;
  if (!sortValue) return rows;
  const sign = Boolean(column.numeric) === reversed ? 1 : -1;
  return rows
    .map((row) => ({ row, value: sortValue(row) }))
    .sort((a, b) => (a.value < b.value ? -sign : a.value > b.value ? sign : 0))
    .map(({ row }) => row);
}

export interface Sorting {
  order: string;
  setting: Choice<string>;
}

function Heading<Row>({ column, sorting }: { column: TableColumn<Row>; sorting?: Sorting }) {
  const { title, reversed } = parseOrder(sorting?.order ?? '');
  const active = title === column.title;
  const direction = Boolean(column.numeric) === reversed ? 'ascending' : 'descending';
  return (
    <div
      role="columnheader"
      class={column.numeric ? 'numeric' : ''}
      aria-sort={active ? direction : undefined}
    >
      {sorting && column.sortValue ? (
        <button
          onClick={() => (sorting.setting.value = (active && !reversed ? '-' : '') + column.title)}
        >
          {column.title}
        </button>
      ) : (
        column.title
      )}
    </div>
  );
}

interface TableProps<Row> {
  label: string;
  rows: Row[];
  columns: TableColumn<Row>[];
  selected?: Row;
  /** Without it, the arrows move a cursor of the table's own, and one click opens a row. */
  onSelect?: (row: Row) => void;
  /** Enter, or a double click. */
  onOpen?: (row: Row) => void;
  /** Returns whether it used the key. */
  onKey?: (row: Row, key: string) => boolean;
  sorting?: Sorting;
  empty?: string;
  /** Takes the arrow keys while nothing else in the view has the focus. */
  primary?: boolean;
}

export function Table<Row>({
  label,
  rows,
  columns,
  selected: given,
  onSelect,
  onOpen,
  onKey,
  sorting,
  empty,
  primary,
}: TableProps<Row>) {
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const { height } = useSize(box);
  const [top, setTop] = useState(0);
  const [cursor, setCursor] = useState<Row>();
  const selected = onSelect ? given : cursor;
  const select = (row: Row) => (onSelect ? onSelect(row) : setCursor(() => row));
  const current = selected === undefined ? -1 : rows.indexOf(selected);
  const page = Math.max(1, Math.floor(height / ROW_HEIGHT) - 2);

  useLayoutEffect(() => {
    if (!box.current || current < 0 || height === 0) return;
    const offset = current - box.current.scrollTop / ROW_HEIGHT;
    if (offset < 0 || offset > page)
      box.current.scrollTop = (current - Math.floor(page / 3)) * ROW_HEIGHT;
  }, [selected, height === 0]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== box.current) return;
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key];
    const row = rows[step ? clamp(current + step, 0, rows.length - 1) : current];
    if (row === undefined) return;
    if (step) select(row);
    else if (event.key === 'Enter') onOpen?.(row);
    else if (!onKey?.(row, event.key)) return;
    event.preventDefault();
  };

  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
  const shown = range(first, Math.min(rows.length, first + page + 2 * SPARE_ROWS));
  return (
    <div
      ref={box}
      class={primary ? 'table primary' : 'table'}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={current < 0 ? undefined : `${id}-${current}`}
      style={{
        '--columns': columns.map((column) => column.width).join(' '),
        '--row': `${ROW_HEIGHT}px`,
      }}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div role="row" class="heading">
        {columns.map((column) => (
          <Heading column={column} sorting={sorting} />
        ))}
      </div>
      {rows.length === 0 && <p class="empty">{empty ?? 'Nothing matches.'}</p>}
      <div
        role="rowgroup"
        style={{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}
      >
        {shown.map((index) => {
          const row = rows[index] as Row;
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === current}
              onClick={() => (onSelect ?? onOpen)?.(row)}
              onDblClick={() => onSelect && onOpen?.(row)}
            >
              {columns.map((column) => (
                <div role="gridcell" class={column.numeric ? 'numeric' : ''}>
                  {column.cell(row)}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
