// SPDX-License-Identifier: Apache-2.0
// The sections that the C++ in the folder above writes into the page. Tables are stored by column.
// Times are nanoseconds, counted from the start of the recording.

export type Column = ArrayLike<number>;

/** The parent of a top node, or a reference to nothing. */
export const NONE = -1;

/** A column is null if the mode cannot give it. */
export interface StoredCosts {
  calls: Column | null;
  wall: Column | null;
  selfWall: Column | null;
  cpu: Column | null;
  selfCpu: Column | null;
  samples: Column | null;
  selfSamples: Column | null;
  overhead: Column | null;
}

/** Parents come before their children. */
export interface Paths {
  parent: Column;
  fn: Column;
}

export interface Warning {
  code: string;
  count: number;
  message: string;
}

export interface ProfileSection {
  mode: string;
  command: string;
  duration: number;
  slowdown: number | null;
  corrected: boolean;
  /** One row. */
  total: StoredCosts;
  facts: { label: string; value: string }[];
  warnings: Warning[];
  functions: {
    name: string[];
    signature: string[];
    module: string[];
    file: string[];
    line: Column;
    caveat: ('' | 'sampled' | 'probes')[];
    costs: StoredCosts;
  };
  nodes: Paths & { costs: StoredCosts };
  edges: { caller: Column; callee: Column; costs: StoredCosts };
  threads: { name: string[]; pid: Column; costs: StoredCosts };
  /** Each thread's share of the paths that it ran; null if there is one thread, or too many. */
  threadNodes: { thread: Column; node: Column; costs: StoredCosts } | null;
}

/** Intervals in order of time. Each starts `gap` after the end of the one before. */
export interface StoredIntervals {
  gap: Column;
  duration: Column;
  node: Column;
}

export interface StoredTrack {
  thread: number;
  /** What a call's probes cost it and its caller. Zero unless the times are to be corrected. */
  probePs: { inside: number; outside: number };
  /** One for each depth. `merged` is zero for a call, or the number of calls thinned into a block. */
  levels: (StoredIntervals & { merged: Column })[];
  /** `wait` is the part of the interval spent off the CPU. */
  waits: StoredIntervals & { wait: Column };
  /** Each is `weight` samples in a row that found the same stack. */
  samples: StoredIntervals & { weight: Column };
  /** The starts of calls that began earlier, which do not count as calls there. */
  continued: { time: Column; node: Column };
  markers: { time: Column; text: string[] };
  /** The sums of all that was thinned out, by slice of time and by path. */
  thinned: {
    slice: Column;
    node: Column;
    calls: Column;
    wall: Column;
    wait: Column;
    samples: Column;
  };
}

export interface Counter {
  name: string;
  unit: string;
  /** Each value holds from the time before it. */
  time: Column;
  value: Column;
}

export interface TimelineSection {
  start: number;
  end: number;
  /** Says what was thinned; empty if nothing was. */
  thinning: string;
  waitsThinned: boolean;
  sliceWidth: number;
  sampleInterval: number;
  /** One sample in so many is in the tracks. */
  sampleStride: number;
  tracks: StoredTrack[];
  counters: Counter[];
}

export interface Cause {
  fn: number;
  path: string;
  kind: 'calls' | 'cpu' | 'waiting' | 'preempted';
  extraWall: number;
  extraCpu: number | null;
  extraCalls: number;
}

export interface Explanation {
  typicalWall: number | null;
  causes: Cause[];
  /** What other threads were in during the longest wait. */
  meanwhile: { thread: number; path: string; wall: number }[];
}

export interface Root {
  fn: number;
  count: number;
  percentiles: { label: string; wall: number }[];
  histogram: { low: Column; high: Column; count: Column };
  /** Those whose timeline was kept, slowest first. */
  sessions: {
    id: string[];
    label: string[];
    thread: Column;
    start: Column;
    wall: Column;
    cpu: Column | null;
  };
  /** For the first sessions. */
  explanations: Explanation[];
}

export interface SourceFile {
  path: string;
  text: string | null;
  /** Why there is no text, or why it may not fit. */
  problem: string;
  line: Column;
  fn: Column;
  costs: StoredCosts;
}

export interface SourceSection {
  /** Whether costs are known by line. If not, each function's are given at its first line. */
  byLine: boolean;
  files: SourceFile[];
}

export interface Comparison {
  base: StoredCosts;
  next: StoredCosts;
}

export interface DiffSection {
  baseRuns: number;
  newRuns: number;
  /** The one that the verdicts are about. */
  metric: string;
  /** Those of both sides. `fn` is the function in the profile, or NONE if only the base has it. */
  functions: { name: string[]; fn: Column };
  /** Here and in `nodes`, `fn` is a row of `functions` above. `change` has a column a metric. */
  rows: Comparison & { fn: Column; verdict: string[]; change: Record<string, (number | null)[]> };
  nodes: Comparison & Paths;
}

export interface Sections {
  profile: ProfileSection;
  timeline: TimelineSection;
  sessions: { roots: Root[] };
  source: SourceSection;
  diff: DiffSection;
}
