// SPDX-License-Identifier: Apache-2.0
import { effect } from '@preact/signals';
import { render } from 'preact';
import { App } from './app';
import { profile } from './data/profile';
import { currentFragment, readFragment, state } from './state';
import { dark } from './ui/colors';

// Browsers refuse to change the URL at the rate of a pan.
const FRAGMENT_DELAY_MS = 150;

function keepStateInFragment(): void {
  readFragment();
  let shownView = state.view.value;
  addEventListener('hashchange', () => {
    shownView = new URLSearchParams(location.hash.slice(1)).get('view') ?? '';
    readFragment();
  });
  effect(() => {
    const fragment = currentFragment();
    // A change of view is a step that the Back button undoes.
    if (state.view.value !== shownView) history.pushState(null, '', fragment);
    shownView = state.view.value;
    const timer = setTimeout(() => history.replaceState(null, '', fragment), FRAGMENT_DELAY_MS);
    return () => clearTimeout(timer);
  });
}

keepStateInFragment();
effect(() => {
  document.documentElement.dataset.theme = dark.value ? 'dark' : 'light';
});
document.title = `${profile.command} · callspan`;
document.getElementById('loading')?.remove();
render(<App />, document.body.appendChild(document.createElement('div')));
