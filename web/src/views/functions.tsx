// SPDX-License-Identifier: Apache-2.0
import { at, largestFirst } from '../data/columns';
import { functionName, profile } from '../data/profile';
import { COST_TITLES, totalKey, type CostKey } from '../model/costs';
import { activeFunctions, figures, matches, metric } from '../model/figures';
import { choose, state } from '../state';
import { functionColors } from '../ui/colors';
import { MetricChoices, Toolbar } from '../ui/controls';
import { columnOf, Figure, tableKeys } from '../ui/figure';
import { plural } from '../ui/format';
import { Legend, Signs } from '../ui/marks';
import { FunctionName, placeOf } from '../ui/names';
import { mediaQuery } from '../ui/size';
import { sortRows, Table, type TableColumn } from '../ui/table';

/** In a narrower one, names need the room of their places, which the bar below has too. */
const wideWindow = mediaQuery('(min-width: 1400px)');

export function Swatch({ fn }: { fn: number }) {
  return <i class="swatch" style={{ background: functionColors.value[fn] }} />;
}

export const nameColumn: TableColumn<number> = {
  title: 'Function',
  width: 'minmax(min(220px, 48vw), 1fr)',
  sortValue: functionName,
  cell: (fn) => (
    <>
      <Swatch fn={fn} />
      <FunctionName fn={fn} />
      <Signs bits={at(figures.value.functions.marks, fn)} on="name" />
    </>
  ),
};

export function functionCostColumn(key: CostKey): TableColumn<number> {
  return columnOf(
    figures.value.functions,
    key,
    key === metric.value.self || key === metric.value.total,
  );
}

export function matchingFunctions(): number[] {
  return activeFunctions.value.filter((fn) => matches.value?.[fn] !== false);
}

/** Offers the functions that match the search, in a view that shows only one at a time. */
export function Matches() {
  if (!matches.value) return null;
  const { functions } = figures.value;
  return (
    <Table
      label="Matches"
      rows={largestFirst(matchingFunctions(), functions[totalKey(functions, metric.value)])}
      columns={[
        { ...nameColumn, title: 'Matching functions', width: 'minmax(0, 1fr)' },
        columnOf(functions, totalKey(functions, metric.value)),
      ]}
      selected={state.fn.value}
      onSelect={choose}
      primary
      empty="No function matches."
    />
  );
}

export function showInGraph(): void {
  state.view.value = 'graph';
}

function allColumns(): TableColumn<number>[] {
  const costs = figures.value.functions;
  const columns = [nameColumn, ...tableKeys(costs, metric.value.self).map(functionCostColumn)];
  if (costs.calls && costs.wall) {
    const perCall = (fn: number) => at(costs.wall, fn) / Math.max(1, at(costs.calls, fn));
    columns.push({
      title: 'Wall per call',
      width: '100px',
      numeric: true,
      sortValue: perCall,
      cell: (fn) => (
        <Figure kind="wall" value={Math.round(perCall(fn))} marks={at(costs.marks, fn)} />
      ),
    });
  }
  if (costs.overhead) columns.push(functionCostColumn('overhead'));
  if (!wideWindow.value) return columns;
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
        primary
      />
      <Legend of={[figures.value.functions.marks]} />
    </>
  );
}
