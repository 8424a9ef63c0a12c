// SPDX-License-Identifier: Apache-2.0
// Above the tracks: a map of the whole run, and the scale of the part on screen.
import { tickStep, ticks } from 'd3-array';
import { useMemo } from 'preact/hooks';
import { add, at } from '../../data/columns';
import { PREEMPTED, RUNNING, type Column } from '../../data/schema';
import { forEachIn, type Intervals, type Timeline } from '../../model/tracks';
import { state } from '../../state';
import { Canvas, pointOf, type Surface } from '../../ui/canvas';
import { formatInstant, formatTime } from '../../ui/format';
import { Axis, centreOn, shownWindow, wholeRun } from './axis';
import { drag, draggedRange, dragRange, turnWheel } from './gestures';
import type { Lane } from './lanes';

const PIXELS_PER_TICK = 130;
const MAP_BINS = 600;

function tickTimes({ window, width }: Axis): number[] {
  return ticks(...window, width / PIXELS_PER_TICK).filter(Number.isInteger);
}

export function drawGrid({ context, inks, top, height }: Surface, axis: Axis): void {
  context.fillStyle = inks.line;
  for (const time of tickTimes(axis)) context.fillRect(Math.round(axis.xOf(time)), top, 1, height);
}

/** Veils what lies outside the chosen range. */
export function drawRange({ context, inks, top, width, height }: Surface, axis: Axis): void {
  const range = draggedRange.value ?? state.range.value;
  if (!range) return;
  const [left, right] = [axis.xOf(range[0]), axis.xOf(range[1])];
  context.globalAlpha = 0.45;
  context.fillStyle = inks.surface;
  context.fillRect(0, top, left, height);
  context.fillRect(right, top, width - right, height);
  context.globalAlpha = 1;
  context.fillStyle = inks.accent;
  for (const x of [left, right])
    if (x > 0 && x < width) context.fillRect(x - 0.75, top, 1.5, height);
}

export function Ruler({ timeline }: { timeline: Timeline }) {
  const draw = (surface: Surface) => {
    const { context, inks, width, height } = surface;
    const axis = new Axis(shownWindow(timeline), width);
    const step = tickStep(...axis.window, width / PIXELS_PER_TICK);
    drawGrid(surface, axis);
    context.fillStyle = inks.muted;
    for (const time of tickTimes(axis))
      context.fillText(formatInstant(time, step), axis.xOf(time) + 5, height / 2);
    drawRange(surface, axis);
    const range = draggedRange.value ?? state.range.value;
    if (!range) return;
    const [left, right] = [axis.xOf(range[0]), axis.xOf(range[1])];
    context.fillStyle = inks.accent;
    context.fillRect(left, 0, right - left, height);
    context.fillStyle = inks.surface;
    context.textAlign = 'center';
    if (right - left > 56)
      context.fillText(formatTime(range[1] - range[0]), (left + right) / 2, height / 2);
  };
  return (
    <Canvas
      class="ruler"
      label="Time scale: drag to choose a range"
      draw={draw}
      onPointerDown={(event) => dragRange(timeline, event)}
      onWheel={(event) => turnWheel(timeline, event)}
    />
  );
}

/** The time that the threads spent in calls, off the CPU, and preempted, in each bin of the run. */
function activity(timeline: Timeline, lanes: Lane[]) {
  const axis = new Axis(wholeRun(timeline), MAP_BINS);
  const busy = new Float64Array(MAP_BINS);
  const waiting = new Float64Array(MAP_BINS);
  const preempted = new Float64Array(MAP_BINS);
  const spread = (bins: Float64Array, intervals: Intervals, shareOf: (row: number) => number) => {
    for (let bin = 0; bin < MAP_BINS; bin++) {
      forEachIn(intervals, [axis.timeAt(bin), axis.timeAt(bin + 1)], (row, overlap) =>
        add(bins, bin, shareOf(row) * overlap),
      );
    }
  };
  for (const { levels, track } of lanes) {
    const { waits, samples } = track;
    const shareIn = (column: Column) => (row: number) =>
      at(column, row) / Math.max(1, at(waits.end, row) - at(waits.start, row));
    if (levels[0]) spread(busy, levels[0], () => 1);
    spread(waiting, waits, shareIn(waits.wait));
    spread(waiting, samples, (row) => Number(samples.state[row] !== RUNNING));
    spread(preempted, waits, shareIn(waits.preempted));
    spread(preempted, samples, (row) => Number(samples.state[row] === PREEMPTED));
  }
  return { busy, waiting, preempted, peak: Math.max(1, ...busy) };
}

export function RunMap({ timeline, lanes }: { timeline: Timeline; lanes: Lane[] }) {
  const { busy, waiting, preempted, peak } = useMemo(() => activity(timeline, lanes), [lanes]);
  const draw = (surface: Surface) => {
    const { context, inks, width, height } = surface;
    const area = (ink: string, from: (bin: number) => number, to: (bin: number) => number) => {
      const scale = (height - 4) / peak;
      context.fillStyle = ink;
      context.beginPath();
      for (let bin = 0; bin < MAP_BINS; bin++) {
        context.rect(
          (bin * width) / MAP_BINS,
          height - scale * from(bin),
          width / MAP_BINS,
          scale * (from(bin) - to(bin)),
        );
      }
      context.fill();
    };
    const running = (bin: number) => Math.max(0, at(busy, bin) - at(waiting, bin));
    const runnable = (bin: number) => Math.min(at(busy, bin), running(bin) + at(preempted, bin));
    context.globalAlpha = 0.3;
    area(inks.wait, runnable, (bin) => at(busy, bin));
    area(inks.preempted, running, runnable);
    context.globalAlpha = 1;
    area(inks.cpu, () => 0, running);
    const axis = new Axis(wholeRun(timeline), width);
    drawRange(surface, axis);
    const [start, end] = shownWindow(timeline);
    context.strokeStyle = inks.text;
    context.lineWidth = 2;
    if (state.window.value)
      context.strokeRect(
        axis.xOf(start),
        1,
        Math.max(1, axis.xOf(end) - axis.xOf(start)),
        height - 2,
      );
  };
  const onPointerDown = (event: PointerEvent) => {
    const { x, width } = pointOf(event);
    const move = (dx: number) =>
      centreOn(timeline, new Axis(wholeRun(timeline), width).timeAt(x + dx));
    move(0);
    drag(event, move);
  };
  return (
    <Canvas
      class="run-map"
      label="The whole run: click to move there"
      draw={draw}
      onPointerDown={onPointerDown}
    />
  );
}
