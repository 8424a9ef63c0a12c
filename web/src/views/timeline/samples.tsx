// SPDX-License-Identifier: Apache-2.0
// Steps through the samples in order of time, or plays them.
import { batch, computed, signal } from '@preact/signals';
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

const samplesInOrder = computed((): Sample[] =>
  shownLanes.value
    .flatMap(({ track: { samples, thread } }) =>
      Array.from(samples.start, (time, row) => ({ time, node: at(samples.node, row), thread })),
    )
    .sort((a, b) => a.time - b.time),
);

export const currentSample = computed(() =>
  state.sample.value === NONE ? undefined : samplesInOrder.value[state.sample.value],
);

export const playing = signal(false);

let resumeAt: number | undefined;

/** Makes the next step go to the first sample from a time. */
export function resumeSamplesAt(time: number): void {
  resumeAt = time;
}

/** With no current sample on screen, starts at the first that is. */
export function stepSamples(timeline: Timeline, step: number): void {
  const samples = samplesInOrder.value;
  const [start, end] = shownWindow(timeline);
  const isOnScreen = (time = -1) => time >= start && time <= end;
  const from = isOnScreen(resumeAt)
    ? resumeAt
    : isOnScreen(currentSample.value?.time)
      ? undefined
      : start;
  const next =
    from === undefined
      ? state.sample.value + step
      : bisector((sample: Sample) => sample.time).left(samples, from);
  resumeAt = undefined;
  batch(() => {
    state.sample.value = clamp(next, 0, samples.length - 1);
    if (next >= samples.length - 1) playing.value = false;
    const time = currentSample.value?.time ?? start;
    if (!isOnScreen(time)) centreOn(timeline, time);
  });
}

/** After the last sample, starts again at the first. */
export function togglePlaying(): void {
  batch(() => {
    playing.value = !playing.value;
    if (!playing.value || state.sample.value < samplesInOrder.value.length - 1) return;
    state.sample.value = NONE;
    state.window.value = null;
  });
}

export function SampleControls({ timeline }: { timeline: Timeline }) {
  useEffect(() => () => void (playing.value = false), []);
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
        onOpen={(node) => choose(fnOf(node))}
      />
    </aside>
  );
}
