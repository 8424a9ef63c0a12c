// SPDX-License-Identifier: Apache-2.0
// Draws one thread. The work depends on the number of pixels, not on the number of calls.
import { at } from '../../data/columns';
import { functionName, threadLabel } from '../../data/profile';
import { PREEMPTED, RUNNING } from '../../data/schema';
import { matches, tree } from '../../model/figures';
import { firstEndingAfter, timeline, type Intervals, type Level } from '../../model/tracks';
import { state } from '../../state';
import { drawLabel, outline, ROW_HEIGHT, type Surface } from '../../ui/canvas';
import { functionColors } from '../../ui/colors';
import { formatTime, plural } from '../../ui/format';
import { truncate } from '../../ui/names';
import type { Axis } from './axis';
import { HEADING_HEIGHT, STRIP_HEIGHT, type PlacedLane } from './lanes';

const NARROWEST_SEPARATE = 3;
const THINNED_HEIGHT = 7;
const MARKER_RADIUS = 4;

/** Visits at most one row for each column of pixels. */
function forEachVisible(
  intervals: Intervals,
  axis: Axis,
  visit: (row: number, x: number, width: number) => void,
): void {
  const { start, end } = intervals;
  let drawnTo = 0;
  let row = firstEndingAfter(intervals, axis.window[0]);
  while (row < start.length && at(start, row) < axis.window[1]) {
    const left = Math.max(drawnTo, Math.round(axis.xOf(at(start, row))));
    drawnTo = Math.max(left + 1, Math.round(axis.xOf(at(end, row))));
    visit(row, left, drawnTo - left);
    row = firstEndingAfter(intervals, axis.timeAt(drawnTo), row + 1);
  }
}

/** Collects boxes by colour, joining those that touch: changing the colour is the costly step. */
class Fills {
  private readonly edges = new Map<string, number[]>();
  private reached = -1;

  add(color: string, x: number, width: number, separate = false): void {
    const edges = this.edges.get(color) ?? [];
    this.edges.set(color, edges);
    if (separate && this.reached === x) [x, width] = [x + 1, width - 1];
    this.reached = x + width;
    if (edges.at(-1) === x) edges[edges.length - 1] = x + width;
    else edges.push(x, x + width);
  }

  paint({ context }: Surface, y: number, height: number): void {
    for (const [color, edges] of this.edges) {
      context.fillStyle = color;
      for (let i = 0; i < edges.length; i += 2)
        context.fillRect(at(edges, i), y, at(edges, i + 1) - at(edges, i), height);
    }
  }
}

function drawLevel(surface: Surface, axis: Axis, level: Level, y: number): void {
  const { inks } = surface;
  const [colors, found, chosen] = [functionColors.value, matches.value, state.fn.value];
  const [calls, thinned, underlines] = [new Fills(), new Fills(), new Fills()];
  const wide: [row: number, x: number, width: number][] = [];
  forEachVisible(level, axis, (row, x, width) => {
    const fn = at(tree.fn, at(level.node, row));
    const color = found?.[fn] === false ? inks.faded : (colors[fn] ?? inks.faded);
    const separate = width >= NARROWEST_SEPARATE;
    (level.merged[row] ? thinned : calls).add(color, x, separate ? width - 1 : width, separate);
    if (separate) wide.push([row, x, width]);
    else if (fn === chosen && !level.merged[row]) underlines.add(inks.text, x, width);
  });
  calls.paint(surface, y, ROW_HEIGHT - 1);
  thinned.paint(surface, y + ROW_HEIGHT - 1 - THINNED_HEIGHT, THINNED_HEIGHT);
  underlines.paint(surface, y + ROW_HEIGHT - 4, 3);
  for (const [row, x, width] of wide) {
    const fn = at(tree.fn, at(level.node, row));
    const merged = at(level.merged, row);
    const duration = () =>
      (timeline()?.hasCalls ? '' : '~') +
      formatTime(at(level.end, row) - at(level.start, row)) +
      (timeline()?.flagTexts[at(level.flags, row)] ?? '');
    if (merged) {
      if (width > 130)
        drawLabel(surface, plural(merged, 'thinned call'), () => '', x, y - 3, width);
    } else {
      drawLabel(surface, functionName(fn), duration, x, y, width);
      if (fn === chosen) outline(surface, inks.text, x, y, width);
    }
  }
}

/** Blocked time is hatched one way, and preempted time the other. */
function hatching({ context }: Surface, ink: string, rising: boolean): CanvasPattern | string {
  const tile = new OffscreenCanvas(6, 6);
  const pen = tile.getContext('2d');
  if (!pen) return ink;
  pen.fillStyle = ink;
  for (let i = 0; i < tile.width; i++) pen.fillRect(i, rising ? tile.height - 1 - i : i, 1, 1);
  return context.createPattern(tile, 'repeat') ?? ink;
}

