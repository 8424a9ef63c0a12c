// SPDX-License-Identifier: Apache-2.0
// Draws frames from the top down, each as wide as its weight.
import { batch } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Frame } from '../model/frames';
import { state } from '../state';
import {
  Canvas,
  drawLabel,
  outline,
  ROW_HEIGHT,
  scrollIntoView,
  type Point,
  type Surface,
} from './canvas';
import { useSize } from './size';
import { showTooltipIn } from './tooltip';

const NARROWEST_DRAWN = 0.5;
const ROWS_AT_A_TIME = 64;

interface Box {
  frame: Frame;
  x: number;
  width: number;
}

function childBoxes({ frame, x, width }: Box): Box[] {
  const boxes = [];
  for (const child of frame.children) {
    const childWidth = (width * child.weight) / frame.weight;
    if (!(childWidth >= NARROWEST_DRAWN)) break;
    boxes.push({ frame: child, x, width: childWidth });
    x += childWidth;
  }
  return boxes;
}

function layOut(root: Frame, zoomed: Frame, width: number, rowsBelow: number): Box[][] {
  const rows = [root, ...zoomed.path].map((frame) => [{ frame, x: 0, width }]);
  while (rows.length < zoomed.depth + rowsBelow) {
    const row = rows.at(-1)?.flatMap(childBoxes) ?? [];
    if (row.length === 0) break;
    rows.push(row);
  }
  return rows;
}

/** Sideways it is the next frame in `row`, or else a sibling that is not drawn. */
function neighbour(frame: Frame, key: string, row: Box[]): Frame | undefined {
  const beside = (frames: Frame[]) =>
    frames[frames.indexOf(frame) + (key === 'ArrowLeft' ? -1 : 1)];
  switch (key) {
    case 'ArrowUp':
      return frame.parent ?? frame;
    case 'ArrowDown':
      return frame.children[0] ?? frame;
    case 'ArrowLeft':
    case 'ArrowRight':
      return beside(row.map((box) => box.frame)) ?? beside(frame.parent?.children ?? []) ?? frame;
    default:
      return undefined;
  }
}

export interface FrameStyle {
  name: (frame: Frame) => string;
  detail: (frame: Frame) => string;
  /** Undefined fades the frame. */
  color: (frame: Frame) => string | undefined;
  isChosen: (frame: Frame) => boolean;
  describe: (frame: Frame) => ComponentChildren;
}

function drawBox(surface: Surface, { frame, x, width }: Box, style: FrameStyle): void {
  const { context, inks } = surface;
  const y = frame.depth * ROW_HEIGHT;
  context.fillStyle = style.color(frame) ?? inks.faded;
  context.beginPath();
  context.roundRect(x, y, width > 2 ? width - 1 : width, ROW_HEIGHT - 1, 2);
  context.fill();
  drawLabel(surface, style.name(frame), () => style.detail(frame), x, y, width);
  if (style.isChosen(frame)) outline(surface, inks.text, x, y, width);
}

interface FlameGraphProps {
  root: Frame;
  style: FrameStyle;
  onChoose: (frame: Frame) => void;
}

export function FlameGraph({ root, style, onChoose }: FlameGraphProps) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  const [rowsBelow, setRowsBelow] = useState(ROWS_AT_A_TIME);
  const { zoom, path } = state;
  const zoomed = root.descend(zoom.value);
  const focused = path.value.length > 0 ? root.descend(path.value) : zoomed;
  const rows = useMemo(() => layOut(root, zoomed, width, rowsBelow), [zoomed, width, rowsBelow]);

  const frameAt = ({ x, y }: Point) =>
    rows[Math.floor(y / ROW_HEIGHT)]?.find((entry) => x >= entry.x && x < entry.x + entry.width)
      ?.frame;
  const zoomTo = (frame?: Frame) => (zoom.value = frame?.functions ?? []);
  const focus = (frame?: Frame) =>
    batch(() => {
      if (!frame) return;
      path.value = frame.functions;
      onChoose(frame);
    });
  const moveTo = (frame: Frame) => {
    const drawn = rows[frame.depth]?.find((entry) => entry.frame === frame);
    batch(() => {
      focus(frame);
      if (!drawn || !frame.parent) zoomTo(frame);
    });
    const y = frame.depth * ROW_HEIGHT;
    scrollIntoView(box.current, y, ROW_HEIGHT);
    showTooltipIn(box.current, drawn?.x ?? 0, y + ROW_HEIGHT / 2, style.describe(frame));
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const next = neighbour(focused, event.key, rows[focused.depth] ?? []);
    if (next) moveTo(next);
    else if (event.key === 'Enter') zoomTo(focused);
    else if (event.key === 'Backspace') zoomTo(zoomed.parent ?? root);
    else return;
    event.preventDefault();
  };

  const draw = (surface: Surface) => {
    const last = Math.ceil((surface.top + surface.height) / ROW_HEIGHT);
    if (last >= zoomed.depth + rowsBelow) setRowsBelow(2 * rowsBelow);
    for (const entry of rows.slice(Math.floor(surface.top / ROW_HEIGHT), last).flat()) {
      surface.context.globalAlpha = entry.frame.depth < zoomed.depth ? 0.55 : 1;
      drawBox(surface, entry, style);
      if (path.value.length > 0 && entry.frame === focused) {
        outline(surface, surface.inks.accent, entry.x, focused.depth * ROW_HEIGHT, entry.width);
      }
    }
  };

  return (
    <Canvas
      class="flame primary"
      label="Flame graph"
      tabIndex={0}
      box={box}
      contentHeight={rows.length * ROW_HEIGHT}
      draw={draw}
      describe={(point) => {
        const frame = frameAt(point);
        return frame && style.describe(frame);
      }}
      onPick={(point) => focus(frameAt(point))}
      onOpen={(point) => zoomTo(frameAt(point))}
      onKeyDown={onKeyDown}
    />
  );
}

export function ResetZoom() {
  const { zoom } = state;
  return zoom.value.length === 0 ? null : (
    <button class="button" onClick={() => (zoom.value = [])}>
      Reset zoom
    </button>
  );
}
