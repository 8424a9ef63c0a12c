// SPDX-License-Identifier: Apache-2.0
// The terminal's warnings and reasons, in its own words.
import { profile } from '../data/profile';
import type { Warning } from '../data/schema';
import { state } from '../state';
import { formatCount } from './format';

/** The terminal puts commands between backticks. */
export function Prose({ text }: { text: string }) {
  return <>{text.split('`').map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

export function Warnings({ warnings }: { warnings: Warning[] }) {
  return warnings.length === 0 ? null : (
    <ul class="warnings" aria-label="Warnings">
      {warnings.map(({ code, count, message }) => (
        <li class="notice">
          <span class="tag">
            {code}
            {count > 1 && ` × ${formatCount(count)}`}
          </span>{' '}
          <Prose text={message} />
        </li>
      ))}
    </ul>
  );
}

function States() {
  const [first, ...rest] = profile.states;
  if (!first) return null;
  return (
    <details class="notice grave" aria-label="Unfinished" open={state.view.value === ''}>
      <summary>{first}</summary>
      {rest.map((line) => (
        <p>{line}</p>
      ))}
    </details>
  );
}

function Deadlocks() {
  return profile.deadlocks.map(({ lines: [heading, ...steps] }) => (
    <details
      class="notice grave"
      aria-label="Deadlock"
      open={['', 'locks'].includes(state.view.value)}
    >
      <summary>{heading}</summary>
      {steps.map((line) => (
        <p>{line}</p>
      ))}
    </details>
  ));
}

/** What concerns the whole recording stands above every view. */
export function Notices() {
  const view = state.view.value;
  const restsOnTimeline = state.range.value && view !== 'source';
  const warnings = [...(restsOnTimeline ? profile.rangeWarnings : []), ...profile.warnings];
  return (
    <div class="notices">
      <Deadlocks />
      <States />
      {view !== 'diff' && <Warnings warnings={warnings} />}
    </div>
  );
}
