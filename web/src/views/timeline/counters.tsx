// SPDX-License-Identifier: Apache-2.0
import { bisectLeft, max } from 'd3-array';
import { useMemo } from 'preact/hooks';
import { at } from '../../data/columns';
import type { Counter } from '../../data/schema';
import type { Timeline } from '../../model/tracks';
import { Canvas, type Surface } from '../../ui/canvas';
import { formatAmount } from '../../ui/format';
import { Details } from '../../ui/tooltip';
import { Axis, shownWindow } from './axis';
import { dragOrClick, turnWheel } from './gestures';
import { drawGrid, drawRange } from './ruler';

/** The highest value under a column of pixels; undefined outside the readings. */
function valueAt({ time, value }: Counter, axis: Axis, x: number): number | undefined {
  const first = bisectLeft(time, axis.timeAt(x));
  let highest = value[first];
  for (
    let row = first;
    highest !== undefined && row < time.length && at(time, row) < axis.timeAt(x + 1);
    row++
  ) {
    highest = Math.max(highest, at(value, row + 1));
  }
  return highest;
}

export function CounterRow({ timeline, counter }: { timeline: Timeline; counter: Counter }) {
  const peak = useMemo(() => max(Array.from(counter.value)) ?? 0, [counter]);
  const draw = (surface: Surface) => {
    const { context, inks, width, height } = surface;
    const axis = new Axis(shownWindow(timeline), width);
    drawGrid(surface, axis);
    context.beginPath();
    context.moveTo(-1, height + 1);
    for (let x = 0; x <= width + 1; x++) {
      context.lineTo(
        x,
        height + 1 - ((height - 3) * (valueAt(counter, axis, x) ?? 0)) / (peak || 1),
      );
    }
    context.lineTo(width + 2, height + 1);
    context.strokeStyle = context.fillStyle = inks.cpu;
    context.stroke();
    context.globalAlpha = 0.18;
    context.fill();
    context.globalAlpha = 1;
    drawRange(surface, axis);
  };
  return (
    <div class="counter">
      <Canvas
        class=""
        label={counter.name}
        draw={draw}
        describe={({ x, width }) => {
          const value = valueAt(counter, new Axis(shownWindow(timeline), width), x);
          return (
            value !== undefined && (
              <Details title={`${counter.name}: ${formatAmount(value, counter.unit)}`} facts={[]} />
            )
          );
        }}
        onPointerDown={(event) => dragOrClick(timeline, event)}
        onWheel={(event) => turnWheel(timeline, event)}
      />
      <span>
        {counter.name} <span class="muted">up to {formatAmount(peak, counter.unit)}</span>
      </span>
    </div>
  );
}
