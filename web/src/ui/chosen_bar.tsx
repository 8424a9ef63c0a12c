// SPDX-License-Identifier: Apache-2.0
// The chosen function, in full, under every view.
import { batch } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { at } from '../data/columns';
import { functionName, profile } from '../data/profile';
import { NONE } from '../data/schema';
import { COST_TITLES } from '../model/costs';
import { figures } from '../model/figures';
import { choose, state } from '../state';
import { costKeys, Figure } from './figure';
import { Signs } from './marks';
import { FunctionName, placeOf } from './names';
import { Facts } from './tooltip';

/** `facts` stands in for those of the recording. */
export function ChosenBar({ facts }: { facts?: ComponentChildren }) {
  const fn = state.fn.value;
  if (!(fn in profile.functions.name)) {
    return (
      <footer class="chosen muted">
        <span>
          Choose a function in any view, and it is chosen in all. Press <kbd>?</kbd> for the keys.
        </span>
      </footer>
    );
  }
  const costs = figures.value.functions;
  const signature = profile.functions.signature[fn];
  return (
    <footer class="chosen" aria-label="Chosen function">
      <div class="identity">
        <div class="clipped">
          <FunctionName fn={fn} />
          <Signs bits={at(costs.marks, fn)} on="name" />
          <button
            class="link place"
            title={profile.functions.file[fn]}
            onClick={() =>
              batch(() => {
                choose(fn);
                state.view.value = 'source';
              })
            }
          >
            {placeOf(fn)}
          </button>
        </div>
        {signature !== functionName(fn) && <code>{signature}</code>}
      </div>
      {facts ?? (
        <Facts
          facts={costKeys(costs).map((key) => [
            COST_TITLES[key],
            <Figure kind={key} value={at(costs[key], fn)} marks={at(costs.marks, fn)} />,
          ])}
        />
      )}
      <button class="button" aria-label="Choose no function" onClick={() => choose(NONE)}>
        ×
      </button>
    </footer>
  );
}
