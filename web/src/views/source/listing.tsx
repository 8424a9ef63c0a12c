// SPDX-License-Identifier: Apache-2.0
// One file, with the costs of each line beside its text.
import { batch } from '@preact/signals';
import { greatest, max, range } from 'd3-array';
import { useMemo } from 'preact/hooks';
import { at } from '../../data/columns';
import { NONE } from '../../data/schema';
import type { CostKey } from '../../model/costs';
import { state } from '../../state';
import { costColumn, Figure, Share } from '../../ui/figure';
import { Code, highlightLines } from '../../ui/highlight';
import { Signs } from '../../ui/marks';
import { FunctionName } from '../../ui/names';
import { phoneWidth } from '../../ui/size';
import { Table, type TableColumn } from '../../ui/table';
import { lineCost, lineMetric, type File, type Spot } from './files';

const CHARACTER_WIDTH = 7.6;

/** The row of the chosen function if the line is part of it, or else of the costliest. */
function mainRow({ file, line }: Spot): number {
  const rows = file.rowsAt.get(line) ?? [];
  return (
    rows.find((row) => file.fn[row] === state.fn.value) ??
    greatest(rows, (row) => at(file.costs[lineMetric.value.self], row)) ??
    NONE
  );
}

export function goToLine(spot: Spot): void {
  batch(() => {
    state.fn.value = spot.file.fn[mainRow(spot)] ?? state.fn.value;
    state.file.value = spot.file.index;
    state.line.value = spot.line;
  });
}

function costColumns(file: File, byLine: boolean, all: number): TableColumn<number>[] {
  const { self, total } = lineMetric.value;
  const hottest = max(file.rowsAt.keys(), (line) => lineCost({ file, line }, self)) || 1;
  const column = (key: CostKey): TableColumn<number> => ({
    ...costColumn(key, () => 0, key === self),
    ...(byLine && key === 'calls' && { title: 'Hits' }),
    ...(byLine && key === total && { title: 'With callees' }),
    cell: (line) => {
      const rows = file.rowsAt.get(line);
      if (!rows) return null;
      const row = mainRow({ file, line });
      // The functions of one line may call each other, so their totals cannot be added.
      const value = key === total ? at(file.costs[key], row) : lineCost({ file, line }, key);
      const signs = <Signs bits={at(file.costs.marks, row)} on={key} />;
      if (key === self) {
        return (
          <span class="heat" style={{ '--heat': Math.sqrt(value / hottest) }}>
            {signs}
            <Share kind={key} value={value} whole={all} />
          </span>
        );
      }
      const isPart = key === total && rows.length > 1;
      return (
        <span
          title={isPart ? `Of one of the ${rows.length} functions that have this line` : undefined}
        >
          {isPart && '≥'}
          {signs}
          <Figure kind={key} value={value} />
        </span>
      );
    },
  });
  const keys = new Set<CostKey>(phoneWidth.value ? [self] : ['calls', total, self]);
  return [...keys].filter((key) => file.costs[key]).map(column);
}

/** `all` is what the shares are of. */
export function Listing({
  file,
  line: selected,
  byLine,
  all,
}: Spot & { byLine: boolean; all: number }) {
  const text = useMemo(() => (file.text === null ? null : highlightLines(file.text)), [file]);
  const lines = useMemo(
    () => (text ? range(1, text.length + 1) : [...file.rowsAt.keys()].sort((a, b) => a - b)),
    [file],
  );
  const longest = useMemo(
    () => max(file.text?.split('\n') ?? [], (line) => line.replaceAll('\t', '    ').length) ?? 0,
    [file],
  );
  const columns: TableColumn<number>[] = [
    ...costColumns(file, byLine, all),
    {
      title: 'Line',
      width: '56px',
      numeric: true,
      cell: (line) => <span class="muted">{line}</span>,
    },
    {
      title: file.path,
      width: `minmax(${CHARACTER_WIDTH * Math.max(40, longest + 4)}px, 1fr)`,
      cell: (line) =>
        text ? (
          <Code pieces={text[line - 1]} />
        ) : (
          <FunctionName fn={file.fn[mainRow({ file, line })] ?? NONE} />
        ),
    },
  ];
  return (
    <div class="listing">
      {file.problem && (
        <p class="notice" role="note">
          {file.problem}
        </p>
      )}
      <Table
        label="Source"
        rows={lines}
        columns={columns}
        selected={selected}
        onSelect={(line) => goToLine({ file, line })}
        empty="No line of this file has costs: they count at the lines that call into it."
        primary
      />
    </div>
  );
}
