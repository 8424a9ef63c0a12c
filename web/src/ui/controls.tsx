// SPDX-License-Identifier: Apache-2.0
import { batch } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { profile } from '../data/profile';
import { isOfAllocations, METRICS, type Costs, type Metric } from '../model/costs';
import { figures, metric } from '../model/figures';
import { state } from '../state';
import { Prose } from './notices';

interface Choice {
  id: string;
  title: string;
  /** Why it cannot be chosen. */
  refusal?: string;
}

interface ChoicesProps {
  label: string;
  choices: Choice[];
  chosen: string;
  onChoose: (id: string) => void;
}

export function Choices({ label, choices, chosen, onChoose }: ChoicesProps) {
  return (
    <div class="choices" role="group" aria-label={label}>
      {choices.map(({ id, title, refusal }) => (
        <button
          aria-pressed={id === chosen}
          disabled={Boolean(refusal)}
          title={refusal}
          onClick={() => onChoose(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

export function MetricChoices({
  costs = figures.value.total,
  chosen = metric.value,
}: {
  costs?: Costs;
  chosen?: Metric;
}) {
  const offered = METRICS.filter(({ self }) => profile.total.allocations ?? !isOfAllocations(self));
  const choices = offered.map(({ id, title, self, remedy }) => ({
    id,
    title,
    refusal: costs[self] ? undefined : remedy,
  }));
  return (
    <Choices
      label="Metric"
      choices={choices}
      chosen={chosen.id}
      onChoose={(id) => (state.metric.value = id)}
    />
  );
}

export function DirectionChoices() {
  return (
    <Choices
      label="Direction"
      choices={[
        { id: '', title: 'Top-down' },
        { id: 'up', title: 'Bottom-up' },
      ]}
      chosen={state.direction.value}
      onChoose={(id) =>
        batch(() => {
          state.direction.value = id;
          state.path.value = [];
          if (state.view.value === 'flame') state.zoom.value = [];
        })
      }
    />
  );
}

export function Toolbar({ children, hint }: { children?: ComponentChildren; hint?: string }) {
  return (
    <div class="toolbar">
      {children}
      <span class="hint">{hint}</span>
    </div>
  );
}

/** Stands in for a view whose data the recording lacks. */
export function Missing({ what, how, command }: { what: string; how: string; command?: string }) {
  return (
    <div class="empty">
      <h2>This recording has no {what}</h2>
      <p class="sentence">
        <Prose text={how} />
      </p>
      {command && <code>{command}</code>}
    </div>
  );
}

export function runCommand(options: string): string {
  return `callspan run ${options} -- ${profile.command}`;
}

export function Loading() {
  return <p class="empty">Loading…</p>;
}
