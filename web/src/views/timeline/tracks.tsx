// SPDX-License-Identifier: Apache-2.0
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { at } from '../../data/columns';
import { functionName, profile, threadLabel } from '../../data/profile';
import { NONE } from '../../data/schema';
import { tree } from '../../model/figures';
import { forEachIn, type Timeline } from '../../model/tracks';
import { choose, state } from '../../state';
import { Canvas, pointOf, ROW_HEIGHT, type Point, type Surface } from '../../ui/canvas';
import { formatInstant, formatTime, plural } from '../../ui/format';
import { placeOf } from '../../ui/names';
import { Details, type Fact } from '../../ui/tooltip';
import { Axis, framed, shownWindow } from './axis';
import { drawLane } from './draw_lane';
import { dragOrClick, turnWheel } from './gestures';
import { HEADING_HEIGHT, place, rowAt, type Lane, type PlacedLane } from './lanes';
import { drawGrid, drawRange } from './ruler';
import { currentSample } from './samples';

const MARKER_REACH = 8;

function callAt(lane: PlacedLane, axis: Axis, { x, y }: Point) {
  const level = lane.levels[Math.floor((y - lane.rowsTop) / ROW_HEIGHT)];
  const row = level && rowAt(level, axis, x);
  if (!level || row === undefined) return undefined;
  const start = at(level.start, row);
  return {
    fn: at(tree.fn, at(level.node, row)),
    start,
    wall: at(level.end, row) - start,
    merged: at(level.merged, row),
  };
}

function describeCall(timeline: Timeline, lane: PlacedLane, axis: Axis, point: Point) {
  const call = callAt(lane, axis, point);
  if (!call) return null;
  const facts: Fact[] = [
    ['Start', formatInstant(call.start, axis.nsPerPixel)],
    [timeline.hasCalls ? 'Wall' : 'Seen for', formatTime(call.wall)],
  ];
  if (call.merged) {
    const note = `The longest is of ${functionName(call.fn)}. To see each, write the page with --from and --to.`;
    return <Details title={plural(call.merged, 'thinned call')} note={note} facts={facts} />;
  }
  if (timeline.hasCalls && profile.total.cpu && !timeline.waitsThinned) {
    let wait = 0;
    const { waits } = lane.track;
    forEachIn(waits, [call.start, call.start + call.wall], (row) => (wait += at(waits.wait, row)));
    facts.push(['CPU', formatTime(Math.max(0, call.wall - wait))], ['Waiting', formatTime(wait)]);
  }
  return <Details title={functionName(call.fn)} note={placeOf(call.fn)} facts={facts} />;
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
  return <Details title={title} facts={[['Off the CPU', formatTime(at(waits.wait, row))]]} />;
}

interface TracksProps {
  timeline: Timeline;
  lanes: Lane[];
  /** The thread to scroll to. */
  thread?: number;
}

export function Tracks({ timeline, lanes, thread = NONE }: TracksProps) {
  const box = useRef<HTMLDivElement>(null);
  const [closed, setClosed] = useState<ReadonlySet<number>>(new Set());
  const placed = useMemo(() => place(lanes, closed), [lanes, closed]);
  const laneAt = ({ y }: Point) => placed.find((lane) => y < lane.bottom);
  const axisOf = ({ width }: { width: number }) => new Axis(shownWindow(timeline), width);

  useLayoutEffect(() => {
    const lane = placed.find((entry) => entry.track.thread === thread);
    if (lane && box.current) box.current.scrollTop = lane.top;
  }, [thread]);

  const draw = (surface: Surface) => {
    const axis = axisOf(surface);
    drawGrid(surface, axis);
    for (const lane of placed) {
      if (lane.bottom > surface.top && lane.top < surface.top + surface.height)
        drawLane(surface, axis, lane);
    }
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
    return describeCall(timeline, lane, axisOf(point), point);
  };

  const onClick = (point: Point) => {
    const lane = laneAt(point);
    if (!lane) return;
    if (point.y >= lane.top + HEADING_HEIGHT)
      return choose(callAt(lane, axisOf(point), point)?.fn ?? NONE);
    const next = new Set(closed);
    if (!next.delete(lane.track.thread)) next.add(lane.track.thread);
    setClosed(next);
  };

  const zoomToCall = (point: Point) => {
    const lane = laneAt(point);
    const call = lane && callAt(lane, axisOf(point), point);
    if (call) state.window.value = framed(call.start, call.wall);
  };

  return (
    <Canvas
      class="tracks"
      label="Timeline"
      tabIndex={0}
      box={box}
      contentHeight={placed.at(-1)?.bottom}
      draw={draw}
      describe={describe}
      onPointerDown={(event) => dragOrClick(timeline, event, onClick)}
      onDblClick={(event) => zoomToCall(pointOf(event))}
      onWheel={(event) => turnWheel(timeline, event)}
    />
  );
}
