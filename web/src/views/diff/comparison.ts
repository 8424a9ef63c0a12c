// SPDX-License-Identifier: Apache-2.0
// What changed since the base. Here a function is a row of the comparison's own table of functions,
// which also has those that only the base ran.
import { batch, computed } from '@preact/signals';
import { at, rowsOf } from '../../data/columns';
import { NONE } from '../../data/schema';
import { lazySection } from '../../data/sections';
import { METRICS, WALL, withBlocked } from '../../model/costs';
import { Tree } from '../../model/tree';
import { choose, state } from '../../state';
import { formatShare, signed } from '../../ui/format';

const section = lazySection('diff', (stored) => ({ ...stored, tree: new Tree(stored.nodes) }));

/** The comparison by the chosen metric. */
export const comparison = computed(() => {
  const diff = section();
  const rows =
    diff?.comparisons.find(({ metric }) => metric === state.metric.value) ?? diff?.comparisons[0];
  if (!diff || !rows) return undefined;
  return {
    ...diff,
    rows,
    base: withBlocked(rows.base),
    next: withBlocked(rows.next),
    metric: METRICS.find(({ id }) => id === rows.metric) ?? WALL,
    rowOfFunction: new Map(rowsOf(rows.fn).map((row) => [at(rows.fn, row), row])),
    hasSeveralRuns: diff.baseRuns + diff.newRuns > 2,
  };
});

export type Diff = NonNullable<typeof comparison.value>;

export function chosenFunction({ functions }: Diff): number {
  if (state.compared.value !== NONE || state.fn.value === NONE) return state.compared.value;
  return Array.from(functions.fn).indexOf(state.fn.value);
}

export function chooseCompared({ functions }: Diff, fn: number): void {
  batch(() => {
    choose(functions.fn[fn] ?? NONE);
    state.compared.value = fn;
  });
}

export function formatChange(change: number | null | undefined): string {
  return change === null || change === undefined
    ? ''
    : signed(change, (size) => formatShare(size, 1));
}
