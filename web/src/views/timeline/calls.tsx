// SPDX-License-Identifier: Apache-2.0
// One call on the timeline: what is said of it, and which lie around it.
import { at } from '../../data/columns';
import { functionName, profile } from '../../data/profile';
import { tree } from '../../model/figures';
import { firstEndingAfter, forEachIn, forEachWaitIn, type Timeline } from '../../model/tracks';
import type { Interval } from '../../state';
import { Figure } from '../../ui/figure';
import { formatInstant, formatTime, plural } from '../../ui/format';
import { placeOf } from '../../ui/names';
import { Details, type Fact } from '../../ui/tooltip';
import type { PlacedLane } from './lanes';

export function callOf(lane: PlacedLane | undefined, depth: number, row: number | undefined) {
  const level = lane?.levels[depth];
  if (!lane || !level || row === undefined || !(row in level.start)) return undefined;
  const [start, end] = [at(level.start, row), at(level.end, row)];
  const fn = at(tree.fn, at(level.node, row));
  return {
    lane,
    depth,
    row,
    fn,
    start,
    end,
    merged: at(level.merged, row),
    flags: at(level.flags, row),
  };
}

export type Call = NonNullable<ReturnType<typeof callOf>>;

/** The first call at a depth that overlaps a time. */
export function callWithin(lane: PlacedLane | undefined, depth: number, [from, to]: Interval) {
  const level = lane?.levels[depth];
  const call = level && callOf(lane, depth, firstEndingAfter(level, from));
  return call && call.start < to ? call : undefined;
}

/** Up from the top, and down from the bottom, lead to the next thread. */
export function neighbour(
  { lane, depth, row, start, end }: Call,
  key: string,
  lanes: PlacedLane[],
  [from]: Interval,
): Call | undefined {
  if (key === 'ArrowLeft' || key === 'ArrowRight')
    return callOf(lane, depth, row + (key === 'ArrowLeft' ? -1 : 1));
  const down = key === 'ArrowDown';
  const time = from < end ? Math.max(from, start) : start;
  const beyond = lanes.filter((other) => (down ? other.top > lane.top : other.top < lane.top));
  return (
    callWithin(lane, depth + (down ? 1 : -1), [time, end]) ??
    (down ? beyond : beyond.reverse())
      .map((other) => callWithin(other, 0, [from, Infinity]))
      .find(Boolean)
  );
}

function timeFacts(timeline: Timeline, { lane: { track }, start, end, merged }: Call): Fact[] {
  if (!timeline.hasCalls) {
    let samples = 0;
    forEachIn(
      track.samples,
      [start + 1, end],
      (row) => (samples += at(track.samples.weight, row) * timeline.sampleStride),
    );
    return [
      ['Seen for', `~${formatTime(samples * timeline.sampleInterval)}`],
      ['Samples', <Figure kind="samples" value={samples} />],
    ];
  }
  const fact = (title: string, value: number): Fact => [
    title,
    <Figure kind="wall" value={Math.max(0, value)} />,
  ];
  if (merged || !profile.total.cpu || timeline.waitsThinned) return [fact('Wall', end - start)];
  const off = { wait: 0, preempted: 0 };
  forEachWaitIn(track.waits, [start, end], (_, wait, preempted) => {
    off.wait += wait;
    off.preempted += preempted;
  });
  return [
    fact('Wall', end - start),
    fact('CPU', end - start - off.wait),
    fact('Blocked', off.wait - off.preempted),
    fact('Preempted', off.preempted),
  ];
}

function valuesOf({ lane: { track }, depth, row }: Call): string {
  const { values } = track;
  const isOwn = (_: string, index: number) =>
    values.row[index] === row && values.depth[index] === depth;
  return values.text.find(isOwn) ?? '';
}

export function describeCall(timeline: Timeline, call: Call, nsPerPixel: number) {
  const facts: Fact[] = [
    ['Start', formatInstant(call.start, nsPerPixel)],
    ...timeFacts(timeline, call),
  ];
  const name = functionName(call.fn);
  if (!call.merged)
    return (
      <Details
        title={name + valuesOf(call) + (timeline.flagTexts[call.flags] ?? '')}
        note={placeOf(call.fn)}
        facts={facts}
      />
    );
  const note = `The longest is of ${name}. To see each, write the page with --from and --to.`;
  return <Details title={plural(call.merged, 'thinned call')} note={note} facts={facts} />;
}