function drawWaits(surface: Surface, axis: Axis, { track, rowsTop, levels }: PlacedLane): void {
  const { context, inks } = surface;
  const blocked = { ink: inks.wait, pattern: hatching(surface, inks.wait, true) };
  const preempted = { ink: inks.preempted, pattern: hatching(surface, inks.preempted, false) };
  const { waits } = track;
  forEachVisible(waits, axis, (row, x, width) => {
    const share = Math.min(1, at(waits.wait, row) / (at(waits.end, row) - at(waits.start, row)));
    const cover = Math.min(1, at(waits.wait, row) / axis.nsPerPixel);
    context.globalAlpha = Math.max(0.2, Math.min(share, cover));
    const { ink, pattern } =
      2 * at(waits.preempted, row) > at(waits.wait, row) ? preempted : blocked;
    context.fillStyle = ink;
    context.fillRect(x, rowsTop - STRIP_HEIGHT + 1, width, STRIP_HEIGHT - 3);
    if (width < NARROWEST_SEPARATE) return;
    let depth = 0;
    const middle = axis.timeAt(x + width / 2);
    for (const level of levels.slice(
      0,
      (surface.top + surface.height - rowsTop) / ROW_HEIGHT + 1,
    )) {
      if (!((level.start[firstEndingAfter(level, middle)] ?? Infinity) <= middle)) break;
      depth++;
    }
    context.globalAlpha *= 0.55;
    context.fillStyle = pattern;
    context.fillRect(x, rowsTop, width, depth * ROW_HEIGHT);
  });
  context.globalAlpha = 1;
}

/** At most one for each column of pixels. */
function visibleMarkers({ track: { markers } }: PlacedLane, axis: Axis) {
  const visible: { x: number; text: string }[] = [];
  markers.text.forEach((text, row) => {
    const x = axis.xOf(at(markers.time, row));
    if (x < axis.width && x >= (visible.at(-1)?.x ?? 0) + 1) visible.push({ x, text });
  });
  return visible;
}

function drawHeading({ context, inks, width }: Surface, axis: Axis, lane: PlacedLane): void {
  const middle = lane.top + HEADING_HEIGHT / 2;
  context.fillStyle = inks.raised;
  context.fillRect(0, lane.top, width, HEADING_HEIGHT);
  context.fillStyle = inks.text;
  const title = `${lane.closed ? '▸' : '▾'}  ${threadLabel(lane.track.thread)}`;
  context.fillText(title, 8, middle);

  const titleEnd = context.measureText(title).width + 16;
  const markers = visibleMarkers(lane, axis);
  context.fillStyle = inks.accent;
  markers.forEach(({ x, text }, index) => {
    const underTitle = x < titleEnd;
    const top = lane.top + (underTitle ? HEADING_HEIGHT - MARKER_RADIUS : MARKER_RADIUS);
    context.fillRect(x - 0.5, top, 1, lane.rowsTop - top);
    context.fillRect(x, top, 1.5 * MARKER_RADIUS, MARKER_RADIUS);
    const room = (markers[index + 1]?.x ?? width) - x - 3 * MARKER_RADIUS;
    if (underTitle || room <= 0) return;
    const label = truncate(text, (part) => context.measureText(part).width <= room);
    context.fillText(label, x + 2 * MARKER_RADIUS, middle);
  });
}

export function drawLane(surface: Surface, axis: Axis, lane: PlacedLane): void {
  drawHeading(surface, axis, lane);
  const first = Math.max(0, Math.floor((surface.top - lane.rowsTop) / ROW_HEIGHT));
  const last = Math.max(0, Math.ceil((surface.top + surface.height - lane.rowsTop) / ROW_HEIGHT));
  lane.levels.slice(first, last).forEach((level, index) => {
    drawLevel(surface, axis, level, lane.rowsTop + (first + index) * ROW_HEIGHT);
  });
  const ticks = new Fills();
  const { samples } = lane.track;
  const { cpu, wait, preempted } = surface.inks;
  const inkOf = (found: number) =>
    found === RUNNING ? cpu : found === PREEMPTED ? preempted : wait;
  forEachVisible(samples, axis, (row, x, width) =>
    ticks.add(inkOf(at(samples.state, row)), x, width),
  );
  ticks.paint(surface, lane.rowsTop - STRIP_HEIGHT + 1, STRIP_HEIGHT - 3);
  drawWaits(surface, axis, lane);
}
