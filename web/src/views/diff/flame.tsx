// SPDX-License-Identifier: Apache-2.0
// A frame is as wide as the mean of its two sides, so what vanished still shows. It has a colour
// only if `diff` finds that its function changed.
import { useMemo } from 'preact/hooks';
import { at } from '../../data/columns';
import type { Column, StoredCosts } from '../../data/schema';
import { withBlocked } from '../../model/costs';
import { matchesSearch } from '../../model/figures';
import { CalleeFrame, type Frame } from '../../model/frames';
import { changeColor } from '../../ui/colors';
import { Figure } from '../../ui/figure';
import { FlameGraph, type FrameStyle } from '../../ui/flame_graph';
import { Details } from '../../ui/tooltip';
import { chooseCompared, chosenFunction, formatChange, type Diff } from './comparison';

/** A rise by this share has the strongest colour. */
const FULL_COLOR_CHANGE = 0.5;

function frameStyle(diff: Diff, before: Column, after: Column): FrameStyle {
  const { rows, hasSeveralRuns, metric } = diff;
  const base = (frame: Frame) => frame.cost(before, true);
  const next = (frame: Frame) => frame.cost(after, true);
  const name = (frame: Frame) => diff.functions.name[frame.fn] ?? 'all';
  const rowOf = (frame: Frame) => diff.rowOfFunction.get(frame.fn) ?? -1;
  const changed = (frame: Frame) => (frame.parent ? rows.changed[rowOf(frame)] : rows.wholeChanged);
  // Paths have only means, which one slow run would sway.
  const change = (frame: Frame) =>
    !hasSeveralRuns
      ? next(frame) / base(frame) - 1
      : frame.parent
        ? rows.change[rowOf(frame)]
        : rows.wholeChange;
  const detail = (frame: Frame) =>
    !base(frame) ? 'new' : !next(frame) ? 'gone' : formatChange(change(frame));
  const tint = (frame: Frame) =>
    !base(frame) ? 1 : !next(frame) ? -1 : (change(frame) ?? 0) / FULL_COLOR_CHANGE;
  const mean = hasSeveralRuns ? ', mean of this path' : '';
  const chosen = chosenFunction(diff);
  return {
    name,
    detail,
    color: (frame) =>
      matchesSearch(name(frame)) ? changeColor(changed(frame) ? tint(frame) : 0) : undefined,
    isChosen: (frame) => frame.parent !== null && frame.fn === chosen,
    describe: (frame) => (
      <Details
        title={name(frame)}
        note={rows.verdict[rowOf(frame)]}
        facts={[
          [`Base${mean}`, <Figure kind={metric.total} value={base(frame)} />],
          [`New${mean}`, <Figure kind={metric.total} value={next(frame)} />],
          [hasSeveralRuns ? "Change of the function's median" : 'Change', detail(frame)],
        ]}
      />
    ),
  };
}

export function DiffFlameGraph({ diff }: { diff: Diff }) {
  const { tree, nodes, metric } = diff;
  const { base, next, root } = useMemo(() => {
    const totals = (costs: StoredCosts) =>
      withBlocked(costs, costs.calls && tree.sumUp(costs.calls))[metric.total] ?? [];
    const sides = { base: totals(nodes.base), next: totals(nodes.next) };
    const weights = Float64Array.from(
      sides.base,
      (base, node) => (base + at(sides.next, node)) / 2,
    );
    return { ...sides, root: new CalleeFrame({ tree, weights, isShown: () => true }) };
  }, [metric]);
  return (
    <FlameGraph
      root={root}
      style={frameStyle(diff, base, next)}
      onChoose={(frame) => chooseCompared(diff, frame.fn)}
    />
  );
}

export function ColorKey() {
  const ramp = `linear-gradient(to right, ${[-1, 0, 1].map(changeColor).join()})`;
  return (
    <span class="key muted">
      {formatChange(-FULL_COLOR_CHANGE)} <i class="ramp" style={{ background: ramp }} />{' '}
      {formatChange(FULL_COLOR_CHANGE)}
    </span>
  );
}
