// SPDX-License-Identifier: Apache-2.0
// Where each thread's rows lie, and what is at a point.
import { computed } from '@preact/signals';
import { at } from '../../data/columns';
import { tree } from '../../model/figures';
import { levelsFromSamples } from '../../model/sampled_levels';
import {
  firstEndingAfter,
  timeline,
  type Intervals,
  type Level,
  type Track,
} from '../../model/tracks';
import { state } from '../../state';
import { ROW_HEIGHT } from '../../ui/canvas';
import type { Axis } from './axis';

export const HEADING_HEIGHT = 22;
/** Between the heading and the calls: waits, or samples. */
export const STRIP_HEIGHT = 8;
const LANE_GAP = 8;
const REACH_PIXELS = 2;

export interface Lane {
  track: Track;
  levels: Level[];
}

export interface PlacedLane extends Lane {
  top: number;
  rowsTop: number;
  bottom: number;
  closed: boolean;
}

const allLanes = computed((): Lane[] => {
  const loaded = timeline();
  if (!loaded) return [];
  const spacing = loaded.sampleInterval * loaded.sampleStride;
  return loaded.tracks.map((track) => ({
    track,
    levels: loaded.hasCalls ? track.levels : levelsFromSamples(tree, track.samples, spacing),
  }));
});

export const shownLanes = computed(() =>
  allLanes.value.filter(
    ({ track }) => state.thread.value < 0 || track.thread === state.thread.value,
  ),
);

export function place(lanes: Lane[], closed: readonly number[]): PlacedLane[] {
  let bottom = 0;
  return lanes.map((lane) => {
    const isClosed = closed.includes(lane.track.thread);
    const levels = isClosed ? [] : lane.levels;
    const top = bottom;
    const rowsTop = top + HEADING_HEIGHT + STRIP_HEIGHT;
    bottom = rowsTop + levels.length * ROW_HEIGHT + LANE_GAP;
    return { track: lane.track, levels, top, rowsTop, bottom, closed: isClosed };
  });
}

/** The row under `x`, or else one so near that it may be too thin to point at. */
export function rowAt(intervals: Intervals, axis: Axis, x: number): number | undefined {
  for (const reach of [0, REACH_PIXELS]) {
    const row = firstEndingAfter(intervals, axis.timeAt(x - reach));
    if (row < intervals.start.length && at(intervals.start, row) <= axis.timeAt(x + reach))
      return row;
  }
  return undefined;
}
