// SPDX-License-Identifier: Apache-2.0
import { signal } from '@preact/signals';
import { clamp } from '../../data/columns';
import { snapToSlices } from '../../model/range';
import type { Timeline } from '../../model/tracks';
import { state, type Interval } from '../../state';
import { pointOf, type Point } from '../../ui/canvas';
import { hideTooltip } from '../../ui/tooltip';
import { Axis, panBy, setWindow, shownWindow, zoomBy } from './axis';

const SHORTEST_DRAG = 3;
const WHEEL_PER_DOUBLING = 240;
const PIXELS_PER_LINE = 32;
const KEY_ZOOM = 1.6;
const KEY_PAN = 0.15;

/** The range while it is dragged; the views are filtered only when it is let go. */
export const draggedRange = signal<Interval | null>(null);

/** `finish` is told whether the pointer moved; if it did not, this was a click. */
export function drag(
  down: PointerEvent,
  move: (dx: number, dy: number) => void,
  finish?: (moved: boolean) => void,
): void {
  const box = down.currentTarget as HTMLElement;
  if (down.button !== 0 || pointOf(down).x >= box.clientWidth) return;
  const listening = new AbortController();
  let moved = false;
  const onMove = (event: PointerEvent) => {
    const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
    moved ||= Math.hypot(dx, dy) >= SHORTEST_DRAG;
    if (moved) move(dx, dy);
  };
  const onEnd = () => {
    listening.abort();
    finish?.(moved);
  };
  box.setPointerCapture(down.pointerId);
  box.addEventListener('pointermove', onMove, { signal: listening.signal });
  box.addEventListener('pointerup', onEnd, { signal: listening.signal });
  box.addEventListener('pointercancel', onEnd, { signal: listening.signal });
}

export function dragRange(timeline: Timeline, down: PointerEvent): void {
  const { x, width } = pointOf(down);
  const axis = new Axis(shownWindow(timeline), width);
  const move = (dx: number) => {
    const other = clamp(x + dx, 0, width);
    draggedRange.value = snapToSlices(timeline, [
      axis.timeAt(Math.min(x, other)),
      axis.timeAt(Math.max(x, other)),
    ]);
  };
  drag(down, move, () => {
    const range = draggedRange.value;
    state.range.value = range && range[0] < range[1] ? range : null;
    draggedRange.value = null;
  });
}

export function dragOrClick(
  timeline: Timeline,
  down: PointerEvent,
  onClick?: (point: Point) => void,
): void {
  if (down.shiftKey) return dragRange(timeline, down);
  const box = down.currentTarget as HTMLElement;
  const point = pointOf(down);
  const [start, end] = shownWindow(timeline);
  const top = box.scrollTop;
  const move = (dx: number, dy: number) => {
    setWindow(timeline, start - (dx / point.width) * (end - start), end - start);
    box.scrollTop = top - dy;
  };
  drag(down, move, (moved) => moved || onClick?.(point));
}

export function turnWheel(timeline: Timeline, event: WheelEvent): void {
  event.preventDefault();
  hideTooltip();
  const { x, width } = pointOf(event);
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
  const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
  if (event.shiftKey) (event.currentTarget as HTMLElement).scrollTop += dx + dy;
  else if (Math.abs(dx) > Math.abs(dy)) panBy(timeline, dx / width);
  else zoomBy(timeline, 2 ** (dy / WHEEL_PER_DOUBLING), x / width);
}

export function timelineKeys(timeline: Timeline): Record<string, () => void> {
  const zoomIn = () => zoomBy(timeline, 1 / KEY_ZOOM);
  const zoomOut = () => zoomBy(timeline, KEY_ZOOM);

  return {
    w: zoomIn,
    '+': zoomIn,
    s: zoomOut,
    '-': zoomOut,
    a: () => panBy(timeline, -KEY_PAN),

    d: () => panBy(timeline, KEY_PAN),

    0: () => (state.window.value = null),
    r: () => (state.range.value = snapToSlices(timeline, shownWindow(timeline))),
  };
}
