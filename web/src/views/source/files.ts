// SPDX-License-Identifier: Apache-2.0
// The source files, and which line of them to show.
import { computed } from '@preact/signals';
import { greatest, group, sum } from 'd3-array';
import { at, rowsOf } from '../../data/columns';
import { functionName, profile } from '../../data/profile';
import { lazySection } from '../../data/sections';
import { METRICS, WALL, withBlocked, type CostKey } from '../../model/costs';
import { metric } from '../../model/figures';
import { state } from '../../state';
import { baseName, distinctEnd } from '../../ui/format';

export const source = lazySection('source', (section) => {
  const namesakes = group(
    section.files.map(({ path }) => path),
    baseName,
  );
  const files = section.files.map((file, index) => ({
    ...file,
    index,
    name: distinctEnd(file.path, namesakes.get(baseName(file.path)) ?? []),
    costs: withBlocked(file.costs),
    /** A line has a row for each function that it is part of, as in a template. */
    rowsAt: group(rowsOf(file.line), (row) => at(file.line, row)),
  }));
  return { ...section, files };
});

export type Source = NonNullable<ReturnType<typeof source>>;
export type File = Source['files'][number];

export interface Spot {
  file: File;
  line: number;
}

export const lineMetric = computed(() => {
  const costs = source()?.files[0]?.costs;
  return [metric.value, ...METRICS].find((entry) => costs?.[entry.self]) ?? WALL;
});

export function lineCost({ file, line }: Spot, key: CostKey): number {
  return sum(file.rowsAt.get(line) ?? [], (row) => at(file.costs[key], row));
}

export function fileCost(file: File, key: CostKey): number {
  return sum(Array.from(file.costs[key] ?? []));
}

function hottestLine(files: File[]): Spot | undefined {
  const spots = files.flatMap((file) => Array.from(file.rowsAt.keys(), (line) => ({ file, line })));
  return greatest(spots, (spot) => lineCost(spot, lineMetric.value.self));
}

/** A function's hottest line, or its first, or else why it has none. */
function spotOfFunction(files: File[], fn: number): Spot | string {
  const { self, total } = lineMetric.value;
  const own = files.flatMap((file) =>
    rowsOf(file.fn)
      .filter((row) => file.fn[row] === fn)
      .map((row) => ({ file, row })),
  );
  const weigh =
    (key: CostKey) =>
    ({ file, row }: (typeof own)[number]) =>
      at(file.costs[key], row);
  const hottest = greatest(own, weigh(own.some(weigh(self)) ? self : total));
  if (hottest) return { file: hottest.file, line: at(hottest.file.line, hottest.row) };
  const { file: path, line, module } = profile.functions;
  const file = files.find((entry) => entry.path === path[fn]);
  if (file) return { file, line: at(line, fn) };
  return `${functionName(fn)} has no source: ${baseName(module[fn] ?? '') || 'its code'} has no debug information for it. Build it with -g, or install its debug package.`;
}

export function shownSpot(files: File[]): Spot | string | undefined {
  const pinned = files[state.file.value];
  if (pinned && state.line.value > 0) return { file: pinned, line: state.line.value };
  if (pinned) return hottestLine([pinned]) ?? { file: pinned, line: 1 };
  if (state.fn.value in profile.functions.name) return spotOfFunction(files, state.fn.value);
  return hottestLine(files) ?? (files[0] && { file: files[0], line: 1 });
}
