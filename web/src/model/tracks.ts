// SPDX-License-Identifier: Apache-2.0
// The timeline, unpacked for searching by time.
import { bisectRight } from 'd3-array';
import { at } from '../data/columns';
import type { Column, StoredIntervals, StoredTrack, TimelineSection } from '../data/schema';
import { lazySection } from '../data/sections';

export interface Intervals {
  start: Float64Array;
  end: Float64Array;
  node: Column;
}

export type Level = Intervals & { merged: Column; flags: Column };

export interface Track extends Pick<
  StoredTrack,
  'thread' | 'probePs' | 'continued' | 'markers' | 'values' | 'thinned'
> {
  levels: Level[];
  waits: Intervals & { wait: Column; preempted: Column };
  samples: Intervals & { weight: Column; state: Column };
}

export interface Timeline extends Omit<TimelineSection, 'tracks'> {
  tracks: Track[];
  hasCalls: boolean;
}

function unpack<Stored extends StoredIntervals>({ gap, duration, ...rest }: Stored) {
  const start = new Float64Array(gap.length);
  const end = new Float64Array(gap.length);
  let time = 0;
  for (let row = 0; row < gap.length; row++) {
    start[row] = time += at(gap, row);
    end[row] = time += at(duration, row);
  }
  return { ...rest, start, end };
}

export const timeline = lazySection('timeline', (section): Timeline => ({
  ...section,
  hasCalls: section.tracks.some((track) => track.levels.length > 0),
  tracks: section.tracks.map((track) => ({
    ...track,
    levels: track.levels.map(unpack),
    waits: unpack(track.waits),
    samples: unpack(track.samples),
  })),
}));

/** The first row, at or after `from`, that ends after `time`. */
export function firstEndingAfter(intervals: Intervals, time: number, from = 0): number {
  return bisectRight(intervals.end, time, from);
}

/** Visits the rows that overlap a range, with the length of the overlap. */
export function forEachIn(
  intervals: Intervals,
  [from, to]: readonly [number, number],
  visit: (row: number, overlap: number) => void,
): void {
  const { start, end } = intervals;
  for (
    let row = firstEndingAfter(intervals, from - 1);
    row < start.length && at(start, row) < to;
    row++
  ) {
    visit(row, Math.min(to, at(end, row)) - Math.max(from, at(start, row)));
  }
}

/** Visits the waits that overlap a range, with the parts of them that fall in it. */
export function forEachWaitIn(
  waits: Track['waits'],
  range: readonly [number, number],
  visit: (node: number, wait: number, preempted: number) => void,
): void {
  forEachIn(waits, range, (row, overlap) => {
    const share = overlap / Math.max(1, at(waits.end, row) - at(waits.start, row));
    const part = (column: Column) => Math.round(share * at(column, row));
    visit(at(waits.node, row), part(waits.wait), part(waits.preempted));
  });
}
