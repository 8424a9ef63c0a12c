// SPDX-License-Identifier: Apache-2.0
// What changed since the base. Here a function is a row of the comparison's own table of functions,
// which also has those that only the base ran.
import { computed } from '@preact/signals';
import { at, rowsOf } from '../data/columns';
import { NONE, type Comparison } from '../data/schema';
import { hasSection, lazySection } from '../data/sections';
import {
  COST_TITLES,
  METRICS,
  totalKey,
  WALL,
  withWaiting,
  type CostKey,
  type Costs,
  type Metric,
} from '../model/costs';
import { figures, matchesSearch, whole } from '../model/figures';
import { CalleeFrame, type Frame } from '../model/frames';
import { Tree } from '../model/tree';
import { choose, state } from '../state';
import { changeColor } from '../ui/colors';
import { Loading, MetricChoices, Toolbar } from '../ui/controls';
import { costColumn, Figure } from '../ui/figure';
import { FlameGraph, ResetZoom, type FrameStyle } from '../ui/flame_graph';
import { formatShare, plural, signed } from '../ui/format';
import { Name } from '../ui/names';
import { sortRows, Table, type TableColumn } from '../ui/table';
import { Details } from '../ui/tooltip';

/** A rise by this share has the strongest colour. */
const FULL_COLOR_CHANGE = 0.5;

const comparison = lazySection('diff', (section) => {
  const tree = new Tree(section.nodes);
  const sides = ({ base, next }: Comparison, prepare: (costs: Comparison['base']) => Costs) => ({
    base: prepare(base),
    next: prepare(next),
  });
  return {
    ...section,
    tree,
    rowCosts: sides(section.rows, (costs) => withWaiting(costs)),
    nodeCosts: sides(section.nodes, (costs) =>
      withWaiting(costs, costs.calls && tree.sumUp(costs.calls)),
    ),
  };
});

type Diff = NonNullable<ReturnType<typeof comparison>>;

const diffMetric = computed((): Metric => {
  const diff = comparison();
  const available = METRICS.filter((entry) => diff?.rowCosts.next[entry.self]);
  const named = (id?: string) => available.find((entry) => entry.id === id);
  return named(state.metric.value) ?? named(diff?.metric) ?? WALL;
});

/** Each frame is as wide as the mean of its two sides, so what vanished still shows. */
const diffRoot = computed(() => {
  const diff = comparison();
  if (!diff) return undefined;
  const { base, next } = diff.nodeCosts;
  const key = diffMetric.value.total;
  const weights = Float64Array.from(
    diff.tree.fn,
    (_, node) => (at(base[key], node) + at(next[key], node)) / 2,
  );
  return new CalleeFrame({ tree: diff.tree, weights, isShown: () => true });
});

function formatChange(change: number): string {
  return signed(change, (size) => formatShare(size, 1));
}

function frameStyle({ functions, nodeCosts }: Diff, key: CostKey): FrameStyle {
  const base = (frame: Frame) => frame.cost(nodeCosts.base[key] ?? [], true);
  const next = (frame: Frame) => frame.cost(nodeCosts.next[key] ?? [], true);
  const change = (frame: Frame) => next(frame) / base(frame) - 1;
  const name = (frame: Frame) => functions.name[frame.fn] ?? 'all';
  const detail = (frame: Frame) =>
    !base(frame) ? 'new' : !next(frame) ? 'gone' : formatChange(change(frame));
  return {
    name,
    detail,
    color: (frame) =>
      matchesSearch(name(frame)) ? changeColor(change(frame) / FULL_COLOR_CHANGE) : undefined,
    isChosen: (frame) => state.fn.value !== NONE && functions.fn[frame.fn] === state.fn.value,
    describe: (frame) => (
      <Details
        title={name(frame)}
        facts={[
          ['Base', <Figure kind={key} value={base(frame)} />],
          ['New', <Figure kind={key} value={next(frame)} />],
          ['Change', detail(frame)],
        ]}
      />
    ),
  };
}

function toneOf(change: number): string {
  return change > 0 ? 'slower' : change < 0 ? 'faster' : '';
}

