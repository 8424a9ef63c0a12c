// SPDX-License-Identifier: Apache-2.0
import { effect } from '@preact/signals';
import { render } from 'preact';
import { App } from './app';
import { profile } from './data/profile';
import { keepStateInFragment } from './history';
import { dark } from './ui/colors';

keepStateInFragment();
effect(() => {
  document.documentElement.dataset.theme = dark.value ? 'dark' : 'light';
});
document.title = `${profile.command} · callspan`;
document.getElementById('loading')?.remove();
render(<App />, document.body.appendChild(document.createElement('div')));
