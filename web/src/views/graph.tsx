// SPDX-License-Identifier: Apache-2.0
// The call graph around the chosen function, beside the full lists of its callers and callees.
import { graphlib, layout } from '@dagrejs/dagre';
import { group } from 'd3-array';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { at, largestFirst, rowsOf } from '../data/columns';
import { functionName, profile } from '../data/profile';
import { NONE, type Column } from '../data/schema';
import { totalKey, type CostKey, type Costs } from '../model/costs';
import { approximate, chosenOrHottest, figures, matches, metric } from '../model/figures';
import { choose } from '../state';
import { functionColors } from '../ui/colors';
import { MetricChoices, Toolbar } from '../ui/controls';
import { columnOf, grandTotal } from '../ui/figure';
import { formatCost, formatShare } from '../ui/format';
import { Legend, signsOn } from '../ui/marks';
import { FunctionName, scopesOf, shorten, twinNumber } from '../ui/names';
import { Table } from '../ui/table';
import { Matches } from './functions';

const { caller, callee } = profile.edges;
const BOX = { width: 196, height: 58 };
const LABEL = { width: 76, height: 26 };
const BOX_CHARACTERS = 24;
const MARGIN = 16;
/** How many functions to draw one step from the chosen one, then two steps, on each side. */
const RING_SIZES = [5, 4];

interface Place {
  x: number;
  y: number;
}

function edgeWeights(): Column | null {
  const { edges } = figures.value;
  return edges[totalKey(edges, metric.value)];
}

/** The edges whose `end` is a given function, heaviest first. */
function edgesBy(end: Column): (fn: number) => number[] {
  const { calls, wall, samples } = figures.value.edges;
  const taken = rowsOf(end).filter(
    (edge) => at(calls, edge) + at(wall, edge) + at(samples, edge) > 0,
  );
  const groups = group(largestFirst(taken, edgeWeights()), (edge) => at(end, edge));
  return (fn) => groups.get(fn) ?? [];
}

function isRecursion(edge: number): boolean {
  return caller[edge] === callee[edge];
}

function edgesAround(fn: number, near: Column, far: Column): number[] {
  const edgesAt = edgesBy(near);
  let ring = [fn];
  return RING_SIZES.flatMap((size) => {
    const edges = largestFirst(
      ring.flatMap(edgesAt).filter((edge) => !isRecursion(edge)),
      edgeWeights(),
    ).slice(0, size);
    ring = [...new Set(edges.map((edge) => at(far, edge)))].filter((next) => next !== fn);
    return edges;
  });
}

function layOut(fn: number) {
  const edges = [
    ...new Set([...edgesAround(fn, callee, caller), ...edgesAround(fn, caller, callee)]),
  ];
  const functions = new Set([fn, ...edges.flatMap((edge) => [at(caller, edge), at(callee, edge)])]);
  // dagre writes the positions into the objects that it is given.
  const size = {
    width: 0,
    height: 0,
    nodesep: 18,
    ranksep: 44,
    edgesep: 14,
    marginx: MARGIN,
    marginy: MARGIN,
  };
  const boxes = [...functions].map((member) => ({ fn: member, ...BOX, x: 0, y: 0 }));
  const arrows = edges.map((edge) => ({
    edge,
    ...LABEL,
    labelpos: 'c',
    x: 0,
    y: 0,
    points: [] as Place[],
  }));
  const graph = new graphlib.Graph().setGraph(size);
  for (const box of boxes) graph.setNode(`${box.fn}`, box);
  for (const arrow of arrows)
    graph.setEdge(`${caller[arrow.edge]}`, `${callee[arrow.edge]}`, arrow);
  layout(graph);
  return { size, boxes, arrows };
}

/** A smooth line that leaves and arrives straight. */
function curveThrough(points: Place[]): string {
  const handle = (from: Place, before: Place, after: Place) =>
    `${from.x + (after.x - before.x) / 6} ${from.y + (after.y - before.y) / 6}`;
  const steps = points.map((point, index) => {
    const last = points[index - 1];
    if (!last) return `M${point.x} ${point.y}`;
    const leaving = handle(last, points[index - 2] ?? last, point);
    return `C${leaving} ${handle(point, points[index + 1] ?? point, last)} ${point.x} ${point.y}`;
  });
  return steps.join('');
}

function markedCost(costs: Costs, key: CostKey, row: number): string {
  const signs = (approximate.value ? '≈' : '') + signsOn(at(costs.marks, row), key);
  return signs + formatCost(key, at(costs[key], row));
}

