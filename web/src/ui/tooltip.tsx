// SPDX-License-Identifier: Apache-2.0
import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { phoneWidth } from './size';

const OFFSET = 14;
const shown = signal<{ x: number; y: number; content: ComponentChildren } | null>(null);

export function showTooltip(
  event: Pick<MouseEvent, 'clientX' | 'clientY'>,
  content: ComponentChildren,
): void {
  shown.value = content ? { x: event.clientX, y: event.clientY, content } : null;
}

/** For the keyboard: shows it at a point of what `box` scrolls. */
export function showTooltipIn(
  box: HTMLElement | null,
  x: number,
  y: number,
  content: ComponentChildren,
): void {
  if (!box) return;
  const { left, top } = box.getBoundingClientRect();
  showTooltip({ clientX: left + x, clientY: top + y - box.scrollTop }, content);
}

export function hideTooltip(): void {
  shown.value = null;
}

export function Tooltip() {
  if (!shown.value) return null;
  const { x, y, content } = shown.value;
  const style = {
    ...(phoneWidth.value
      ? { left: '8px' }
      : x < innerWidth * 0.6
        ? { left: `${x + OFFSET}px` }
        : { right: `${innerWidth - x + OFFSET}px` }),
    ...(y < innerHeight * 0.6
      ? { top: `${y + OFFSET}px` }
      : { bottom: `${innerHeight - y + OFFSET}px` }),
  };
  return (
    <div class="tooltip" role="tooltip" style={style}>
      {content}
    </div>
  );
}

export type Fact = readonly [label: string, value: ComponentChildren];

export function Facts({ facts }: { facts: readonly Fact[] }) {
  return (
    <dl class="facts">
      {facts.map(([label, value]) => (
        <div>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Details({ title, note, facts }: { title: string; note?: string; facts: Fact[] }) {
  return (
    <>
      <strong>{title}</strong>
      {note && <div class="muted">{note}</div>}
      <Facts facts={facts} />
    </>
  );
}
