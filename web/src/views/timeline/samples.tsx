// SPDX-License-Identifier: Apache-2.0
// Steps through the samples in order of time, or plays them.
import { computed, signal } from '@preact/signals';
import { bisector } from 'd3-array';
import { useEffect } from 'preact/hooks';
import { at, clamp } from '../../data/columns';
import { threadLabel } from '../../data/profile';
import { NONE } from '../../data/schema';
import { tree } from '../../model/figures';
import type { Timeline } from '../../model/tracks';
import { choose, state } from '../../state';
import { formatCount, formatInstant } from '../../ui/format';
import { Table } from '../../ui/table';
import { nameColumn } from '../functions';
import { centreOn, shownWindow } from './axis';
import { shownLanes } from './lanes';

const PLAY_STEP_MS = 80;

interface Sample {
  time: number;
  node: number;
  thread: number;
}

export const samplesInOrder = computed((): Sample[] =>
  shownLanes.value
    .flatMap(({ track: { samples, thread } }) =>
      Array.from(samples.start, (time, row) => ({ time, node: at(samples.node, row), thread })),
    )
    .sort((a, b) => a.time - b.time),
);

export const currentSample = computed(() =>
  state.sample.value === NONE ? undefined : samplesInOrder.value[state.sample.value],
);

const playing = signal(false);

/** With no current sample, starts at the first on screen. */
export function stepSamples(timeline: Timeline, step: number): void {
  const samples = samplesInOrder.value;
  const [start, end] = shownWindow(timeline);
  const next = currentSample.value
    ? state.sample.value + step
    : bisector((sample: Sample) => sample.time).left(samples, start);
  state.sample.value = clamp(next, NONE, samples.length - 1);
  if (next >= samples.length - 1) playing.value = false;
  const time = currentSample.value?.time ?? start;
  if (time < start || time > end) centreOn(timeline, time);
}

export function togglePlaying(): void {
  playing.value = !playing.value;
}

export function SampleControls({ timeline }: { timeline: Timeline }) {
  useEffect(() => {
    if (!playing.value) return undefined;
    const timer = setInterval(() => stepSamples(timeline, 1), PLAY_STEP_MS);
    return () => clearInterval(timer);
  }, [playing.value]);
  return (
    <div class="choices" role="group" aria-label="Samples">
      <button aria-label="Previous sample" onClick={() => stepSamples(timeline, -1)}>
        ‹
      </button>
      <button aria-pressed={playing.value} onClick={togglePlaying}>
        {playing.value ? 'Pause' : 'Play samples'}
      </button>
      <button aria-label="Next sample" onClick={() => stepSamples(timeline, 1)}>
        ›
      </button>
    </div>
  );
}

export function SampleStack({ timeline }: { timeline: Timeline }) {
  const sample = currentSample.value;
  if (!sample) return null;
  const fnOf = (node: number) => at(tree.fn, node);
  const close = () => {
    playing.value = false;
    state.sample.value = NONE;
  };
  return (
    <aside class="side narrow">
      <div class="toolbar">
        <span role="status">
          <strong>Sample {formatCount(state.sample.value + 1)}</strong> of{' '}
          {formatCount(samplesInOrder.value.length)}
          <div class="muted">
            {formatInstant(sample.time, timeline.sampleInterval)} · {threadLabel(sample.thread)}
          </div>
        </span>
        <span class="hint" />
        <button class="button" aria-label="Close the sample" onClick={close}>
          ×
        </button>
      </div>
      <Table
        label="Stack of the sample"
        rows={tree.path(sample.node).reverse()}
        columns={[
          {
            title: 'Stack, innermost first',
            width: 'minmax(0, 1fr)',
            cell: (node) => nameColumn.cell(fnOf(node)),
          },
        ]}
        onSelect={(node) => choose(fnOf(node))}
      />
    </aside>
  );
}
