// SPDX-License-Identifier: Apache-2.0
import { batch } from '@preact/signals';
import { max } from 'd3-array';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { at } from '../../data/columns';
import { functionName, profile, threadLabel } from '../../data/profile';
import { NONE, type Root } from '../../data/schema';
import { hasSection } from '../../data/sections';
import { matchesSearch } from '../../model/figures';
import { roots } from '../../model/sessions';
import { timeline, type Timeline } from '../../model/tracks';
import { choose, state } from '../../state';
import { Choices, Loading, Missing, runCommand, Toolbar } from '../../ui/controls';
import { costColumn } from '../../ui/figure';
import { formatCount, formatInstant, plural } from '../../ui/format';
import { useKeys } from '../../ui/keys';
import { sortRows, Table, type TableColumn } from '../../ui/table';
import { framed } from '../timeline/axis';
import { timelineKeys } from '../timeline/gestures';
import { place, shownLanes } from '../timeline/lanes';
import { Ruler } from '../timeline/ruler';
import { Tracks } from '../timeline/tracks';
import { ExplanationPanel } from './explanation';
import { Histogram } from './histogram';
import { narrow, type Narrowed } from './narrow';

type Sessions = Root['sessions'];

const CHARACTER_WIDTH = 7;
const MOST_CHARACTERS = 32;

function windowOf({ start, wall }: Sessions, row: number) {
  return framed(at(start, row), at(wall, row));
}

function openSession(sessions: Sessions, row: number): void {
  batch(() => {
    state.session.value = sessions.id[row] ?? '';
    state.window.value = windowOf(sessions, row);
    state.scroll.value = NONE;
  });
}

function showOnTimeline(sessions: Sessions, row: number): void {
  batch(() => {
    state.view.value = 'timeline';
    state.window.value = windowOf(sessions, row);
    state.closedLanes.value = [];
    state.scroll.value =
      place(shownLanes.value, []).find(({ track }) => track.thread === sessions.thread[row])?.top ??
      NONE;
  });
}

function textColumn(
  title: string,
  width: string,
  text: (row: number) => string,
): TableColumn<number> {
  return {
    title,
    width,
    sortValue: text,
    cell: (row) => (
      <span class="clipped" title={text(row)}>
        {text(row)}
      </span>
    ),
  };
}

function sessionColumns({
  id,
  label,
  values,
  ending,
  thread,
  start,
  wall,
  cpu,
  preempted,
  queued,
}: Sessions): TableColumn<number>[] {
  const widthOf = (texts: string[]) =>
    `${24 + CHARACTER_WIDTH * Math.min(MOST_CHARACTERS, max(texts, (text) => text.length) ?? 0)}px`;
  const columnIfAny = (title: string, texts: string[]) =>
    texts.some(Boolean)
      ? [textColumn(title, `minmax(${widthOf(texts)}, 1fr)`, (row) => texts[row] ?? '')]
      : [];
  const named = (row: number) => `${id[row]}${ending[row]}`;
  const blocked = (row: number) =>
    Math.max(0, at(wall, row) - at(cpu, row) - at(preempted, row) - at(queued, row));
  return [
    textColumn('Session', widthOf(['Session', ...id.map((_, row) => named(row))]), named),
    ...columnIfAny('Label', label),
    ...columnIfAny('Values', values),
    costColumn('wall', (row: number) => at(wall, row)),
    ...(cpu
      ? [
          costColumn('cpu', (row: number) => at(cpu, row)),
          costColumn('blocked', blocked),
          costColumn('preempted', (row: number) => at(preempted, row)),
        ]
      : []),
    ...(Array.from(queued).some(Boolean)
      ? [{ ...costColumn('wall', (row: number) => at(queued, row)), title: 'Queued' }]
      : []),
    {
      title: 'Start',
      width: '88px',
      numeric: true,
      sortValue: (row) => at(start, row),
      cell: (row) => formatInstant(at(start, row), 1e6),
    },
    textColumn('Thread', 'minmax(120px, 1fr)', (row) => threadLabel(at(thread, row))),
  ];
}

