// SPDX-License-Identifier: Apache-2.0
// All that the reader has chosen. It lives in the URL fragment, so a link or a reload restores it.
import { batch, signal, type Signal } from '@preact/signals';
import { NONE } from './data/schema';

export type Interval = readonly [start: number, end: number];

interface Setting {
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
): Signal<T> {
  const state = signal(initial);
  settings.set(key, {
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

const text = (key: string) => setting<string>(key, '', (value) => value);
const index = (key: string) =>
  setting<number>(key, NONE, (value) => (/^\d+$/.test(value) ? Number(value) : undefined));

export const state = {
  view: text('view'),
  fn: index('fn'),
  metric: text('metric'),
  search: text('search'),
  thread: index('thread'),
  range: setting<Interval | null>('range', null, parseInterval),
  direction: text('direction'),
  /** The functions on the path to the frame that fills the flame graph. */
  zoom: setting<number[]>('zoom', [], parseNumbers),
  diffZoom: setting<number[]>('diff-zoom', [], parseNumbers),
  sort: text('sort'),
  /** The part of the timeline on screen. */
  window: setting<Interval | null>('window', null, parseInterval),
  sample: index('sample'),
  root: index('root'),
  session: text('session'),
  file: index('file'),
  theme: text('theme'),
};

/** Chooses a function in every view. */
export function choose(fn: number): void {
  batch(() => {
    state.fn.value = fn;
    state.file.value = NONE;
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
