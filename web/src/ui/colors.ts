// SPDX-License-Identifier: Apache-2.0
// Colour never carries a meaning alone, and the pairs that matter (CPU and waiting, faster and
// slower) are blue and orange, which every common kind of colour blindness tells apart.
import { computed } from '@preact/signals';
import { group } from 'd3-array';
import { at, clamp, largestFirst, rowsOf } from '../data/columns';
import { profile } from '../data/profile';
import { state } from '../state';
import { scopesOf } from './names';
import { mediaQuery } from './size';

const systemIsDark = mediaQuery('(prefers-color-scheme: dark)');

export const dark = computed(() =>
  state.theme.value ? state.theme.value === 'dark' : systemIsDark.value,
);

const INKS = [
  'text',
  'muted',
  'line',
  'surface',
  'raised',
  'accent',
  'wait',
  'preempted',
  'cpu',
  'faded',
] as const;
export type Inks = Record<(typeof INKS)[number], string>;

/** The style sheet's colours, for drawing on a canvas. */
export function readInks(): Inks {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(INKS.map((ink) => [ink, style.getPropertyValue(`--${ink}`)])) as Inks;
}

const BLUE = 250;
const ORANGE = 50;
// Orange is kept for waiting.
const HUES = [250, 170, 300, 215, 140, 345, 275, 190, 320];
const SHADES = [0, 2, 1];

/** The functions of a class or namespace share a hue; the costliest differ most in colour. */
const shades = computed(() => {
  const { name, costs } = profile.functions;
  const ranked = largestFirst(rowsOf(name), costs.wall ?? costs.samples);
  const families = group(
    ranked,
    (fn) =>
      scopesOf(name[fn] ?? '')
        .slice(0, -1)
        .join() || fn,
  );
  const byFunction: { hue: number; shade: number }[] = [];
  [...families.values()].forEach((family, rank) => {
    const round = Math.floor(rank / HUES.length);
    family.forEach((fn, place) => {
      byFunction[fn] = {
        hue: at(HUES, rank % HUES.length),
        shade: at(SHADES, (round + place) % SHADES.length),
      };
    });
  });
  return byFunction;
});

export const functionColors = computed(() =>
  shades.value.map(
    ({ hue, shade }) =>
      `oklch(${dark.value ? 0.5 - 0.045 * shade : 0.81 + 0.035 * shade} ${0.09 - 0.012 * shade} ${hue})`,
  ),
);

/** From -1, much faster, through grey to 1, much slower. */
export function changeColor(change: number): string {
  const strength = clamp(Math.abs(change), 0, 1);
  const lightness = dark.value ? 0.36 + 0.18 * strength : 0.92 - 0.2 * strength;
  return `oklch(${lightness} ${0.005 + 0.14 * strength} ${change > 0 ? ORANGE : BLUE})`;
}
