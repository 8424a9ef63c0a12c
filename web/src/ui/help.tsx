// SPDX-License-Identifier: Apache-2.0
import type { RefObject } from 'preact';
import { Facts, type Fact } from './tooltip';

const KEYS: [title: string, keys: [keys: string, action: string][]][] = [
  [
    'Everywhere',
    [
      ['1 … 9, 0', 'Change the view'],
      ['/', 'Search by function, signature, file, source text or session label'],
      ['Esc', 'Clear the search, the filters, then the chosen function'],
      ['t', 'Light or dark'],
      ['?', 'This list'],
    ],
  ],
  [
    'Flame graphs',
    [
      ['← ↑ ↓ →', 'Move from frame to frame'],
      ['Enter', 'Zoom to the frame'],
      ['Backspace', 'Zoom out by one frame'],
    ],
  ],
  [
    'Tables and the tree',
    [
      ['↑ ↓ Home End', 'Move from row to row'],
      ['Enter', 'Open the row'],
      ['← →', 'Close, open'],
      ['*', 'Open the hot paths below'],
    ],
  ],
  [
    'Timeline',
    [
      ['w s', 'Zoom in, out'],
      ['a d', 'Pan'],
      ['← ↑ ↓ →', 'Move from call to call'],
      ['Enter', 'Zoom to the call'],
      ['c', 'Close or open its thread'],
      ['0', 'Show the whole run'],
      ['r', 'Filter the other views to what is on screen'],
      ['Shift', 'With a drag, choose a range; with the wheel, scroll'],
      [', . p', 'Previous sample, next sample, play'],
    ],
  ],
];

function keyFact([keys, action]: [string, string]): Fact {
  return [action, keys.split(' ').map((key) => (key === '…' ? key : <kbd>{key}</kbd>))];
}

export function Help({ dialog }: { dialog: RefObject<HTMLDialogElement | null> }) {
  return (
    <dialog ref={dialog} aria-label="Keys">
      <form method="dialog">
        <h2>Keys</h2>
        <button class="button" aria-label="Close">
          ×
        </button>
      </form>
      {KEYS.map(([title, keys]) => (
        <section>
          <h3>{title}</h3>
          <Facts facts={keys.map(keyFact)} />
        </section>
      ))}
      <details>
        <summary>Licences of the libraries in this page</summary>
        <pre>{document.getElementById('licences')?.textContent.trim()}</pre>
      </details>
    </dialog>
  );
}
