// SPDX-License-Identifier: Apache-2.0
// The frames of the profile, for the chosen direction, metric, thread and range.
import { computed } from '@preact/signals';
import { at } from '../data/columns';
import { state } from '../state';
import { METRICS, type CostKey } from './costs';
import { figures, metric, tree } from './figures';
import { CalleeFrame, CallerFrame, type Frame, type WeighedTree } from './frames';

export const bottomUp = computed(() => state.direction.value === 'up');

/** What sizes the frames. */
export const weightKey = computed(() => (bottomUp.value ? metric.value.self : metric.value.total));

export const weighedTree = computed((): WeighedTree => {
  const { nodes } = figures.value;
  return {
    tree,
    weights: nodes[weightKey.value],
    isShown: (node) =>
      [nodes.callsUnder, nodes.wall, nodes.samples, nodes.allocations].some(
        (column) => at(column, node) > 0,
      ),
  };
});

export const rootFrame = computed((): Frame =>
  bottomUp.value ? new CallerFrame(weighedTree.value) : new CalleeFrame(weighedTree.value),
);

export function frameCost(frame: Frame, key: CostKey): number {
  const isTotal = METRICS.some((entry) => entry.total === key);
  return frame.cost(figures.value.nodes[key] ?? [], isTotal);
}

export function frameMarks(frame: Frame): number {
  // Counts that are estimates by path are exact by function.
  if (bottomUp.value && frame.depth === 1) return at(figures.value.functions.marks, frame.fn);
  return frame.nodes.reduce((bits, node) => bits | at(figures.value.nodes.marks, node), 0);
}
