// SPDX-License-Identifier: Apache-2.0
// Keeps the state and the URL fragment in step. Back undoes the last step.
import { effect } from '@preact/signals';
import { changesBetween, currentFragment, readFragment, state } from './state';

// Browsers refuse to change the URL at the rate of a pan.
const QUIET_MS = 150;
/** A longer pause ends a run of gradual changes. */
const PAUSE_MS = 1000;

export function keepStateInFragment(): void {
  let restoring = false;
  let shown = '';
  let lastStep = { keys: '', time: 0 };
  let keyIsHeld = false;
  let quietTimer: ReturnType<typeof setTimeout> | undefined;

  function save(): void {
    clearTimeout(quietTimer);
    quietTimer = undefined;
    if (location.hash !== shown) history.replaceState(null, '', shown);
  }

  function restore(): void {
    clearTimeout(quietTimer);
    quietTimer = undefined;
    restoring = true;
    const theme = state.theme.value;
    readFragment();
    if (theme) state.theme.value = theme;
    restoring = false;
    shown = currentFragment();
    lastStep = { keys: '', time: 0 };
    if (theme) save();
  }

  function beginsStep(next: string): boolean {
    const changes = changesBetween(shown, next).filter(({ pace }) => pace !== 'quiet');
    if (changes.length === 0) return false;
    const before = lastStep;
    lastStep = { keys: changes.map(({ key }) => key).join(), time: performance.now() };
    const goesOn =
      changes.every(({ pace }) => pace === 'gradual') &&
      changes.some(({ key }) => before.keys.includes(key)) &&
      lastStep.time - before.time < PAUSE_MS;
    return !goesOn && !keyIsHeld;
  }

  restore();
  // Unlike hashchange, this comes before any timer can write the old state over the new URL.
  addEventListener('popstate', restore);
  addEventListener('keydown', (event) => (keyIsHeld = event.repeat), true);
  for (const type of ['keyup', 'pointerdown'])
    addEventListener(type, () => (keyIsHeld = false), true);
  effect(() => {
    const next = currentFragment();
    if (restoring || next === shown) return;
    if (beginsStep(next)) {
      save();
      history.pushState(null, '', next);
    }
    shown = next;
    if (quietTimer === undefined) save();
    clearTimeout(quietTimer);
    quietTimer = setTimeout(save, QUIET_MS);
  });
}
