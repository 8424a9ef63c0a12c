// SPDX-License-Identifier: Apache-2.0
// Gives a sampled thread a timeline: a frame lasts for as long as successive samples hold it.
import { at } from '../data/columns';
import { NONE } from '../data/schema';
import type { Level, Track } from './tracks';
import type { Tree } from './tree';

/** A silence longer than `spacing` ends every frame, as it does in an exported timeline. */
export function levelsFromSamples(tree: Tree, samples: Track['samples'], spacing: number): Level[] {
  const levels: Record<'start' | 'end' | 'node', number[]>[] = [];
  const open: number[] = [];
  const isOpen = new Uint8Array(tree.size);
  let latest = 0;
  const closeAbove = (node: number) => {
    while (open.length > 0 && open.at(-1) !== node) {
      isOpen[open.pop() ?? 0] = 0;
      levels[open.length]?.end.push(latest);
    }
  };
  samples.start.forEach((start, row) => {
    if (start - latest > spacing) closeAbove(NONE);
    const entered = [];
    let node = at(samples.node, row);
    for (; node !== NONE && !isOpen[node]; node = at(tree.parent, node)) entered.push(node);
    closeAbove(node);
    for (const next of entered.reverse()) {
      const level = (levels[open.length] ??= { start: [], end: [], node: [] });
      level.start.push(start);
      level.node.push(next);
      open.push(next);
      isOpen[next] = 1;
    }
    latest = at(samples.end, row);
  });
  closeAbove(NONE);
  return levels.map(({ start, end, node }) => ({
    start: Float64Array.from(start),
    end: Float64Array.from(end),
    node,
    merged: [],
    flags: [],
  }));
}
