// SPDX-License-Identifier: Apache-2.0
// A canvas as large as its box, over content that may be far taller and scrolls.
import { effect } from '@preact/signals';
import type { ComponentChildren, ComponentProps, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { dark, readInks, type Inks } from './colors';
import { shorten } from './names';
import { useSize, type Size } from './size';
import { hideTooltip, showTooltip } from './tooltip';

export const ROW_HEIGHT = 20;
const LABEL_PADDING = 5;
const NARROWEST_LABELLED = 30;

export interface Surface extends Size {
  context: CanvasRenderingContext2D;
  inks: Inks;
  /** How far the content is scrolled. Drawing is in the content's coordinates. */
  top: number;
}

export interface Point {
  x: number;
  y: number;
  width: number;
}

export function pointOf(event: MouseEvent): Point {
  const box = event.currentTarget as HTMLElement;
  const { left, top } = box.getBoundingClientRect();
  return {
    x: event.clientX - left,
    y: event.clientY - top + box.scrollTop,
    width: box.clientWidth,
  };
}

export function scrollIntoView(box: HTMLElement | null, top: number, height: number): void {
  if (box) box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + height - box.clientHeight));
}

/** Writes a name in a box one row high, with `detail` at its right if there is room. */
export function drawLabel(
  { context, inks }: Surface,
  name: string,
  detail: () => string,
  x: number,
  y: number,
  width: number,
): void {
  if (width < NARROWEST_LABELLED) return;
  const room = width - 2 * LABEL_PADDING;
  const label = shorten(name, (text) => context.measureText(text).width <= room);
  if (!label) return;
  context.fillStyle = inks.text;
  context.fillText(label, x + LABEL_PADDING, y + ROW_HEIGHT / 2);
  const text = detail();
  const left = room - context.measureText(text).width;
  if (left < context.measureText(label).width + 2 * LABEL_PADDING) return;
  context.globalAlpha *= 0.7;
  context.fillText(text, x + LABEL_PADDING + left, y + ROW_HEIGHT / 2);
  context.globalAlpha /= 0.7;
}

export function outline(
  { context }: Surface,
  ink: string,
  x: number,
  y: number,
  width: number,
): void {
  context.strokeStyle = ink;
  context.lineWidth = 1.5;
  context.strokeRect(x + 0.75, y + 0.75, Math.max(0.5, width - 2.5), ROW_HEIGHT - 2.5);
}

interface CanvasProps extends Omit<ComponentProps<'div'>, 'class' | 'onClick' | 'onDblClick'> {
  class: string;
  label: string;
  /** Runs again when a signal that it read changes. */
  draw: (surface: Surface) => void;
  describe?: (point: Point) => ComponentChildren;
  /** A click, and a double click. */
  onPick?: (point: Point) => void;
  onOpen?: (point: Point) => void;
  contentHeight?: number;
  box?: RefObject<HTMLDivElement | null>;
  onScrolled?: (top: number) => void;
}

export function Canvas({
  label,
  draw,
  describe,
  onPick,
  onOpen,
  contentHeight = 0,
  box,
  onScrolled,
  ...rest
}: CanvasProps) {
  const ownBox = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(box ?? ownBox);
  const [top, setTop] = useState(0);

  useLayoutEffect(() =>
    effect(() => {
      const context = canvas.current?.getContext('2d');
      if (!context || size.width === 0) return;
      void dark.value;
      context.canvas.width = Math.round(size.width * devicePixelRatio);
      context.canvas.height = Math.round(size.height * devicePixelRatio);
      context.scale(devicePixelRatio, devicePixelRatio);
      context.translate(0, -top);
      context.font = `12px ${getComputedStyle(context.canvas).fontFamily}`;
      context.textBaseline = 'middle';
      draw({ ...size, context, top, inks: readInks() });
    }),
  );

  return (
    <div
      {...rest}
      ref={box ?? ownBox}
      class={`canvas ${rest.class}`}
      role="application"
      aria-label={label}
      onScroll={(event) => {
        setTop(event.currentTarget.scrollTop);
        onScrolled?.(event.currentTarget.scrollTop);
      }}
      onClick={(event) => onPick?.(pointOf(event))}
      onDblClick={(event) => onOpen?.(pointOf(event))}
      onBlur={hideTooltip}
      onMouseMove={(event) => showTooltip(event, event.buttons ? null : describe?.(pointOf(event)))}
      onMouseLeave={hideTooltip}
    >
      <div style={{ height: `${Math.max(contentHeight, size.height)}px` }}>
        <canvas ref={canvas} style={{ width: `${size.width}px`, height: `${size.height}px` }} />
      </div>
    </div>
  );
}
