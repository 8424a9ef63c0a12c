// SPDX-License-Identifier: Apache-2.0
import { batch } from '@preact/signals';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { at, rowsOf } from '../data/columns';
import { functionName, threadLabel } from '../data/profile';
import type { Cause, Explanation, Root } from '../data/schema';
import { hasSection, lazySection } from '../data/sections';
import { timeline, type Timeline } from '../model/tracks';
import { choose, state } from '../state';
import { Choices, Loading, Missing, Toolbar } from '../ui/controls';
import { costColumn, Figure } from '../ui/figure';
import { formatCount, formatInstant, formatTime, plural } from '../ui/format';
import { useKeys } from '../ui/keys';
import { FunctionLink } from '../ui/names';
import { Table, type TableColumn } from '../ui/table';
import { Histogram } from './histogram';
import { framed } from './timeline/axis';
import { timelineKeys } from './timeline/gestures';
import { shownLanes } from './timeline/lanes';
import { Ruler } from './timeline/ruler';
import { Tracks } from './timeline/tracks';

/** As a share of the session's time. */
const SMALLEST_CAUSE = 0.005;

const roots = lazySection('sessions', (section) => section.roots);

function openSession({ sessions }: Root, row: number): void {
  batch(() => {
    state.session.value = sessions.id[row] ?? '';
    state.window.value = framed(at(sessions.start, row), at(sessions.wall, row));
  });
}

function listedSessions({ sessions: { start, wall, thread } }: Root): number[] {
  const [from, to] = state.range.value ?? [0, Infinity];
  return rowsOf(start).filter(
    (row) =>
      at(start, row) < to &&
      at(start, row) + at(wall, row) > from &&
      (state.thread.value < 0 || thread[row] === state.thread.value),
  );
}

function sessionColumns({
  sessions: { id, label, thread, start, wall, cpu },
}: Root): TableColumn<number>[] {
  const named = (row: number) => (
    <span class="clipped">
      {id[row]} <span class="muted">{label[row]}</span>
    </span>
  );
  return [
    { title: 'Session', width: 'minmax(110px, 1fr)', cell: named },
    {
      title: 'Thread',
      width: 'minmax(90px, 1fr)',
      cell: (row) => <span class="clipped">{threadLabel(at(thread, row))}</span>,
    },
    {
      title: 'Start',
      width: '96px',
      numeric: true,
      cell: (row) => formatInstant(at(start, row), 1e6),
    },
    costColumn('wall', (row: number) => at(wall, row)),
    ...(cpu
      ? [
          costColumn('cpu', (row: number) => at(cpu, row)),
          costColumn('wait', (row: number) => Math.max(0, at(wall, row) - at(cpu, row))),
        ]
      : []),
  ];
}

function CauseRow({ cause, scale }: { cause: Cause; scale: number }) {
  const { extraWall, extraCpu, extraCalls } = cause;
  const cpu = Math.min(extraWall, Math.max(0, extraCpu ?? extraWall));
  const reasons = {
    calls: plural(extraCalls, 'more call'),
    cpu: extraCpu === null ? 'slower' : 'more CPU',
    waiting: 'more waiting',
    preempted: 'preempted',
  };
  return (
    <li>
      <strong>
        <Figure kind="wall" value={extraWall} change />
      </strong>
      <div class="clipped">
        <FunctionLink fn={cause.fn} />
        <span class="muted">{reasons[cause.kind]}</span>
      </div>
      <span class="meter">
        <i class="cpu" style={{ width: `${(100 * cpu) / scale}%` }} />
        <i class="waiting" style={{ width: `${(100 * (extraWall - cpu)) / scale}%` }} />
      </span>
      <small class="muted">{cause.path}</small>
    </li>
  );
}

