// SPDX-License-Identifier: Apache-2.0
import { batch } from '@preact/signals';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { at } from '../../data/columns';
import { functionName, profile, threadLabel } from '../../data/profile';
import { NONE } from '../../data/schema';
import { tree } from '../../model/figures';
import type { Timeline } from '../../model/tracks';
import { choose, state } from '../../state';
import {
  Canvas,
  outline,
  ROW_HEIGHT,
  scrollIntoView,
  type Point,
  type Surface,
} from '../../ui/canvas';
import { formatInstant, formatTime } from '../../ui/format';
import { Details, showTooltipIn } from '../../ui/tooltip';
import { drawArrows } from './arrows';
import { Axis, centreOn, framed, shownWindow } from './axis';
import { callOf, callWithin, describeCall, neighbour, type Call } from './calls';
import { drawLane } from './draw_lane';
import { dragOrClick, turnWheel } from './gestures';
import { HEADING_HEIGHT, place, rowAt, type Lane, type PlacedLane } from './lanes';
import { drawGrid, drawRange } from './ruler';
import { currentSample, resumeSamplesAt } from './samples';

const MARKER_REACH = 8;

function callAt(lane: PlacedLane | undefined, axis: Axis, { x, y }: Point) {
  const depth = Math.floor((y - (lane?.rowsTop ?? 0)) / ROW_HEIGHT);
  const level = lane?.levels[depth];
  return callOf(lane, depth, level && rowAt(level, axis, x));
}

function topOf({ lane, depth }: Call): number {
  return lane.rowsTop + depth * ROW_HEIGHT;
}

function select(call: Call | undefined): void {
  batch(() => {
    choose(call?.fn ?? NONE);
    state.call.value = call ? [call.lane.track.thread, call.depth, call.row] : [];
  });
}

function zoomTo(call: Call | undefined): void {
  if (call) state.window.value = framed(call.start, call.end - call.start);
}

function toggleLane(thread: number): void {
  const others = state.closedLanes.value.filter((closed) => closed !== thread);
  state.closedLanes.value =
    others.length < state.closedLanes.value.length ? others : [...others, thread];
}

function describeHeading({ track }: PlacedLane, axis: Axis, x: number) {
  const { time, text } = track.markers;
  const row = text.findIndex(
    (_, index) => Math.abs(at(time, index) - axis.timeAt(x)) < MARKER_REACH * axis.nsPerPixel,
  );
  if (row >= 0)
    return (
      <Details
        title={text[row] ?? ''}
        facts={[['At', formatInstant(at(time, row), axis.nsPerPixel)]]}
      />
    );
  return (
    <Details
      title={threadLabel(track.thread)}
      note="Click to close or open"
      facts={[['Process', profile.threads.pid[track.thread]]]}
    />
  );
}

function describeWait({ track: { waits } }: PlacedLane, axis: Axis, x: number) {
  const row = rowAt(waits, axis, x);
  if (row === undefined) return null;
  const title = `Waiting in ${functionName(at(tree.fn, at(waits.node, row)))}`;
  return (
    <Details
      title={title}
      facts={[
        ['Blocked', formatTime(at(waits.wait, row) - at(waits.preempted, row))],
        ['Preempted', formatTime(at(waits.preempted, row))],
      ]}
    />
  );
}

interface TracksProps {
  timeline: Timeline;
  lanes: Lane[];
  /** The id of the session whose arrows stand out. */
  session?: string;
}

export function Tracks({ timeline, lanes, session = state.session.value }: TracksProps) {
  const box = useRef<HTMLDivElement>(null);
  const placed = useMemo(
    () => place(lanes, state.closedLanes.value),
    [lanes, state.closedLanes.value],
  );
  const [thread = NONE, depth = 0, row] = state.call.value;
  const selected = callOf(
    placed.find(({ track }) => track.thread === thread),
    depth,
    row,
  );
  const laneAt = ({ y }: Point) => placed.find((lane) => y < lane.bottom);
  const axisOf = ({ width }: { width: number }) => new Axis(shownWindow(timeline), width);

  const scroll = Math.max(0, state.scroll.value);
  useLayoutEffect(() => {
    if (box.current && Math.abs(box.current.scrollTop - scroll) > 1) box.current.scrollTop = scroll;
  }, [scroll]);

  const draw = (surface: Surface) => {
    const axis = axisOf(surface);
    drawGrid(surface, axis);
    for (const lane of placed) {
      if (lane.bottom > surface.top && lane.top < surface.top + surface.height)
        drawLane(surface, axis, lane);
    }
    if (
      selected?.fn === state.fn.value &&
      selected.end > axis.window[0] &&
      selected.start < axis.window[1]
    ) {
      const x = axis.xOf(selected.start);
      outline(surface, surface.inks.accent, x, topOf(selected), axis.xOf(selected.end) - x);
    }
    drawArrows(surface, axis, placed, session);
    drawRange(surface, axis);
    const sample = currentSample.value;
    surface.context.fillStyle = surface.inks.text;
    if (sample && sample.time >= axis.window[0] && sample.time <= axis.window[1])
      surface.context.fillRect(axis.xOf(sample.time) - 1, surface.top, 2, surface.height);
  };

  const describe = (point: Point) => {
    const lane = laneAt(point);
    if (!lane) return null;
    if (point.y < lane.top + HEADING_HEIGHT) return describeHeading(lane, axisOf(point), point.x);
    if (point.y < lane.rowsTop) return describeWait(lane, axisOf(point), point.x);
    const call = callAt(lane, axisOf(point), point);
    return call && describeCall(timeline, call, axisOf(point).nsPerPixel);
  };

  const onClick = (point: Point) => {
    const lane = laneAt(point);
    if (!lane) return;
    if (point.y < lane.top + HEADING_HEIGHT) return toggleLane(lane.track.thread);
    resumeSamplesAt(axisOf(point).timeAt(point.x));
    select(callAt(lane, axisOf(point), point));
  };

  const moveTo = (call: Call | undefined) => {
    if (!call || !box.current) return;
    const [from, to] = shownWindow(timeline);
    batch(() => {
      select(call);
      if (call.end < from || call.start > to) centreOn(timeline, call.start);
    });
    resumeSamplesAt(call.start);
    scrollIntoView(box.current, topOf(call) - HEADING_HEIGHT, HEADING_HEIGHT + ROW_HEIGHT);
    const axis = axisOf({ width: box.current.clientWidth });
    const details = describeCall(timeline, call, axis.nsPerPixel);
    showTooltipIn(box.current, axis.xOf(call.start), topOf(call) + ROW_HEIGHT / 2, details);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const shown = shownWindow(timeline);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Enter') zoomTo(selected);
    else if (event.key === 'c' && thread !== NONE) toggleLane(thread);
    else if (!event.key.startsWith('Arrow')) return;
    else if (selected) moveTo(neighbour(selected, event.key, placed, shown) ?? selected);
    else moveTo(placed.map((lane) => callWithin(lane, 0, shown)).find(Boolean));
    event.preventDefault();
  };

  return (
    <Canvas
      class="tracks primary"
      label="Timeline"
      tabIndex={0}
      box={box}
      contentHeight={placed.at(-1)?.bottom}
      draw={draw}
      describe={describe}
      onPointerDown={(event) => dragOrClick(timeline, event, onClick)}
      onOpen={(point) => zoomTo(callAt(laneAt(point), axisOf(point), point))}
      onKeyDown={onKeyDown}
      onScrolled={(top) => (state.scroll.value = Math.round(top) || NONE)}
      onWheel={(event) => turnWheel(timeline, event)}
    />
  );
}
