// SPDX-License-Identifier: Apache-2.0
// The chosen function, in full, under every view.
import { at } from '../data/columns';
import { functionName, profile } from '../data/profile';
import { NONE } from '../data/schema';
import { COST_TITLES } from '../model/costs';
import { figures } from '../model/figures';
import { choose, state } from '../state';
import { costKeys, Figure } from './figure';
import { FunctionName, placeOf } from './names';
import { Facts } from './tooltip';

export function ChosenBar() {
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
          <button
            class="link place"
            title={profile.functions.file[fn]}
            onClick={() => (state.view.value = 'source')}
          >
            {placeOf(fn)}
          </button>
        </div>
        {signature !== functionName(fn) && <code>{signature}</code>}
      </div>
      <Facts
        facts={costKeys(costs).map((key) => [
          COST_TITLES[key],
          <Figure kind={key} value={at(costs[key], fn)} />,
        ])}
      />
      <button class="button" aria-label="Choose no function" onClick={() => choose(NONE)}>
        ×
      </button>
    </footer>
  );
}