function Explained({ explanation, wall }: { explanation: Explanation; wall: number }) {
  const { typicalWall, meanwhile } = explanation;
  const causes = explanation.causes.filter(
    (cause, index) => index === 0 || cause.extraWall >= SMALLEST_CAUSE * wall,
  );
  return (
    <>
      <h2>
        {formatTime(wall)},{' '}
        {typicalWall === null
          ? 'with no other to compare'
          : `where a typical one takes ${formatTime(typicalWall)}`}
      </h2>
      {causes.length === 0 && <p class="muted">No path took longer than is typical.</p>}
      <ol class="causes" aria-label="Causes">
        {causes.map((cause) => (
          <CauseRow cause={cause} scale={Math.max(1, causes[0]?.extraWall ?? 1)} />
        ))}
      </ol>
      {meanwhile.length > 0 && <h3>Other threads during the wait</h3>}
      <ul class="causes">
        {meanwhile.map((other) => (
          <li>
            <Figure kind="wall" value={other.wall} />
            <div>{threadLabel(other.thread)}</div>
            <span />
            <small class="muted">{other.path}</small>
          </li>
        ))}
      </ul>
    </>
  );
}

function ExplanationPanel({ root, row }: { root: Root; row: number }) {
  const explanation = root.explanations[row];
  const { id, wall } = root.sessions;
  return (
    <section class="explanation" aria-label="Explanation">
      {explanation ? (
        <Explained explanation={explanation} wall={at(wall, row)} />
      ) : (
        row >= 0 && (
          <p class="muted">
            The page holds no explanation of this one. Run{' '}
            <code>callspan explain --id {id[row]}</code>.
          </p>
        )
      )}
    </section>
  );
}

function SessionTimeline({ loaded, thread }: { loaded: Timeline; thread: number }) {
  useKeys(timelineKeys(loaded));
  const lanes = useMemo(
    () =>
      shownLanes.value.toSorted(
        (a, b) => Number(b.track.thread === thread) - Number(a.track.thread === thread),
      ),
    [shownLanes.value, thread],
  );
  return (
    <div class="timeline below">
      <Ruler timeline={loaded} />
      <Tracks timeline={loaded} lanes={lanes} thread={thread} />
    </div>
  );
}

function KeptSessions({ root, selected }: { root: Root; selected: number }) {
  const rows = listedSessions(root);
  const loaded = timeline();
  useLayoutEffect(() => {
    if (selected < 0 && rows[0] !== undefined) openSession(root, rows[0]);
  }, [root]);
  return (
    <>
      <div class="split halves">
        <Table
          label="Sessions"
          rows={rows}
          columns={sessionColumns(root)}
          selected={selected}
          onSelect={(row) => openSession(root, row)}
          onOpen={() => (state.view.value = 'timeline')}
        />
        <ExplanationPanel root={root} row={selected} />
      </div>
      {loaded && <SessionTimeline loaded={loaded} thread={at(root.sessions.thread, selected)} />}
    </>
  );
}

export function SessionsView() {
  if (!hasSection('sessions')) {
    return (
      <Missing
        what="sessions"
        how="Name the function that serves one request or frame: each run of it is a session. The trace mode also keeps their timelines."
        options="--mode=trace --roots=FUNCTION"
      />
    );
  }
  const all = roots();
  const root = all?.[state.root.value] ?? all?.[0];
  if (!all || !root) return <Loading />;
  const selected = root.sessions.id.indexOf(state.session.value);
  const listed = root.sessions.id.length;
  return (
    <>
      <Toolbar hint="Both scales are logarithmic · click a dot to open that session">
        <Choices
          label="Root"
          choices={all.map(({ fn }, index) => ({ id: `${index}`, title: functionName(fn) }))}
          chosen={`${all.indexOf(root)}`}
          onChoose={(id) => {
            state.root.value = Number(id);
            choose(all[Number(id)]?.fn ?? root.fn);
          }}
        />
        <span role="status">
          {plural(root.count, 'session')}
          {listed > 0 && listed < root.count && (
            <span class="muted">, {formatCount(listed)} listed</span>
          )}
        </span>
      </Toolbar>
      <Histogram root={root} selected={selected} onOpen={(row) => openSession(root, row)} />
      {listed > 0 ? (
        <KeptSessions root={root} selected={selected} />
      ) : (
        <Missing
          what="single sessions"
          how="The trace mode keeps their timelines, so that the slow ones can be explained."
          options={`--roots='${functionName(root.fn)}' --keep=slowest:100`}
        />
      )}
    </>
  );
}
