// SPDX-License-Identifier: Apache-2.0
// The sections that the C++ in tools/page writes into the page. Tables are stored by column.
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
  preempted: Column | null;
  selfPreempted: Column | null;
  /** A bit for each of ProfileSection.marks. */
  marks: Column | null;
  samples: Column | null;
  selfSamples: Column | null;
  allocations: Column | null;
  selfAllocations: Column | null;
  bytes: Column | null;
  selfBytes: Column | null;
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

/** A sign that the terminal puts on a figure or a name. */
export interface Mark {
  sign: string;
  meaning: string;
  /** A kind of figure, or one column. */
  on: 'total' | 'self' | 'name' | keyof StoredCosts;
}

/** Text as the terminal prints it. */
export interface Paragraph {
  lines: string[];
}

/** What threads have of the rows of a table. */
export interface ThreadParts {
  thread: Column;
  row: Column;
  costs: StoredCosts;
}

export interface ProfileSection {
  mode: string;
  command: string;
  runs: number;
  duration: number;
  slowdown: number | null;
  corrected: boolean;
  /** One row. */
  total: StoredCosts;
  facts: { label: string; value: string }[];
  /** A count of samples under `below` has the error `ofOne` times its square root. */
  samplingError: { ofOne: number; below: number };
  /** From here to `marks` are the terminal's words. A text is empty where it does not apply. */
  whyEmpty: string;
  whyNoSessions: string;
  note: string;
  info: string;
  /** Of the processes that did not exit. */
  states: string[];
  stacks: string;
  deadlocks: Paragraph[];
  warnings: Warning[];
  rangeWarnings: Warning[];
  marks: Mark[];
  functions: {
    name: string[];
    signature: string[];
    module: string[];
    file: string[];
    line: Column;

    costs: StoredCosts;
  };
  /** `unclosed` lists the nodes in which a call never ended. */
  nodes: Paths & { costs: StoredCosts; unclosed: number[] };
  edges: { caller: Column; callee: Column; costs: StoredCosts };
  threads: { name: string[]; pid: Column; costs: StoredCosts };
  /** Null if there is one thread, or too many. */
  byThread: Record<'nodes' | 'functions' | 'edges', ThreadParts> | null;
}

/** Intervals in order of time. Each starts `gap` after the end of the one before. */
export interface StoredIntervals {
  gap: Column;
  duration: Column;
  node: Column;
}

/** The states of samples. */
export const RUNNING = 0;
export const PREEMPTED = 2;

export interface StoredTrack {
  thread: number;
  /** What a call's probes cost it and its caller. Zero unless the times are to be corrected. */
  probePs: { inside: number; outside: number };
  /** One for each depth. `merged` is zero for a call, or the number of calls thinned into a block. */
  levels: (StoredIntervals & { merged: Column; flags: Column })[];
  /** `wait` is the part of the interval spent off the CPU. */
  waits: StoredIntervals & { wait: Column; preempted: Column };
  /** Each is `weight` samples in a row that found the same stack. */
  samples: StoredIntervals & { weight: Column; state: Column };
  /** The starts of calls that began earlier, which do not count as calls there. */
  continued: { time: Column; node: Column };
  markers: { time: Column; text: string[] };
  /** The arguments and results of the calls at these places in `levels`. */
  values: { depth: Column; row: Column; text: string[] };
  /** The sums of all that was thinned out, by slice of time and by path. */
  thinned: {
    slice: Column;
    node: Column;
    calls: Column;
    wall: Column;
    wait: Column;
    preempted: Column;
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
  /** By the `flags` of a call, such as " [thrown]". */
  flagTexts: string[];
  tracks: StoredTrack[];
  counters: Counter[];
}

export interface Cause {
  fn: number;
  path: string;
  kind: 'calls' | 'cpu' | 'waiting' | 'preempted' | 'queued';
  extraWall: number;
  extraCpu: number | null;
  extraCalls: number;
}

export interface Explanation {
  id: string;
  typicalWall: number | null;
  causes: Cause[];
  /** The longest calls under it that have arguments or a result. */
  callsWithValues: string[];
  /** Each is a sentence, then a table of a lock's holders or of what other threads were in. */
  waits: Paragraph[];
}

export interface Root {
  fn: number;
  calls: number;
  /** Those of `calls` that the percentiles and the histogram cover. */
  count: number;
  percentiles: { label: string; wall: number }[];
  histogram: { low: Column; high: Column; count: Column };
  /** Those whose timeline was kept, slowest first. */
  sessions: {
    id: string[];
    label: string[];
    /** Such as `(size=3) = true`; empty if none were recorded. */
    values: string[];
    thread: Column;
    start: Column;
    wall: Column;
    /** Whether its start and its end were both seen. */
    whole: boolean[];
    ending: string[];
    cpu: Column | null;
    preempted: Column | null;
    queued: Column;
  };
  /** Each leads from one part of a session to the next. `session` is a row of `sessions`. */
  arrows: { session: Column; fromThread: Column; from: Column; toThread: Column; to: Column };
  /** For the slowest sessions. */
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
  /** Empty if costs are known by line. If not, each function's are given at its first line. */
  whyNoLines: string;
  samplesWithoutSource: number;
  files: SourceFile[];
}

export interface Sides {
  base: StoredCosts;
  next: StoredCosts;
}

/** The result of `diff` for one metric. Its costs are medians of the runs. */
export interface Comparison extends Sides {
  metric: string;
  paragraphs: Paragraph[];
  warnings: Warning[];
  wholeChange: number | null;
  wholeChanged: boolean;
  /** A row of DiffSection.functions. */
  fn: Column;
  verdict: string[];
  changed: boolean[];
  change: (number | null)[];
  noise: (number | null)[];
}

export interface DiffSection {
  baseRuns: number;
  newRuns: number;

  /** Those of both sides. `fn` is the function in the profile, or NONE if only the base has it. */
  functions: { name: string[]; fn: Column };
  /** The default comes first. */
  comparisons: Comparison[];
  /** Means of the runs, so that callees add up. `fn` is a row of `functions`. */
  nodes: Sides & Paths;
}

export interface LockUse {
  /** Functions, outermost first. */
  path: number[];
  /** The line that asked for the lock; zero if it is unknown. */
  file: string;
  line: number;
  waits: number;
  waited: number;
}

export interface Lock {
  name: string;
  pid: number;
  /** Empty where one row stands for many. */
  kind: 'mutex' | 'rwlock' | 'condition' | '';
  acquisitions: number;
  waits: number;
  stillWaiting: number;
  waited: number;
  longest: number;
  waiters: LockUse[];
  holders: LockUse[];
}

export interface Sections {
  profile: ProfileSection;
  timeline: TimelineSection;
  sessions: { roots: Root[] };
  locks: { locks: Lock[]; conditions: Lock[] };
  source: SourceSection;
  diff: DiffSection;
}
