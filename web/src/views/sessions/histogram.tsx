// SPDX-License-Identifier: Apache-2.0
// The latencies of one root: bars for all its sessions, and a dot for each that can be opened.
import { extent, least, range } from 'd3-array';
import { useRef } from 'preact/hooks';
import { add, at, clamp } from '../../data/columns';
import type { Column, Root } from '../../data/schema';
import { formatTime, plural } from '../../ui/format';
import { useSize } from '../../ui/size';
import { Details, hideTooltip, showTooltip } from '../../ui/tooltip';
import type { Narrowed } from './narrow';

const PLOT = { left: 20, top: 34, height: 86 };
const DOTS_Y = PLOT.top + PLOT.height + 11;
const HEIGHT = DOTS_Y + 30;
const BAR_WIDTH = 12;
const DOT_SPACING = 9;
const LABEL_WIDTH = 92;

/** Latencies span decades, so the scale is logarithmic. */
function scaleFor({ histogram: { low, high }, rows }: Narrowed, walls: Column, width: number) {
  // A session that never ended has a dot, but is in no bar.
  const [least = 1, most = 2] = extent([
    ...Array.from(low),
    ...Array.from(high),
    ...rows.map((row) => at(walls, row)),
  ]);
  const first = Math.log10(Math.max(1, least)) - 0.05;
  const last = Math.log10(Math.max(2, most)) + 0.05;
  const room = width - 2 * PLOT.left;
  const xOf = (wall: number) =>
    PLOT.left + (room * (Math.log10(Math.max(1, wall)) - first)) / (last - first);
  const wallAt = (x: number) => 10 ** (first + ((x - PLOT.left) / room) * (last - first));
  const steps =
    room / (last - first) > 1000 ? range(1, 10) : room / (last - first) > 200 ? [1, 2, 5] : [1];
  const ticks = range(Math.floor(first), last)
    .flatMap((decade) => steps.map((step) => step * 10 ** decade))
    .filter((wall) => wall >= 10 ** first && wall <= 10 ** last);
  return { xOf, wallAt, ticks };
}

type Scale = ReturnType<typeof scaleFor>;

/** A bar is no narrower than a bucket of the recording, so none is empty by chance. */
function binned({ histogram: { low, high, count } }: Narrowed, { xOf }: Scale, width: number) {
  const barWidth = Math.max(BAR_WIDTH, xOf(1e6 * (1 + 1 / 32)) - xOf(1e6));
  const counts = new Float64Array(Math.ceil(width / barWidth));
  for (let row = 0; row < count.length; row++) {
    const bar = Math.floor(xOf((at(low, row) + at(high, row)) / 2) / barWidth);
    add(counts, clamp(bar, 0, counts.length - 1), at(count, row));
  }
  return { barWidth, counts };
}

/** Each label takes the first line that has room for it. */
function Percentiles({ times, xOf, width }: { times: Narrowed; width: number } & Scale) {
  const freeFrom = times.percentiles.map(() => -Infinity);
  return times.percentiles.map(({ label, wall }) => {
    const x = xOf(wall);
    const left = x + LABEL_WIDTH > width ? x - LABEL_WIDTH : x;
    const line = freeFrom.findIndex((free) => free <= left);
    freeFrom[line] = left + LABEL_WIDTH;
    return (
      <g class="percentile" data-wall={wall}>
        <line x1={x} x2={x} y1={4 + 14 * line} y2={PLOT.top + PLOT.height} />
        <text
          x={left < x ? x - 4 : left + 4}
          y={14 + 14 * line}
          text-anchor={left < x ? 'end' : 'start'}
        >
          {label} {formatTime(wall)}
        </text>
      </g>
    );
  });
}

interface HistogramProps {
  times: Narrowed;
  sessions: Root['sessions'];
  selected: number;
  onOpen: (session: number) => void;
}

function Plot({ times, sessions, selected, onOpen, width }: HistogramProps & { width: number }) {
  const scale = scaleFor(times, sessions.wall, width);
  const { xOf, wallAt } = scale;
  const { barWidth, counts } = binned(times, scale, width);
  const tallest = Math.log1p(Math.max(...counts));
  const { wall, id, label, ending } = sessions;
  const dots = new Map<number, number>();
  for (const row of times.rows.toReversed())
    if (row !== selected) dots.set(Math.round(xOf(at(wall, row)) / DOT_SPACING), row);
  if (selected >= 0) dots.set(Infinity, selected);

  const bar = (count: number, index: number) => {
    const [left, right] = [index * barWidth, (index + 1) * barWidth];
    const height = Math.max(3, (PLOT.height * Math.log1p(count)) / tallest);
    const distance = (row: number) => Math.abs(xOf(at(wall, row)) - (left + right) / 2);
    const nearest = least(dots.values(), distance);
    const opens = nearest !== undefined && distance(nearest) <= barWidth;
    const note = `${formatTime(wallAt(left))} to ${formatTime(wallAt(right))}${opens ? '' : '; not listed'}`;
    return (
      <rect
        class={opens ? 'bar opens' : 'bar'}
        x={left}
        y={PLOT.top + PLOT.height - height}
        width={barWidth - 1}
        height={height}
        rx={1.5}
        onMouseMove={(event) =>
          showTooltip(event, <Details title={plural(count, 'session')} note={note} facts={[]} />)
        }
        onClick={() => opens && onOpen(nearest)}
      />
    );
  };

  return (
    <svg width={width} height={HEIGHT} aria-label="Latency histogram" onMouseOut={hideTooltip}>
      {scale.ticks.map((tick) => (
        <g class="tick">
          <line x1={xOf(tick)} x2={xOf(tick)} y1={PLOT.top} y2={DOTS_Y + 9} />
          <text x={xOf(tick)} y={DOTS_Y + 22}>
            {formatTime(tick).replace(/\.0+ /, ' ')}
          </text>
        </g>
      ))}
      {Array.from(counts, (count, index) => count > 0 && bar(count, index))}
      <Percentiles times={times} width={width} {...scale} />
      {Array.from(dots.values(), (row) => (
        <circle
          class={row === selected ? 'dot selected' : 'dot'}
          data-session={id[row]}
          cx={xOf(at(wall, row))}
          cy={DOTS_Y}
          r={row === selected ? 6 : 4}
          onMouseMove={(event) =>
            showTooltip(
              event,
              <Details
                title={`Session ${id[row]}${ending[row]}`}
                note={label[row]}
                facts={[['Wall', formatTime(at(wall, row))]]}
              />,
            )
          }
          onClick={() => onOpen(row)}
        />
      ))}
    </svg>
  );
}

export function Histogram(props: HistogramProps) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  return (
    <div ref={box} class="histogram" style={{ height: `${HEIGHT}px` }}>
      {width > 0 && <Plot {...props} width={width} />}
    </div>
  );
}
