// SPDX-License-Identifier: Apache-2.0
import { at, rowsOf } from '../../data/columns';
import { hasSection } from '../../data/sections';
import { COST_TITLES, METRICS, totalKey, type CostKey } from '../../model/costs';
import { figures, matchesSearch, whole } from '../../model/figures';
import { state } from '../../state';
import { Choices, Loading, Missing, Toolbar } from '../../ui/controls';
import { costColumn, Figure } from '../../ui/figure';
import { ResetZoom } from '../../ui/flame_graph';
import { formatShare, plural } from '../../ui/format';
import { Legend, Signs } from '../../ui/marks';
import { Name } from '../../ui/names';
import { Warnings } from '../../ui/notices';
import { phoneWidth } from '../../ui/size';
import { sortRows, Table, type TableColumn } from '../../ui/table';
import { Facts } from '../../ui/tooltip';
import { chooseCompared, chosenFunction, comparison, formatChange, type Diff } from './comparison';
import { ColorKey, DiffFlameGraph } from './flame';

/** Only a change that `diff` believes in has a colour. */
function toneOf({ rows }: Diff, row: number, change: number): string {
  return !rows.changed[row] || change === 0 ? 'muted' : change > 0 ? 'slower' : 'faster';
}

function nameOf({ functions, rows }: Diff, row: number): string {
  return functions.name[at(rows.fn, row)] ?? '';
}

function figureColumns(diff: Diff): TableColumn<number>[] {
  const { rows, metric } = diff;
  const key = totalKey(diff.next, metric);
  const side = (title: string, costs: Diff['base']): TableColumn<number> => ({
    ...costColumn(key, (row: number) => at(costs[key], row)),
    title,
    cell: (row) => (
      <span>
        <Signs bits={at(costs.marks, row)} on={key} />
        <Figure kind={key} value={at(costs[key], row)} />
      </span>
    ),
  });
  const change: TableColumn<number> = {
    title: 'Change',
    width: '88px',
    numeric: true,
    sortValue: (row) => rows.change[row] ?? 0,
    cell: (row) => {
      const value = rows.change[row] ?? null;
      return (
        value !== null && (
          <data value={value} class={toneOf(diff, row, value)}>
            {formatChange(value)}
          </data>
        )
      );
    },
  };
  return [side('Base', diff.base), side('New', diff.next), change];
}

function columnsOf(diff: Diff): TableColumn<number>[] {
  const { rows, base, next, metric } = diff;
  const deltaColumn = (kind: CostKey): TableColumn<number> => {
    const delta = (row: number) => at(next[kind], row) - at(base[kind], row);
    return {
      ...costColumn(kind, delta),
      title: `Δ ${COST_TITLES[kind]}`,
      width: '108px',
      cell: (row) => (
        <span class={toneOf(diff, row, delta(row))}>
          <Figure kind={kind} value={delta(row)} change />
        </span>
      ),
    };
  };
  const noise: TableColumn<number> = {
    title: 'Noise',
    width: '72px',
    numeric: true,
    sortValue: (row) => rows.noise[row] ?? 0,
    cell: (row) =>
      rows.change[row] !== null && rows.noise[row] !== null && formatShare(rows.noise[row] ?? 0, 1),
  };
  return [
    {
      title: 'Function',
      width: 'minmax(min(220px, 40vw), 1fr)',
      sortValue: (row) => nameOf(diff, row),
      cell: (row) => <Name name={nameOf(diff, row)} />,
    },
    {
      title: 'Verdict',
      width: '104px',
      cell: (row) =>
        rows.verdict[row] && (
          <span class={rows.verdict[row] === 'starts here' ? 'tag loud' : 'tag'}>
            {rows.verdict[row]}
          </span>
        ),
    },
    ...(phoneWidth.value ? figureColumns(diff).reverse() : figureColumns(diff)),
    ...(diff.hasSeveralRuns ? [noise] : []),
    ...[...new Set<CostKey>([totalKey(next, metric), metric.self, 'calls'])]
      .filter((kind) => next[kind])
      .map(deltaColumn),
  ];
}

function Findings({ diff }: { diff: Diff }) {
  return (
    <section class="findings" aria-label="Findings">
      {diff.rows.paragraphs.map(({ lines: [first, ...rest] }) => (
        <div>
          <strong>{first}</strong>
          {rest.map((line) => (
            <p>{line}</p>
          ))}
        </div>
      ))}
    </section>
  );
}

function LoadedDiff({ diff }: { diff: Diff }) {
  const { rows } = diff;
  const columns = columnsOf(diff);
  const order = state.sort.value;
  const found = rowsOf(rows.fn).filter((row) => matchesSearch(nameOf(diff, row)));
  const runs = `Base: ${plural(diff.baseRuns, 'run')} · new: ${plural(diff.newRuns, 'run')}`;
  return (
    <>
      <div class="notices">
        <Warnings warnings={rows.warnings} />
      </div>
      <Toolbar
        hint={
          diff.hasSeveralRuns ? runs : `${runs} · several runs a side would tell signal from noise`
        }
      >
        <Choices
          label="Metric"
          choices={METRICS.filter(({ id }) => diff.comparisons.some(({ metric }) => metric === id))}
          chosen={diff.metric.id}
          onChoose={(id) => (state.metric.value = id)}
        />
        <ColorKey />
        <ResetZoom />
        {figures.value !== whole && <span class="tag">whole recordings, not filtered</span>}
      </Toolbar>
      <Findings diff={diff} />
      <div class="table-above">
        <Table
          label="Changes"
          rows={sortRows(found, columns, order)}
          columns={columns}
          selected={diff.rowOfFunction.get(chosenFunction(diff))}
          onSelect={(row) => chooseCompared(diff, at(rows.fn, row))}
          sorting={{ order, setting: state.sort }}
          primary
        />
      </div>
      <DiffFlameGraph diff={diff} />
      <Legend of={[rows.base.marks, rows.next.marks]} />
    </>
  );
}

/** The chosen function's row, for the bar under the view. */
export function ComparedFacts() {
  const diff = comparison.value;
  const row = diff?.rowOfFunction.get(chosenFunction(diff));
  if (!diff || row === undefined) return null;
  return <Facts facts={figureColumns(diff).map(({ title, cell }) => [title, cell(row)])} />;
}

export function DiffView() {
  if (!hasSection('diff')) {
    return (
      <Missing
        what="base to compare with"
        how="Give the runs from before a change, and the page shows where they differ."
        command="callspan html NEW --base OLD"
      />
    );
  }
  return comparison.value ? <LoadedDiff diff={comparison.value} /> : <Loading />;
}
