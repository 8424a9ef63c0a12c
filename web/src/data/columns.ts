// SPDX-License-Identifier: Apache-2.0
import { range } from 'd3-array';
import type { Column } from './schema';

/** A row that is absent, as NONE is, counts as zero. */
export function at(column: Column | null, row: number): number {
  return column?.[row] ?? 0;
}

export function add(column: Float64Array, row: number, amount: number): void {
  column[row] = at(column, row) + amount;
}

export function rowsOf(column: ArrayLike<unknown>): number[] {
  return range(column.length);
}

export function largestFirst(rows: number[], column: Column | null): number[] {
  return rows.sort((a, b) => at(column, b) - at(column, a));
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