function SessionTimeline({
  loaded,
  sessions,
  row,
}: {
  loaded: Timeline;
  sessions: Sessions;
  row: number;
}) {
  useKeys(timelineKeys(loaded));
  useLayoutEffect(() => {
    const [[from, to], shown] = [windowOf(sessions, row), state.window.value];
    if (!shown || shown[0] > to || shown[1] < from) state.window.value = [from, to];
  }, [sessions, row]);
  const thread = sessions.thread[row];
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
      <Tracks timeline={loaded} lanes={lanes} session={sessions.id[row]} />
    </div>
  );
}

function Count({ calls, count, rows, partial }: Narrowed) {
  if (partial) {
    return (
      <span role="status">
        {plural(rows.length, 'kept session')}
        <span class="muted">; the others are known only for all threads and the whole run</span>
      </span>
    );
  }
  return (
    <span role="status">
      {count < calls && `${formatCount(count)} of `}
      {plural(Math.max(calls, count), 'session')}
      {count < calls && <span class="muted"> ran from start to end</span>}
      {rows.length > 0 && rows.length < count && (
        <span class="muted">, {formatCount(rows.length)} listed</span>
      )}
    </span>
  );
}

function RootView({ root, all }: { root: Root; all: Root[] }) {
  const { sessions } = root;
  const narrowed = useMemo(() => narrow(root), [root, state.thread.value, state.range.value]);
  const columns = useMemo(() => sessionColumns(sessions), [root]);
  const order = state.sort.value || 'Wall';
  const rows = useMemo(() => {
    const text = (row: number) =>
      `${sessions.id[row]}${sessions.ending[row]} ${sessions.label[row]} ${sessions.values[row]} ${threadLabel(at(sessions.thread, row))}`;
    return sortRows(
      narrowed.rows.filter((row) => matchesSearch(text(row))),
      columns,
      order,
    );
  }, [narrowed, order, state.search.value]);
  const selected = rows.find((row) => sessions.id[row] === state.session.value) ?? rows[0] ?? NONE;
  const open = (row: number) => openSession(sessions, row);
  const loaded = timeline();
  return (
    <div class="sessions">
      <Toolbar hint="Both scales are logarithmic · click a dot to open that session">
        <Choices
          label="Root"
          choices={all.map(({ fn }, index) => ({ id: `${index}`, title: functionName(fn) }))}
          chosen={`${all.indexOf(root)}`}
          onChoose={(id) =>
            batch(() => {
              state.root.value = Number(id);
              choose(all[Number(id)]?.fn ?? root.fn);
            })
          }
        />
        <Count {...narrowed} />
      </Toolbar>
      <Histogram times={narrowed} sessions={sessions} selected={selected} onOpen={open} />
      {sessions.id.length === 0 ? (
        <Missing
          what="single sessions"
          how="The trace mode keeps their timelines, so that the slow ones can be explained."
          command={runCommand(`--roots='${functionName(root.fn)}' --keep=slowest:100`)}
        />
      ) : (
        <div class="split halves">
          <Table
            label="Sessions"
            rows={rows}
            columns={columns}
            selected={selected}
            onSelect={open}
            onOpen={(row) => showOnTimeline(sessions, row)}
            sorting={{ order, setting: state.sort }}
            primary
          />
          <ExplanationPanel root={root} row={selected} />
        </div>
      )}
      {loaded && selected !== NONE && (
        <SessionTimeline loaded={loaded} sessions={sessions} row={selected} />
      )}
    </div>
  );
}

export function SessionsView() {
  if (!hasSection('sessions')) {
    const canNameRoots = hasSection('timeline') && profile.total.calls && !profile.whyEmpty;
    return (
      <Missing
        what="sessions"
        how={profile.whyNoSessions || profile.whyEmpty}
        command={canNameRoots ? 'callspan html --roots=FUNCTION' : undefined}
      />
    );
  }
  const all = roots();
  if (!all) return <Loading />;
  const root = all[state.root.value] ?? all[0];
  return root ? <RootView root={root} all={all} /> : <p class="empty">No session is selected.</p>;
}
