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

export type Level = Intervals & { merged: Column };

export interface Track extends Pick<
  StoredTrack,
  'thread' | 'probePs' | 'continued' | 'markers' | 'thinned'
> {
  levels: Level[];
  waits: Intervals & { wait: Column };
  samples: Intervals & { weight: Column };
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
