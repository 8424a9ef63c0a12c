// SPDX-License-Identifier: Apache-2.0
// The sessions of the chosen thread and range, and their latencies.
import { at, rowsOf } from '../../data/columns';
import { NONE, type Root } from '../../data/schema';
import { state } from '../../state';

export interface Narrowed extends Pick<Root, 'calls' | 'count' | 'percentiles' | 'histogram'> {
  /** Of Root.sessions. */
  rows: number[];
  /** Some sessions are not listed, so nothing is known of those that the filter would take. */
  partial: boolean;
}

const PERCENTS = [50, 90, 99, 100];

export function narrow(root: Root): Narrowed {
  const { start, wall, thread, whole } = root.sessions;
  if (!state.range.value && state.thread.value === NONE)
    return { ...root, rows: rowsOf(start), partial: false };
  const [from, to] = state.range.value ?? [0, Infinity];
  const end = (row: number) => at(start, row) + at(wall, row);
  const rows = rowsOf(start).filter(
    (row) =>
      at(start, row) < to &&
      end(row) > from &&
      (state.thread.value === NONE || thread[row] === state.thread.value),
  );
  const begun = rows.filter((row) => at(start, row) >= from);
  const times = begun
    .filter((row) => whole[row] && end(row) <= to)
    .map((row) => at(wall, row))
    .reverse();
  // Sessions are kept for being slow, and percentiles of those alone would mislead.
  const partial = start.length < root.calls;
  const percentiles = PERCENTS.map((percent) => ({
    label: percent === 100 ? 'max' : `p${percent}`,
    wall: at(times, Math.ceil((times.length * percent) / 100) - 1),
  }));
  return {
    rows,
    partial,
    calls: begun.length,
    count: times.length,
    percentiles: partial || times.length === 0 ? [] : percentiles,
    histogram: { low: times, high: times, count: times.map(() => 1) },
  };
}
