// SPDX-License-Identifier: Apache-2.0
// All that the reader has chosen. It lives in the URL fragment, so a link or a reload restores it.
import { batch, signal, type Signal } from '@preact/signals';
import { NONE } from './data/schema';

export type Interval = readonly [start: number, end: number];

/**
 * What a change does to the history: a `step` is undone by Back, a run of `gradual` changes is one
 * step, and a `quiet` one is only noted in the URL.
 */
export type Pace = 'step' | 'gradual' | 'quiet';

export interface Choice<T> {
  value: T;
}

interface Setting {
  pace: Pace;
  read(text: string | null): void;
  /** Null while it has its default. */
  write(): string | null;
}

const settings = new Map<string, Setting>();

type Value = string | number | readonly number[] | null;

function spell(value: Value): string {
  return typeof value === 'object' ? (value?.join('_') ?? '') : `${value}`;
}

function setting<T extends Value>(
  key: string,
  initial: T,
  parse: (text: string) => T | undefined,
  pace: Pace = 'step',
): Signal<T> {
  const state = signal(initial);
  settings.set(key, {
    pace,
    read: (text) => {
      const value = text === null ? initial : (parse(text) ?? initial);
      if (spell(value) !== spell(state.peek())) state.value = value;
    },
    write: () => (spell(state.value) === spell(initial) ? null : spell(state.value)),
  });
  return state;
}

function parseNumbers(text: string): number[] | undefined {
  const numbers = text.split('_').map(Number);
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

function parseInterval(text: string): Interval | undefined {
  const [start = 0, end = 0] = parseNumbers(text) ?? [];
  return start < end ? [start, end] : undefined;
}

const text = (key: string, pace?: Pace) => setting<string>(key, '', (value) => value, pace);
const index = (key: string, pace?: Pace) =>
  setting<number>(key, NONE, (value) => (/^\d+$/.test(value) ? Number(value) : undefined), pace);
const numbers = (key: string) => setting<number[]>(key, [], parseNumbers);
const interval = (key: string, pace?: Pace) =>
  setting<Interval | null>(key, null, parseInterval, pace);

const view = text('view');

/** A setting that each of `views` has for itself. Any other view sees that of the first. */
function perView<T>(
  key: string,
  [first, ...others]: [string, ...string[]],
  make: (key: string, view: string) => Signal<T>,
): Choice<T> {
  const usual = make(`${first}.${key}`, first);
  const own = new Map(others.map((name) => [name, make(`${name}.${key}`, name)]));
  const current = () => own.get(view.value) ?? usual;
  return {
    get value() {
      return current().value;
    },
    set value(value) {
      current().value = value;
    },
  };
}

export const state = {
  view,
  theme: text('theme', 'quiet'),
  fn: index('fn'),
  search: text('search', 'gradual'),
  thread: index('thread'),
  range: interval('range'),

  metric: perView(
    'metric',
    ['overview', 'flame', 'functions', 'tree', 'graph', 'source', 'diff'],
    (key) => text(key),
  ),
  direction: perView('direction', ['overview', 'flame', 'tree'], (key) => text(key)),
  sort: perView('sort', ['functions', 'sessions', 'diff', 'locks'], (key) => text(key)),
  /** The functions on the path to the frame that fills a flame graph. */
  zoom: perView('zoom', ['overview', 'flame', 'diff'], numbers),
  /** The same for the selected frame, or row of the tree. */
  path: perView('path', ['overview', 'flame', 'tree', 'diff'], numbers),
  /** Rows of the tree, by Frame.key. */
  opened: numbers('tree.opened'),
  closed: numbers('tree.closed'),

  /** The part of a timeline on screen. Among sessions it follows the chosen one. */
  window: perView('window', ['timeline', 'sessions'], (key, name) =>
    interval(key, name === 'timeline' ? 'gradual' : 'quiet'),
  ),
  scroll: perView('scroll', ['timeline', 'sessions'], (key) => index(key, 'quiet')),
  closedLanes: perView('closed', ['timeline', 'sessions'], numbers),
  /** The thread, depth and row of the selected call. */
  call: perView('call', ['timeline', 'sessions'], numbers),
  sample: index('timeline.sample', 'gradual'),
  counters: text('timeline.counters'),

  root: index('sessions.root'),
  session: text('sessions.id'),
  lockKind: text('locks.kind'),
  lock: index('locks.row'),
  file: index('source.file'),
  line: index('source.line'),
  /** A function of the comparison, which the profile may lack. */
  compared: index('diff.fn'),
};

/** Chooses a function in every view. */
export function choose(fn: number): void {
  batch(() => {
    state.fn.value = fn;
    state.file.value = state.line.value = state.compared.value = NONE;
  });
}

export function chooseLockKind(kind: string): void {
  batch(() => {
    state.lockKind.value = kind;
    state.lock.value = NONE;
  });
}

export function readFragment(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  batch(() => settings.forEach((entry, key) => entry.read(given.get(key))));
}

export function currentFragment(): string {
  const given = new URLSearchParams();
  for (const [key, entry] of settings) {
    const value = entry.write();
    if (value !== null) given.set(key, value);
  }
  return `#${given.toString()}`;
}

/** The settings in which two fragments differ. */
export function changesBetween(one: string, other: string): { key: string; pace: Pace }[] {
  const [before, after] = [one, other].map((fragment) => new URLSearchParams(fragment.slice(1)));
  return Array.from(settings, ([key, { pace }]) => ({ key, pace })).filter(
    ({ key }) => before?.get(key) !== after?.get(key),
  );
}