function Arrow({ edge, points, x, y }: Place & { edge: number; points: Place[] }) {
  const { edges } = figures.value;
  const key = totalKey(edges, metric.value);
  const weight = at(edges[key], edge);
  return (
    <g class="arrow">
      <path
        d={curveThrough(points)}
        stroke-width={1 + 4 * Math.sqrt(weight / (grandTotal(key) || 1))}
        marker-end="url(#head)"
      />
      <text x={x} y={y - 2}>
        {markedCost(edges, key, edge)}
      </text>
      {edges.calls && key !== 'calls' && (
        <text x={x} y={y + 11} class="muted">
          {markedCost(edges, 'calls', edge)}×
        </text>
      )}
    </g>
  );
}

function Box({ fn, x, y }: Place & { fn: number }) {
  const costs = figures.value.functions;
  const key = totalKey(costs, metric.value);
  const scopes = scopesOf(functionName(fn));
  const fit = (name: string) => shorten(name, (text) => text.length <= BOX_CHARACTERS);
  const share = (kind: typeof key) => formatShare(at(costs[kind], fn), grandTotal(kind));
  const callsItself = rowsOf(caller).some((edge) => caller[edge] === fn && isRecursion(edge));
  const lift = scopes.length > 1 ? 0 : 7;
  return (
    <g
      class="box"
      transform={`translate(${x} ${y})`}
      role="button"
      tabindex={0}
      aria-pressed={fn === chosenOrHottest.value}
      opacity={matches.value?.[fn] === false ? 0.6 : 1}
      onClick={() => choose(fn)}
      onKeyDown={(event) => event.key === 'Enter' && choose(fn)}
    >
      <title>{profile.functions.signature[fn]}</title>
      <rect
        x={-BOX.width / 2}
        y={-BOX.height / 2}
        {...BOX}
        rx={7}
        fill={functionColors.value[fn]}
      />
      {callsItself && (
        <text x={BOX.width / 2 - 11} y={-BOX.height / 2 + 16}>
          ↻<title>It calls itself</title>
        </text>
      )}
      <text y={-13} class="minor">
        {fit(scopes.slice(0, -1).join('::'))}
      </text>
      <text y={3 - lift} class="major">
        {fit(scopes.at(-1) ?? '')}
        <tspan class="minor" dx={3} dy={-4}>
          {!functionName(fn).includes(' #') && twinNumber(fn)}
        </tspan>
      </text>
      <text y={19 - lift} class="minor">
        {markedCost(costs, key, fn)} · {share(key)}
        {key !== metric.value.self && ` · self ${share(metric.value.self)}`}
      </text>
    </g>
  );
}

function Neighbours({
  title,
  fn,
  near,
  far,
}: {
  title: string;
  fn: number;
  near: Column;
  far: Column;
}) {
  const { edges } = figures.value;
  const key = totalKey(edges, metric.value);
  const keys = edges.calls && key !== 'calls' ? (['calls', key] as const) : [key];
  return (
    <Table
      label={title}
      rows={edgesBy(near)(fn)}
      columns={[
        { title, width: 'minmax(120px, 1fr)', cell: (edge) => <FunctionName fn={at(far, edge)} /> },
        ...keys.map((kind) => columnOf(edges, kind)),
      ]}
      onOpen={(edge) => choose(at(far, edge))}
      primary
      empty="None recorded."
    />
  );
}

export function GraphView() {
  const fn = chosenOrHottest.value;
  const drawing = useMemo(
    () => (fn === NONE ? null : layOut(fn)),
    [fn, figures.value, metric.value],
  );
  const pane = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    pane.current
      ?.querySelector('[aria-pressed=true]')
      ?.scrollIntoView({ block: 'center', inline: 'center' });
  }, [drawing]);
  if (!drawing) return <p class="empty">No function ran here.</p>;
  const { width, height } = drawing.size;
  return (
    <>
      <Toolbar hint="The heaviest callers and callees, two steps out · click one to move there">
        <MetricChoices />
      </Toolbar>
      <div class="split">
        <div class="graph" ref={pane}>
          <svg
            aria-label="Call graph"
            viewBox={`0 0 ${width} ${height}`}
            style={{
              maxWidth: `${1.15 * width}px`,
              minWidth: `${0.6 * width}px`,
              minHeight: `${0.6 * height}px`,
            }}
          >
            <marker
              id="head"
              markerUnits="userSpaceOnUse"
              markerWidth={11}
              markerHeight={11}
              refX={9}
              refY={5.5}
              orient="auto"
            >
              <path d="M0 0L11 5.5L0 11z" />
            </marker>
            {drawing.arrows.map((arrow) => (
              <Arrow {...arrow} />
            ))}
            {drawing.boxes.map((box) => (
              <Box key={box.fn} {...box} />
            ))}
          </svg>
        </div>
        <aside class="side">
          <Matches />
          <Neighbours title="Callers" fn={fn} near={callee} far={caller} />
          <Neighbours title="Callees" fn={fn} near={caller} far={callee} />
        </aside>
      </div>
      <Legend of={[figures.value.edges.marks]} />
    </>
  );
}
