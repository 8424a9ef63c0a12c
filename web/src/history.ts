// SPDX-License-Identifier: Apache-2.0
// Keeps the state and the URL fragment in step. A change of view is a step that Back undoes.
import { effect } from '@preact/signals';
import { currentFragment, readFragment, state } from './state';

// Browsers refuse to change the URL at the rate of a pan.
const QUIET_MS = 150;

export function keepStateInFragment(): void {
  let restoring = false;
  let shown = { view: '', fragment: '' };
  let quietTimer: ReturnType<typeof setTimeout> | undefined;

  function save(): void {
    clearTimeout(quietTimer);
    quietTimer = undefined;
    if (location.hash !== shown.fragment) history.replaceState(null, '', shown.fragment);
  }

  function restore(): void {
    clearTimeout(quietTimer);
    quietTimer = undefined;
    restoring = true;
    readFragment();
    restoring = false;
    shown = { view: state.view.value, fragment: currentFragment() };
  }

  restore();
  // Unlike hashchange, this comes before any timer can write the old state over the new URL.
  addEventListener('popstate', restore);
  effect(() => {
    const next = { view: state.view.value, fragment: currentFragment() };
    if (restoring || next.fragment === shown.fragment) return;
    if (next.view !== shown.view) {
      save();
      history.pushState(null, '', next.fragment);
    }
    shown = next;
    if (quietTimer === undefined) save();
    clearTimeout(quietTimer);
    quietTimer = setTimeout(save, QUIET_MS);
  });
}
