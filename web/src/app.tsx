// SPDX-License-Identifier: Apache-2.0
import { batch } from '@preact/signals';
import type { FunctionComponent } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { profile } from './data/profile';
import { NONE } from './data/schema';
import { hasSection } from './data/sections';
import { approximate } from './model/figures';
import { timeline } from './model/tracks';
import { choose, state } from './state';
import { ChosenBar } from './ui/chosen_bar';
import { dark } from './ui/colors';
import { Loading, Missing } from './ui/controls';
import { formatInstant } from './ui/format';
import { Help } from './ui/help';
import { sendToView, useKeys } from './ui/keys';
import { Notices } from './ui/notices';
import { hideTooltip, Tooltip } from './ui/tooltip';
import { ComparedFacts, DiffView } from './views/diff/diff';
import { FlameView } from './views/flame';
import { FunctionsView } from './views/functions';
import { GraphView } from './views/graph';
import { LocksView } from './views/locks';
import { OverviewView } from './views/overview';
import { SessionsView } from './views/sessions/sessions';
import { SourceView } from './views/source/source';
import { playing } from './views/timeline/samples';
import { TimelineView } from './views/timeline/timeline';
import { TreeView } from './views/tree';

interface View {
  id: string;
  title: string;
  Content: FunctionComponent;
  lacksData?: boolean;
}

const OVERVIEW: View = { id: '', title: 'Overview', Content: OverviewView };
const VIEWS: View[] = [
  OVERVIEW,
  { id: 'flame', title: 'Flame graph', Content: FlameView },
  { id: 'functions', title: 'Functions', Content: FunctionsView },
  { id: 'tree', title: 'Tree', Content: TreeView },
  { id: 'graph', title: 'Call graph', Content: GraphView },
  { id: 'timeline', title: 'Timeline', Content: TimelineView, lacksData: !hasSection('timeline') },
  { id: 'sessions', title: 'Sessions', Content: SessionsView, lacksData: !hasSection('sessions') },
  { id: 'source', title: 'Source', Content: SourceView },
  { id: 'diff', title: 'Diff', Content: DiffView, lacksData: !hasSection('diff') },
  ...(hasSection('locks') ? [{ id: 'locks', title: 'Locks', Content: LocksView }] : []),
];

const MOVING_KEYS = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Home', 'End'];

function toggleTheme(): void {
  state.theme.value = dark.value ? 'light' : 'dark';
}

/** Rows of the tree that were closed before must not hide a match. */
function searchFor(text: string): void {
  batch(() => {
    state.search.value = text;
    state.closed.value = [];
  });
}

function clearOneThing(): void {
  if (playing.value) playing.value = false;
  else if (state.search.value) state.search.value = '';
  else if (state.range.value) state.range.value = null;
  else if (state.thread.value !== NONE) state.thread.value = NONE;
  else choose(NONE);
}

function RangeChip() {
  const range = state.range.value;
  if (!range) return null;
  const [from, to] = range.map((time) => formatInstant(time, (range[1] - range[0]) / 100));
  const exact = !approximate.value;
  const title = exact
    ? 'Clear the range'
    : 'What was thinned is estimated in this range. Click to clear it.';
  return (
    <button class="chip" title={title} onClick={() => (state.range.value = null)}>
      {!exact && '≈ '}
      {from} to {to} ×
    </button>
  );
}

function ThreadChoice() {
  if (!profile.byThread) return null;
  return (
    <select
      aria-label="Thread"
      class={state.thread.value === NONE ? '' : 'chip'}
      value={state.thread.value}
      onChange={(event) => (state.thread.value = Number(event.currentTarget.value))}
    >
      <option value={NONE}>All threads</option>
      {profile.threads.name.map((name, index) => (
        <option value={index}>{name}</option>
      ))}
    </select>
  );
}

function Logo() {
  return (
    <svg class="logo" viewBox="0 0 20 20" aria-hidden="true">
      <path d="M2 4h16M2 10h9M2 16h4" stroke="var(--cpu)" />
      <path d="M16 10h2" stroke="var(--wait)" />
    </svg>
  );
}

export function App() {
  const search = useRef<HTMLInputElement>(null);
  const help = useRef<HTMLDialogElement>(null);
  const view = VIEWS.find(({ id }) => id === state.view.value) ?? OVERVIEW;
  const awaitsRange = state.range.value && hasSection('timeline') && !timeline();
  const isEmpty = profile.whyEmpty && !['', 'sessions', 'diff', 'locks'].includes(view.id);
  useLayoutEffect(hideTooltip, [view, state.search.value]);
  useKeys({
    ...Object.fromEntries(
      VIEWS.map(({ id }, index) => [(index + 1) % 10, () => (state.view.value = id)]),
    ),
    ...Object.fromEntries(MOVING_KEYS.map((key) => [key, () => sendToView(key)])),
    '/': () => search.current?.select(),
    '?': () => help.current?.showModal(),
    t: toggleTheme,
    Escape: clearOneThing,
  });
  return (
    <div class="app">
      <header class="top">
        <Logo />
        <h1>callspan</h1>
        <code class="clipped" title={profile.command}>
          {profile.command}
        </code>
        <span class="tag">{profile.mode}</span>
        {profile.runs > 1 && view.id !== 'diff' && (
          <span class="tag loud">sum of {profile.runs} runs</span>
        )}
        <span class="hint" />
        <RangeChip />
        <ThreadChoice />
        <input
          ref={search}
          type="search"
          aria-label="Search"
          placeholder="Search  /"
          value={state.search.value}
          onInput={(event) => searchFor(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === 'Escape') state.search.value = '';
            if (['Enter', 'Escape'].includes(event.key)) event.currentTarget.blur();
          }}
        />
        <button class="button" aria-label="Light or dark" onClick={toggleTheme}>
          ◐
        </button>
        <button
          class="button"
          aria-label="Keys and licences"
          onClick={() => help.current?.showModal()}
        >
          ?
        </button>
      </header>
      <nav role="tablist">
        {VIEWS.map(({ id, title, lacksData }) => (
          <button
            role="tab"
            aria-selected={id === view.id}
            class={lacksData ? 'lacking' : ''}
            onClick={() => (state.view.value = id)}
          >
            {title}
          </button>
        ))}
      </nav>
      <Notices />
      <main aria-label={view.title}>
        {isEmpty ? (
          <Missing what="calls or samples" how={profile.whyEmpty} />
        ) : awaitsRange ? (
          <Loading />
        ) : (
          <view.Content />
        )}
      </main>
      <ChosenBar facts={view.id === 'diff' && hasSection('diff') ? <ComparedFacts /> : undefined} />
      <Tooltip />
      <Help dialog={help} />
    </div>
  );
}
