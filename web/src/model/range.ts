// SPDX-License-Identifier: Apache-2.0
// The costs of a range of time: what the timeline shows there, plus the sums of what was thinned.
import { add, at, clamp } from '../data/columns';
import { profile } from '../data/profile';
import { NONE, PREEMPTED, RUNNING, type Column, type StoredCosts } from '../data/schema';
import type { Interval } from '../state';
import { difference } from './costs';
import { forEachIn, forEachWaitIn, type Timeline, type Track } from './tracks';
import type { Tree } from './tree';

export type SelfCosts = Pick<
  StoredCosts,
  'calls' | 'selfWall' | 'selfCpu' | 'selfPreempted' | 'selfSamples'
>;
const SUMMED = ['calls', 'wall', 'wait', 'preempted', 'samples'] as const;
type Sums = Record<(typeof SUMMED)[number], Float64Array>;

const SLICES_WORTH_SNAPPING = 8;

/** Thinned calls are summed by slice, so a range is exact if it ends where slices do. */
export function snapToSlices({ thinning, sliceWidth }: Timeline, [from, to]: Interval): Interval {
  const step = thinning && to - from >= SLICES_WORTH_SNAPPING * sliceWidth ? sliceWidth : 1;
  return [Math.round(from / step) * step, Math.round(to / step) * step];
}

export function isExact(
  { thinning, sliceWidth, sampleStride }: Timeline,
  range: Interval,
): boolean {
  return !thinning || (sampleStride === 1 && range.every((time) => time % sliceWidth === 0));
}

function addShown(sums: Sums, { levels, continued, waits }: Track, range: Interval): void {
  for (const level of levels) {
    forEachIn(level, range, (row, overlap) => {
      if (level.merged[row]) return;
      add(sums.wall, at(level.node, row), overlap);
      if (at(level.start, row) >= range[0]) add(sums.calls, at(level.node, row), 1);
    });
  }
  for (let row = 0; row < continued.time.length; row++) {
    const time = at(continued.time, row);
    if (time >= range[0] && time < range[1]) add(sums.calls, at(continued.node, row), -1);
  }
  forEachWaitIn(waits, range, (node, wait, preempted) => {
    add(sums.wait, node, wait);
    add(sums.preempted, node, preempted);
  });
}

/** The samples of a row lie one interval apart, the last at its end. */
function addSamples(sums: Sums, { samples }: Track, interval: number, [from, to]: Interval): void {
  samples.end.forEach((end, row) => {
    const weight = at(samples.weight, row);
    const since = (time: number) =>
      time === 0 ? weight : clamp(Math.floor((end - time) / interval) + 1, 0, weight);
    const [node, count] = [at(samples.node, row), since(from) - since(to)];
    add(sums.samples, node, count);
    add(sums.wall, node, count * interval);
    if (samples.state[row] !== RUNNING) add(sums.wait, node, count * interval);
    if (samples.state[row] === PREEMPTED) add(sums.preempted, node, count * interval);
  });
}

function addThinned(sums: Sums, { thinned }: Track, width: number, [from, to]: Interval): void {
  for (let row = 0; row < thinned.slice.length; row++) {
    const start = at(thinned.slice, row) * width;
    const share = clamp((Math.min(to, start + width) - Math.max(from, start)) / width, 0, 1);
    if (share === 0) continue;
    for (const key of SUMMED) {
      add(sums[key], at(thinned.node, row), Math.round(share * at(thinned[key], row)));
    }
  }
}

/** A path that the timeline does not show lasts as long as what it shows under it. */
function selfOf(tree: Tree, totals: Column): Float64Array {
  const under = new Float64Array(tree.size);
  const self = new Float64Array(tree.size);
  for (let node = tree.size - 1; node >= 0; node--) {
    self[node] = Math.max(0, at(totals, node) - at(under, node));
    const parent = at(tree.parent, node);
    if (parent !== NONE) add(under, parent, at(self, node) + at(under, node));
  }
  return self;
}

function sumsInRange(tree: Tree, timeline: Timeline, tracks: Track[], range: Interval): Sums {
  const zeros = () => new Float64Array(tree.size);
  const sums = {
    calls: zeros(),
    wall: zeros(),
    wait: zeros(),
    preempted: zeros(),
    samples: zeros(),
  };
  for (const track of tracks) {
    addShown(sums, track, range);
    addSamples(sums, track, timeline.sampleInterval, range);
    addThinned(sums, track, timeline.sliceWidth, range);
  }
  return sums;
}

/** Takes one thread's probe cost out of `selfWall`, by the rule of EstimateOverhead in tools/load. */
function correct(selfWall: Float64Array, tree: Tree, sums: Sums, { probePs }: Track): void {
  const self = selfOf(tree, sums.wall);
  const owedPs = sums.calls.map((calls) => calls * probePs.inside);
  for (let node = tree.size - 1; node >= 0; node--) {
    const cpu = Math.max(0, at(self, node) - at(sums.wait, node));
    const taken = Math.min(Math.floor(at(owedPs, node) / 1000), cpu);
    add(selfWall, node, -taken);
    const parent = at(tree.parent, node);
    const passedOn = at(sums.calls, node) * probePs.outside + at(owedPs, node) - taken * 1000;
    if (parent !== NONE) add(owedPs, parent, passedOn);
  }
}

export function selfCostsInRange(
  tree: Tree,
  timeline: Timeline,
  tracks: Track[],
  range: Interval,
): SelfCosts {
  const sums = sumsInRange(tree, timeline, tracks, range);
  const selfSamples = profile.total.samples && sums.samples;
  const selfPreempted = profile.total.preempted && sums.preempted;
  // Samples are summed where they fell, and calls with their callees.
  const selfWall = timeline.hasCalls ? selfOf(tree, sums.wall) : sums.wall;
  for (const track of profile.corrected && timeline.hasCalls ? tracks : []) {
    correct(selfWall, tree, sumsInRange(tree, timeline, [track], range), track);
  }
  const selfCpu = profile.total.cpu && difference(selfWall, sums.wait);
  return {
    calls: profile.total.calls && sums.calls,
    selfWall: profile.total.wall && selfWall,
    selfCpu,
    selfPreempted,
    selfSamples,
  };
}
