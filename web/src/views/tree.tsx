// SPDX-License-Identifier: Apache-2.0
import { useMemo, useState } from 'preact/hooks';
import { at } from '../data/columns';
import { NONE } from '../data/schema';
import { figures, matches, metric, tree } from '../model/figures';
import { heaviestPathTo, type Frame } from '../model/frames';
import { bottomUp, frameCost, rootFrame, weighedTree } from '../model/root_frame';
import { choose, state } from '../state';
import { DirectionChoices, MetricChoices, Toolbar } from '../ui/controls';
import { costColumn, costKeys } from '../ui/figure';
import { FunctionName } from '../ui/names';
import { Table, type TableColumn } from '../ui/table';
import { Swatch } from './functions';

const INDENT = 14;
const DEEPEST_INDENT = 24;
const HOT_SHARE = 0.05;
const MOST_OPENED = 200;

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

function openHeavy(from: Frame, open: Set<Frame>, isWanted: (frame: Frame) => boolean): void {
  const queue = [from];
  for (const frame of queue) {
    open.add(frame);
    for (const child of frame.children) {
      if (queue.length < MOST_OPENED && isWanted(child)) queue.push(child);
    }
  }
}

function visibleRows(root: Frame, open: Set<Frame>, isKept: (frame: Frame) => boolean): Frame[] {
  const rows = [];
  const stack = [root];
  for (let frame = stack.pop(); frame; frame = stack.pop()) {
    if (frame !== root) rows.push(frame);
    if (!open.has(frame)) continue;
    for (const child of frame.children.toReversed()) if (isKept(child)) stack.push(child);
  }
  return rows;
}

function frameOfChosen(root: Frame): Frame | undefined {
  const fn = state.fn.value;
  if (fn === NONE) return undefined;
  return root.descend(bottomUp.value ? [fn] : heaviestPathTo(weighedTree.value, fn));
}

function initiallyOpen(root: Frame, isKept: (frame: Frame) => boolean): Set<Frame> {
  const open = new Set([root, ...(frameOfChosen(root)?.path ?? [])]);
  if (bottomUp.value) return open;
  const found = matches.value;
  openHeavy(root, open, (frame) =>
    found ? isKept(frame) && !found[frame.fn] : frame.weight >= HOT_SHARE * root.weight,
  );
  return open;
}

function pathColumn(open: Set<Frame>, toggle: (frame: Frame) => void): TableColumn<Frame> {
  return {
    title: bottomUp.value ? 'Function, then its callers' : 'Call path',
    width: 'minmax(460px, 1fr)',
    cell: (frame) => (
      <>
        <span
          class="indent"
          style={{ width: `${Math.min(frame.depth - 1, DEEPEST_INDENT) * INDENT}px` }}
        >
          {frame.depth > DEEPEST_INDENT && frame.depth}
        </span>
        <button
          class="twisty"
          tabIndex={-1}
          aria-label="Open or close"
          aria-expanded={open.has(frame)}
          disabled={frame.children.length === 0}
          onClick={() => toggle(frame)}
          onDblClick={(event) => event.stopPropagation()}
        />
        <Swatch fn={frame.fn} />
        <span class={matches.value?.[frame.fn] ? 'match' : 'clipped'}>
          <FunctionName fn={frame.fn} />
        </span>
      </>
    ),
  };
}

export function TreeView() {
  const root = rootFrame.value;
  const isKept = useMemo(searchFilter, [root, matches.value]);
  const open = useMemo(() => initiallyOpen(root, isKept), [isKept]);
  const [changes, setChanges] = useState(0);
  const [picked, setPicked] = useState<Frame>();
  const rows = useMemo(() => visibleRows(root, open, isKept), [open, changes]);
  const selected = useMemo(
    () => (picked?.fn === state.fn.value && rows.includes(picked) ? picked : frameOfChosen(root)),
    [picked, rows, state.fn.value],
  );

  const toggle = (frame: Frame) => {
    if (!open.delete(frame)) open.add(frame);
    setChanges(changes + 1);
  };
  const select = (frame: Frame) => {
    setPicked(frame);
    choose(frame.fn);
  };
  const onKey = (frame: Frame, key: string) => {
    if (key === '*') {
      openHeavy(frame, open, (child) => child.weight >= HOT_SHARE * frame.weight);
      setChanges(changes + 1);
    } else if (key === (open.has(frame) && frame.children.length > 0 ? 'ArrowLeft' : 'ArrowRight'))
      toggle(frame);
    else if (key === 'ArrowLeft' && frame.parent?.parent) select(frame.parent);
    else return false;
    return true;
  };

  const { total, self } = metric.value;
  const columns = costKeys(figures.value.nodes).map((key) =>
    costColumn(key, (frame: Frame) => frameCost(frame, key), key === total || key === self),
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
        columns={[pathColumn(open, toggle), ...columns]}
        selected={selected}
        onSelect={select}
        onOpen={toggle}
        onKey={onKey}
      />
    </>
  );
}
