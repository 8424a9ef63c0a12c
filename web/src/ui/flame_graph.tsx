// SPDX-License-Identifier: Apache-2.0
// Draws frames from the top down, each as wide as its weight.
import type { Signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Frame } from '../model/frames';
import {
  Canvas,
  drawLabel,
  outline,
  pointOf,
  ROW_HEIGHT,
  scrollIntoView,
  type Point,
  type Surface,
} from './canvas';
import { useSize } from './size';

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

function neighbour(frame: Frame, key: string): Frame | undefined {
  const siblings = frame.parent?.children ?? [];
  switch (key) {
    case 'ArrowUp':
      return frame.parent ?? frame;
    case 'ArrowDown':
      return frame.children[0] ?? frame;
    case 'ArrowLeft':
    case 'ArrowRight':
      return siblings[siblings.indexOf(frame) + (key === 'ArrowLeft' ? -1 : 1)] ?? frame;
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
  zoom: Signal<number[]>;
  style: FrameStyle;
  onChoose: (frame: Frame) => void;
}

export function FlameGraph({ root, zoom, style, onChoose }: FlameGraphProps) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  const [rowsBelow, setRowsBelow] = useState(ROWS_AT_A_TIME);
  const [focusPath, setFocusPath] = useState<number[]>();
  const zoomed = root.descend(zoom.value);
  const focused = focusPath ? root.descend(focusPath) : zoomed;
  const rows = useMemo(() => layOut(root, zoomed, width, rowsBelow), [zoomed, width, rowsBelow]);

  const frameAt = ({ x, y }: Point) =>
    rows[Math.floor(y / ROW_HEIGHT)]?.find((entry) => x >= entry.x && x < entry.x + entry.width)
      ?.frame;
  const zoomTo = (frame?: Frame) => (zoom.value = frame?.path.map((step) => step.fn) ?? []);
  const focus = (frame?: Frame) => {
    if (!frame) return;
    setFocusPath(frame.path.map((step) => step.fn));
    onChoose(frame);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const next = neighbour(focused, event.key);
    if (next) {
      focus(next);
      if (!rows[next.depth]?.some((entry) => entry.frame === next)) zoomTo(next);
      scrollIntoView(box.current, next.depth * ROW_HEIGHT, ROW_HEIGHT);
    } else if (event.key === 'Enter') zoomTo(focused);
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
      if (focusPath && entry.frame === focused) {
        outline(surface, surface.inks.accent, entry.x, focused.depth * ROW_HEIGHT, entry.width);
      }
    }
  };

  return (
    <Canvas
      class="flame"
      label="Flame graph"
      tabIndex={0}
      box={box}
      contentHeight={rows.length * ROW_HEIGHT}
      draw={draw}
      describe={(point) => {
        const frame = frameAt(point);
        return frame && style.describe(frame);
      }}
      onClick={(event) => focus(frameAt(pointOf(event)))}
      onDblClick={(event) => zoomTo(frameAt(pointOf(event)))}
      onKeyDown={onKeyDown}
    />
  );
}

export function ResetZoom({ zoom }: { zoom: Signal<number[]> }) {
  return zoom.value.length === 0 ? null : (
    <button class="button" onClick={() => (zoom.value = [])}>
      Reset zoom
    </button>
  );
}
