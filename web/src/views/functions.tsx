// SPDX-License-Identifier: Apache-2.0
import { at } from '../data/columns';
import { functionName, profile } from '../data/profile';
import { COST_TITLES, type CostKey } from '../model/costs';
import { activeFunctions, figures, matches, metric } from '../model/figures';
import { choose, state } from '../state';
import { functionColors } from '../ui/colors';
import { MetricChoices, Toolbar } from '../ui/controls';
import { costColumn, costKeys } from '../ui/figure';
import { formatTime, plural } from '../ui/format';
import { FunctionName, placeOf } from '../ui/names';
import { sortRows, Table, type TableColumn } from '../ui/table';

export function Swatch({ fn }: { fn: number }) {
  return <i class="swatch" style={{ background: functionColors.value[fn] }} />;
}

const CAVEATS = {
  sampled: 'Its calls are exact; its time is estimated from samples',
  probes: 'Most of its self time is the cost of the probes. See callspan advise.',
};

function Caveat({ fn }: { fn: number }) {
  const caveat = profile.functions.caveat[fn];
  return caveat ? (
    <span class="tag" title={CAVEATS[caveat]}>
      {caveat}
    </span>
  ) : null;
}

export const nameColumn: TableColumn<number> = {
  title: 'Function',
  width: 'minmax(220px, 1fr)',
  sortValue: functionName,
  cell: (fn) => (
    <>
      <Swatch fn={fn} />
      <FunctionName fn={fn} />
      <Caveat fn={fn} />
    </>
  ),
};

export function functionCostColumn(key: CostKey): TableColumn<number> {
  const column = figures.value.functions[key];
  return costColumn(
    key,
    (fn) => at(column, fn),
    key === metric.value.self || key === metric.value.total,
  );
}

export function matchingFunctions(): number[] {
  return activeFunctions.value.filter((fn) => matches.value?.[fn] !== false);
}

export function showInGraph(): void {
  state.view.value = 'graph';
}

function allColumns(): TableColumn<number>[] {
  const costs = figures.value.functions;
  const columns = [nameColumn, ...costKeys(costs).map(functionCostColumn)];
  if (costs.calls && costs.wall) {
    const perCall = (fn: number) => at(costs.wall, fn) / Math.max(1, at(costs.calls, fn));
    columns.push({
      title: 'Wall per call',
      width: '100px',
      numeric: true,
      sortValue: perCall,
      cell: (fn) => formatTime(perCall(fn)),
    });
  }
  if (costs.overhead) columns.push(functionCostColumn('overhead'));
  columns.push({
    title: 'Place',
    width: '150px',
    sortValue: placeOf,
    cell: (fn) => (
      <span class="muted clipped" title={profile.functions.file[fn]}>
        {placeOf(fn)}
      </span>
    ),
  });
  return columns;
}

export function FunctionsView() {
  const columns = allColumns();
  const order = state.sort.value || COST_TITLES[metric.value.self];
  const rows = sortRows(matchingFunctions(), columns, order);
  return (
    <>
      <Toolbar hint="Totals count recursion once · double-click for the call graph">
        <MetricChoices />
        <span class="muted">{plural(rows.length, 'function')}</span>
      </Toolbar>
      <Table
        label="Functions"
        rows={rows}
        columns={columns}
        selected={state.fn.value}
        onSelect={choose}
        onOpen={showInGraph}
        sorting={{ order, setting: state.sort }}
      />
    </>
  );
}
