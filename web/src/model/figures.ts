// SPDX-License-Identifier: Apache-2.0
// The figures that the views show. Those of the recording and of each thread are the terminal's, as
// written into the page. Only for a range chosen here are they summed again, by the same rules.
import { computed } from '@preact/signals';
import { group, sum } from 'd3-array';
import { add, at, rowsOf } from '../data/columns';
import { profile } from '../data/profile';
import { NONE, type Column, type StoredCosts, type ThreadParts } from '../data/schema';
import { state } from '../state';
import { METRICS, WALL, withBlocked, type Costs } from './costs';
import { isExact, selfCostsInRange, type SelfCosts } from './range';
import { timeline } from './tracks';
import { Tree } from './tree';

export interface Figures {
  total: Costs;
  nodes: Costs;
  functions: Costs;
  edges: Costs;
}

export const tree = new Tree(profile.nodes);

function complete(stored: Record<keyof Figures, StoredCosts>): Figures {
  return {
    total: withBlocked(stored.total, stored.total.calls),
    nodes: withBlocked(stored.nodes, stored.nodes.calls && tree.sumUp(stored.nodes.calls)),
    functions: withBlocked(stored.functions),
    edges: withBlocked(stored.edges),
  };
}

export const whole = complete({
  total: profile.total,
  nodes: profile.nodes.costs,
  functions: profile.functions.costs,
  edges: profile.edges.costs,
});

const UNKNOWN_IN_RANGE = {
  allocations: null,
  selfAllocations: null,
  bytes: null,
  selfBytes: null,
  overhead: null,
};

/** Sums nodes into `size` groups. A node whose group is NONE is left out. */
function groupSummer(size: number, groups: Column) {
  const members = rowsOf(groups).filter((node) => groups[node] !== NONE);
  const outermost = [...group(members, (node) => groups[node]).values()].flatMap((nodes) =>
    tree.withoutNested(nodes),
  );
  const gather = (column: Column | null, nodes = members) => {
    if (!column) return null;
    const sums = new Float64Array(size);
    for (const node of nodes) add(sums, at(groups, node), at(column, node));
    return sums;
  };
  return (nodes: StoredCosts): StoredCosts => ({
    calls: gather(nodes.calls),
    wall: gather(nodes.wall, outermost),
    selfWall: gather(nodes.selfWall),
    cpu: gather(nodes.cpu, outermost),
    selfCpu: gather(nodes.selfCpu),
    preempted: gather(nodes.preempted, outermost),
    selfPreempted: gather(nodes.selfPreempted),
    marks: null,
    samples: gather(nodes.samples, outermost),
    selfSamples: gather(nodes.selfSamples),
    ...UNKNOWN_IN_RANGE,
  });
}

function edgeOfEachNode(): Column {
  const key = (caller: number, callee: number) => caller * profile.functions.name.length + callee;
  const { caller, callee } = profile.edges;
  const edges = new Map(
    rowsOf(caller).map((edge) => [key(at(caller, edge), at(callee, edge)), edge]),
  );
  return Int32Array.from(tree.parent, (parent, node) =>
    parent === NONE ? NONE : (edges.get(key(at(tree.fn, parent), at(tree.fn, node))) ?? NONE),
  );
}

const summers = computed(() => ({
  total: groupSummer(1, new Uint8Array(tree.size)),
  functions: groupSummer(profile.functions.name.length, tree.fn),
  edges: groupSummer(profile.edges.caller.length, edgeOfEachNode()),
}));

function fromSelfCosts(self: SelfCosts): Figures {
  const nodes = {
    ...self,
    wall: self.selfWall && tree.sumUp(self.selfWall),
    cpu: self.selfCpu && tree.sumUp(self.selfCpu),
    preempted: self.selfPreempted && tree.sumUp(self.selfPreempted),
    marks: whole.nodes.marks,
    samples: self.selfSamples && tree.sumUp(self.selfSamples),
    ...UNKNOWN_IN_RANGE,
  };
  const { total, functions, edges } = summers.value;
  return complete({
    nodes,
    total: total(nodes),
    functions: { ...functions(nodes), marks: whole.functions.marks },
    edges: edges(nodes),
  });
}

