// SPDX-License-Identifier: Apache-2.0
// The part of the run that is on screen, and how it moves.
import { clamp } from '../../data/columns';
import type { Timeline } from '../../model/tracks';
import { state, type Interval } from '../../state';

const SHORTEST_WINDOW = 40;
const FRAMING_MARGIN = 0.06;

export class Axis {
  constructor(
    readonly window: Interval,
    readonly width: number,
  ) {}

  get nsPerPixel(): number {
    return (this.window[1] - this.window[0]) / this.width;
  }

  timeAt(x: number): number {
    return this.window[0] + x * this.nsPerPixel;
  }

  /** Kept within the screen: a canvas is inexact far outside it. */
  xOf(time: number): number {
    return clamp((time - this.window[0]) / this.nsPerPixel, 0, this.width);
  }
}

export function wholeRun({ start, end }: Timeline): Interval {
  return [start, Math.max(end, start + SHORTEST_WINDOW)];
}

export function shownWindow(timeline: Timeline): Interval {
  return state.window.value ?? wholeRun(timeline);
}

export function setWindow(timeline: Timeline, start: number, length: number): void {
  const [first, last] = wholeRun(timeline);
  length = Math.round(clamp(length, SHORTEST_WINDOW, last - first));
  start = Math.round(clamp(start, first, last - length));
  state.window.value = length === last - first ? null : [start, start + length];
}

export function framed(start: number, length: number): Interval {
  const margin = Math.ceil(Math.max(length * FRAMING_MARGIN, SHORTEST_WINDOW / 2));
  return [Math.max(0, start - margin), start + length + margin];
}

/** `anchor` is the share of the width that stays in place. */
export function zoomBy(timeline: Timeline, factor: number, anchor = 0.5): void {
  const [start, end] = shownWindow(timeline);
  const length = Math.max(SHORTEST_WINDOW, (end - start) * factor);
  setWindow(timeline, start + anchor * (end - start - length), length);
}

export function panBy(timeline: Timeline, widths: number): void {
  const [start, end] = shownWindow(timeline);
  setWindow(timeline, start + widths * (end - start), end - start);
}

export function centreOn(timeline: Timeline, time: number): void {
  const [start, end] = shownWindow(timeline);
  setWindow(timeline, time - (end - start) / 2, end - start);
}
