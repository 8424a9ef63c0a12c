// SPDX-License-Identifier: Apache-2.0
import type { FunctionComponent } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { profile } from './data/profile';
import { NONE } from './data/schema';
import { hasSection } from './data/sections';
import { isExact } from './model/range';
import { timeline } from './model/tracks';
import { choose, state } from './state';
import { ChosenBar } from './ui/chosen_bar';
import { dark } from './ui/colors';
import { Loading } from './ui/controls';
import { formatInstant } from './ui/format';
import { Help } from './ui/help';
import { useKeys } from './ui/keys';
import { hideTooltip, Tooltip } from './ui/tooltip';
import { DiffView } from './views/diff';
import { FlameView } from './views/flame';
import { FunctionsView } from './views/functions';
import { GraphView } from './views/graph';
import { OverviewView } from './views/overview';
import { SessionsView } from './views/sessions';
import { SourceView } from './views/source';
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
];

function toggleTheme(): void {
  state.theme.value = dark.value ? 'light' : 'dark';
}

function clearOneThing(): void {
  if (state.search.value) state.search.value = '';
  else if (state.range.value) state.range.value = null;
  else if (state.thread.value !== NONE) state.thread.value = NONE;
  else choose(NONE);
}

function RangeChip() {
  const range = state.range.value;
  const loaded = range && timeline();
  if (!range || !loaded) return null;
  const [from, to] = range.map((time) => formatInstant(time, (range[1] - range[0]) / 100));
  const exact = isExact(loaded, range);
  const title = exact
    ? 'Clear the range'
    : 'Thinned calls are estimated in so short a range. Click to clear it.';
  return (
    <button class="chip" title={title} onClick={() => (state.range.value = null)}>
      {!exact && '≈ '}
      {from} to {to} ×
    </button>
  );
}

function ThreadChoice() {
  if (!profile.threadNodes) return null;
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
  useLayoutEffect(hideTooltip, [view]);
  useKeys({
    ...Object.fromEntries(VIEWS.map(({ id }, index) => [index + 1, () => (state.view.value = id)])),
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
        <span class="hint" />
        <RangeChip />
        <ThreadChoice />
        <input
          ref={search}
          type="search"
          aria-label="Search"
          placeholder="Search  /"
          value={state.search.value}
          onInput={(event) => (state.search.value = event.currentTarget.value)}
          onKeyDown={(event) =>
            ['Enter', 'Escape'].includes(event.key) && event.currentTarget.blur()
          }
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
      <main aria-label={view.title}>{awaitsRange ? <Loading /> : <view.Content />}</main>
      <ChosenBar />
      <Tooltip />
      <Help dialog={help} />
    </div>
  );
}