/** A table of `size` rows with one thread's costs. */
function partOf({ thread, row, costs }: ThreadParts, chosen: number, size: number): StoredCosts {
  const own = rowsOf(thread).filter((part) => thread[part] === chosen);
  const spread = (column: Column | null) => {
    if (!column) return null;
    const byRow = new Float64Array(size);
    for (const part of own) byRow[at(row, part)] = at(column, part);
    return byRow;
  };
  const part = { ...costs };
  for (const key of Object.keys(costs) as (keyof StoredCosts)[]) part[key] = spread(costs[key]);
  return part;
}

function figuresOfThread(parts: NonNullable<typeof profile.byThread>, thread: number): Figures {
  const { name, costs } = profile.threads;
  return complete({
    total: partOf({ thread: rowsOf(name), row: [], costs }, thread, 1),
    nodes: partOf(parts.nodes, thread, tree.size),
    functions: partOf(parts.functions, thread, profile.functions.name.length),
    edges: partOf(parts.edges, thread, profile.edges.caller.length),
  });
}

/** Whether the range's figures rest on a share of what was thinned. */
export const approximate = computed(() => {
  const loaded = state.range.value && timeline();
  return Boolean(loaded && state.range.value && !isExact(loaded, state.range.value));
});

export const figures = computed((): Figures => {
  const range = state.range.value;
  const thread = state.thread.value;
  const loaded = range && timeline();
  if (range && loaded) {
    const tracks = loaded.tracks.filter((track) => thread === NONE || track.thread === thread);
    return fromSelfCosts(selfCostsInRange(tree, loaded, tracks, range));
  }
  return thread !== NONE && profile.byThread ? figuresOfThread(profile.byThread, thread) : whole;
});

/** As in the terminal, CPU time comes before wall time, so that idle threads do not lead. */
function usualMetric(): string {
  if (profile.total.wall && profile.total.cpu) return 'cpu';
  return profile.mode === 'sample' ? 'samples' : 'wall';
}

export const metric = computed(() => {
  const available = METRICS.filter((entry) => figures.value.total[entry.self]);
  const wanted = state.metric.value || usualMetric();
  return available.find((entry) => entry.id === wanted) ?? available[0] ?? WALL;
});

/** The functions that ran in the chosen thread and range. */
export const activeFunctions = computed(() => {
  const { calls, wall, samples, allocations } = figures.value.functions;
  return rowsOf(profile.functions.name).filter(
    (fn) => at(calls, fn) + at(wall, fn) + at(samples, fn) + at(allocations, fn) > 0,
  );
});

export function matchesSearch(text: string): boolean {
  return text.toLowerCase().includes(state.search.value.trim().toLowerCase());
}

/** Whether each function matches the search; null if there is none. */
export const matches = computed(() => {
  if (!state.search.value.trim()) return null;
  const { name, file, signature } = profile.functions;
  const named = name.map(
    (text, fn) => matchesSearch(text) || matchesSearch(file[fn]?.split('/').pop() ?? ''),
  );
  // The name of a class would otherwise find every function that takes one.
  return named.includes(true) ? named : signature.map(matchesSearch);
});

/** The chosen metric in or under the functions that match the search. */
export const matchedTotal = computed(() => {
  const under = new Uint8Array(tree.size);
  const self = figures.value.nodes[metric.value.self];
  const found = matches.value;
  for (let node = 0; node < tree.size; node++) {
    under[node] = found?.[at(tree.fn, node)] ? 1 : at(under, at(tree.parent, node));
  }
  return sum(under, (counted, node) => counted * at(self, node));
});

/** The chosen function, or else the one that costs most itself. */
export const chosenOrHottest = computed(() => {
  if (state.fn.value in profile.functions.name) return state.fn.value;
  const self = figures.value.functions[metric.value.self];
  return activeFunctions.value.reduce(
    (best, fn) => (best === NONE || at(self, fn) > at(self, best) ? fn : best),
    NONE,
  );
});
