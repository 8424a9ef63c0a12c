// SPDX-License-Identifier: Apache-2.0
import { batch } from '@preact/signals';
import { useMemo } from 'preact/hooks';
import { at, largestFirst, rowsOf } from '../data/columns';
import { profile } from '../data/profile';
import { NONE } from '../data/schema';
import { figures, matches, metric, tree } from '../model/figures';
import { heaviestPathTo, type Frame } from '../model/frames';
import { bottomUp, frameCost, frameMarks, rootFrame, weighedTree } from '../model/root_frame';
import { choose, state } from '../state';
import { DirectionChoices, MetricChoices, Toolbar } from '../ui/controls';
import { costColumn, tableKeys } from '../ui/figure';
import { Legend, Signs } from '../ui/marks';
import { FunctionName } from '../ui/names';
import { Table, type TableColumn } from '../ui/table';
import { Swatch } from './functions';

const DEEPEST_INDENT = 24;
const HOT_SHARE = 0.05;
const MOST_OPENED = 200;
const MOST_OPENED_MATCHES = 30;

const unclosed = new Set(profile.nodes.unclosed);

/** Keeps the paths that lead to a match of the search, and what lies under a match. */
function searchFilter(): (frame: Frame) => boolean {
  const found = matches.value;
  if (!found) return () => true;
  if (bottomUp.value) return (frame) => frame.depth > 1 || found[frame.fn] === true;
  const matchesUnder = tree.sumUp(Uint8Array.from(tree.fn, (fn) => Number(found[fn])));
  const inMatch = new Uint8Array(tree.size);
  for (let node = 0; node < tree.size; node++) {
    inMatch[node] = Number(found[at(tree.fn, node)]) | at(inMatch, at(tree.parent, node));
  }
  return (frame) => frame.cost(matchesUnder, false) + frame.cost(inMatch, false) > 0;
}

/** `from`, and the frames under it that have a good share of its weight. */
function hotFrames(from: Frame): Frame[] {
  const hot = [from];
  for (const frame of hot) {
    for (const child of frame.children) {
      if (hot.length < MOST_OPENED && child.weight >= HOT_SHARE * from.weight) hot.push(child);
    }
  }
  return hot;
}

function aboveHeaviestMatches(root: Frame, found: boolean[]): Frame[] {
  const matching = rowsOf(tree.fn).filter((node) => found[at(tree.fn, node)]);
  return largestFirst(matching, weighedTree.value.weights)
    .slice(0, MOST_OPENED_MATCHES)
    .flatMap(
      (node) => root.descend(tree.path(node).map((step) => at(tree.fn, step))).parent?.path ?? [],
    );
}

function visibleRows(
  root: Frame,
  isOpen: (frame: Frame) => boolean,
  isKept: (frame: Frame) => boolean,
): Frame[] {
  const rows = [];
  const stack = [root];
  for (let frame = stack.pop(); frame; frame = stack.pop()) {
    if (frame !== root) rows.push(frame);
    if (frame !== root && !isOpen(frame)) continue;
    for (const child of frame.children.toReversed()) if (isKept(child)) stack.push(child);
  }
  return rows;
}

/** The row that was selected here, unless another view has chosen another function since. */
function selectedFrame(root: Frame): Frame | undefined {
  const fn = state.fn.value;
  if (fn === NONE) return undefined;
  const picked = root.descend(state.path.value);
  if (picked.fn === fn) return picked;
  return root.descend(bottomUp.value ? [fn] : heaviestPathTo(weighedTree.value, fn));
}

function initiallyOpen(root: Frame): Set<Frame> {
  const found = matches.value;
  const heavy = bottomUp.value ? [] : found ? aboveHeaviestMatches(root, found) : hotFrames(root);
  return new Set([...heavy, ...(selectedFrame(root)?.parent?.path ?? [])]);
}

function setOpen(frames: Frame[], open: boolean): void {
  const keys = new Set(frames.map(({ key }) => key));
  const [gains, loses] = open ? [state.opened, state.closed] : [state.closed, state.opened];
  batch(() => {
    gains.value = [...new Set([...gains.value, ...keys])];
    loses.value = loses.value.filter((key) => !keys.has(key));
  });
}

function pathColumn(
  isOpen: (frame: Frame) => boolean,
  toggle: (frame: Frame) => void,
): TableColumn<Frame> {
  return {
    title: bottomUp.value ? 'Function, then its callers' : 'Call path',
    width: 'minmax(min(440px, 62vw), 1fr)',
    cell: (frame) => (
      <>
        <span
          class="indent"
          style={{ width: `calc(${Math.min(frame.depth - 1, DEEPEST_INDENT)} * var(--indent))` }}
        >
          {frame.depth > DEEPEST_INDENT && frame.depth}
        </span>
        <button
          class="twisty"
          tabIndex={-1}
          aria-label="Open or close"
          aria-expanded={isOpen(frame)}
          disabled={frame.children.length === 0}
          onClick={(event) => {
            event.stopPropagation();
            toggle(frame);
          }}
          onDblClick={(event) => event.stopPropagation()}
        />
        <Swatch fn={frame.fn} />
        <span class={matches.value?.[frame.fn] ? 'match' : 'clipped'}>
          <FunctionName fn={frame.fn} />
        </span>
        <Signs bits={frameMarks(frame)} on="name" />
        {!bottomUp.value && frame.nodes.some((node) => unclosed.has(node)) && (
          <span class="tag loud">never ended</span>
        )}
      </>
    ),
  };
}

export function TreeView() {
  const root = rootFrame.value;
  const isKept = useMemo(searchFilter, [root, matches.value]);
  const initial = useMemo(() => initiallyOpen(root), [isKept]);
  const isOpen = useMemo(() => {
    const [opened, closed] = [new Set(state.opened.value), new Set(state.closed.value)];
    return (frame: Frame) =>
      !closed.has(frame.key) && (opened.has(frame.key) || initial.has(frame));
  }, [initial, state.opened.value, state.closed.value]);
  const rows = useMemo(() => visibleRows(root, isOpen, isKept), [isOpen]);
  const selected = useMemo(() => selectedFrame(root), [root, state.path.value, state.fn.value]);

  const toggle = (frame: Frame) => setOpen([frame], !isOpen(frame));
  const select = (frame: Frame) =>
    batch(() => {
      state.path.value = frame.functions;
      choose(frame.fn);
    });
  const onKey = (frame: Frame, key: string) => {
    const [child] = frame.children.filter(isKept);
    if (key === '*') setOpen(hotFrames(frame), true);
    else if (child && key === (isOpen(frame) ? 'ArrowLeft' : 'ArrowRight')) toggle(frame);
    else if (child && key === 'ArrowRight') select(child);
    else if (key === 'ArrowLeft' && frame.parent?.parent) select(frame.parent);
    else return false;
    return true;
  };

  const { total, self } = metric.value;
  const columns = tableKeys(figures.value.nodes, total).map((key) =>
    costColumn(
      key,
      (frame: Frame) => frameCost(frame, key),
      key === total || key === self,
      frameMarks,
    ),
  );
  return (
    <>
      <Toolbar hint="← and → close and open · * opens the hot paths below">
        <DirectionChoices />
        <MetricChoices />
      </Toolbar>
      <Table
        label="Call tree"
        rows={rows}
        columns={[pathColumn(isOpen, toggle), ...columns]}
        selected={selected}
        onSelect={select}
        onOpen={toggle}
        onKey={onKey}
        primary
      />
      <Legend of={[figures.value.nodes.marks]} />
    </>
  );
}