function columnsOf(
  { functions, rows, rowCosts: { base, next }, metric }: Diff,
  shown: Metric,
): TableColumn<number>[] {
  const key = totalKey(next, shown);
  const name = (row: number) => functions.name[at(rows.fn, row)] ?? '';
  const change = (row: number) => rows.change[shown.id]?.[row] ?? null;
  const deltaColumn = (kind: CostKey): TableColumn<number> => {
    const delta = (row: number) => at(next[kind], row) - at(base[kind], row);
    return {
      ...costColumn(kind, delta),
      title: `Δ ${COST_TITLES[kind]}`,
      width: '116px',
      cell: (row) => (
        <span class={toneOf(delta(row))}>
          <Figure kind={kind} value={delta(row)} change />
        </span>
      ),
    };
  };
  const changeCell = (value: number | null) =>
    value !== null && (
      <data value={value} class={toneOf(value)}>
        {formatChange(value)}
      </data>
    );
  return [
    {
      title: 'Function',
      width: 'minmax(220px, 1fr)',
      sortValue: name,
      cell: (row) => <Name name={name(row)} />,
    },
    {
      title: `Change of ${METRICS.find((entry) => entry.id === metric)?.title}`,
      width: '130px',
      cell: (row) =>
        rows.verdict[row] && (
          <span class={rows.verdict[row] === 'starts here' ? 'tag loud' : 'tag'}>
            {rows.verdict[row]}
          </span>
        ),
    },
    { ...costColumn(key, (row: number) => at(base[key], row)), title: 'Base' },
    { ...costColumn(key, (row: number) => at(next[key], row)), title: 'New' },
    {
      title: 'Change',
      width: '92px',
      numeric: true,
      sortValue: (row) => change(row) ?? 0,
      cell: (row) => changeCell(change(row)),
    },
    ...[...new Set<CostKey>([key, shown.self, 'calls'])]
      .filter((kind) => next[kind])
      .map(deltaColumn),
  ];
}

function Legend() {
  const ramp = `linear-gradient(to right, ${[-1, 0, 1].map(changeColor).join()})`;
  return (
    <span class="key muted">
      {formatChange(-FULL_COLOR_CHANGE)} <i class="ramp" style={{ background: ramp }} />{' '}
      {formatChange(FULL_COLOR_CHANGE)}
    </span>
  );
}

function LoadedDiff({ diff, root }: { diff: Diff; root: Frame }) {
  const { functions, rows } = diff;
  const columns = columnsOf(diff, diffMetric.value);
  const order = state.sort.value;
  const fnOf = (row: number) => at(functions.fn, at(rows.fn, row));
  const found = rowsOf(rows.fn).filter((row) =>
    matchesSearch(functions.name[at(rows.fn, row)] ?? ''),
  );
  const runs = `Base: ${plural(diff.baseRuns, 'run')} · new: ${plural(diff.newRuns, 'run')}`;
  return (
    <>
      <Toolbar
        hint={
          diff.baseRuns + diff.newRuns > 2
            ? runs
            : `${runs} · several runs a side would tell signal from noise`
        }
      >
        <MetricChoices costs={diff.rowCosts.next} chosen={diffMetric.value} />
        <Legend />
        <ResetZoom zoom={state.diffZoom} />
        {figures.value !== whole && <span class="tag">whole recordings, not filtered</span>}
      </Toolbar>
      <FlameGraph
        root={root}
        zoom={state.diffZoom}
        style={frameStyle(diff, diffMetric.value.total)}
        onChoose={(frame) => choose(functions.fn[frame.fn] ?? NONE)}
      />
      <Table
        label="Changes"
        rows={sortRows(found, columns, order)}
        columns={columns}
        selected={
          state.fn.value === NONE ? undefined : found.find((row) => fnOf(row) === state.fn.value)
        }
        onSelect={(row) => choose(fnOf(row))}
        sorting={{ order, setting: state.sort }}
      />
    </>
  );
}

export function DiffView() {
  if (!hasSection('diff')) {
    return (
      <div class="empty">
        <h2>This page has no base to compare with</h2>
        <p>Give the runs from before a change, and it shows where they differ.</p>
        <code>callspan html NEW --base OLD</code>
      </div>
    );
  }
  const [diff, root] = [comparison(), diffRoot.value];
  return diff && root ? <LoadedDiff diff={diff} root={root} /> : <Loading />;
}
