// SPDX-License-Identifier: Apache-2.0
import { profile } from '../../data/profile';
import { hasSection } from '../../data/sections';
import { timeline, type Timeline } from '../../model/tracks';
import { state } from '../../state';
import { Loading, Missing, runCommand, Toolbar } from '../../ui/controls';
import { useKeys } from '../../ui/keys';
import { mediaQuery } from '../../ui/size';
import { CounterRow } from './counters';
import { timelineKeys } from './gestures';
import { shownLanes } from './lanes';
import { Ruler, RunMap } from './ruler';
import { SampleControls, SampleStack, stepSamples, togglePlaying } from './samples';
import { Tracks } from './tracks';

const lowWindow = mediaQuery('(max-height: 700px)');

function ZoomButtons({ keys }: { keys: Record<string, () => void> }) {
  return (
    <div class="choices" role="group" aria-label="Zoom">
      <button aria-label="Zoom out" onClick={keys['-']}>
        −
      </button>
      <button aria-label="Zoom in" onClick={keys['+']}>
        +
      </button>
      <button onClick={keys[0]}>Whole run</button>
      <button
        disabled={!state.range.value}
        onClick={() => (state.window.value = state.range.value)}
      >
        Range
      </button>
    </div>
  );
}

function LoadedTimeline({ loaded }: { loaded: Timeline }) {
  const lanes = shownLanes.value;
  const hasSamples = lanes.some(({ track }) => track.samples.start.length > 0);
  const showsCounters = state.counters.value ? state.counters.value === 'on' : !lowWindow.value;
  const keys = timelineKeys(loaded);
  const sampleKeys = {
    ',': () => stepSamples(loaded, -1),
    '.': () => stepSamples(loaded, 1),
    p: togglePlaying,
  };
  useKeys(hasSamples ? { ...keys, ...sampleKeys } : keys);
  return (
    <>
      <Toolbar hint="Wheel to zoom · drag to pan · drag on the scale to filter the other views">
        <ZoomButtons keys={keys} />
        {hasSamples && <SampleControls timeline={loaded} />}
        {loaded.counters.length > 0 && (
          <button
            class="button"
            aria-pressed={showsCounters}
            onClick={() => (state.counters.value = showsCounters ? 'off' : 'on')}
          >
            Counters
          </button>
        )}
        {profile.total.preempted && (
          <span class="key">
            <i class="swatch waiting" /> blocked <i class="swatch preempted" /> preempted
          </span>
        )}
      </Toolbar>
      {profile.rangeWarnings.length > 0 && (
        <p class="notice">
          A gap may hold calls that were not kept: it does not mean that the thread was idle.
        </p>
      )}
      {loaded.thinning && (
        <p class="notice" role="note">
          Thinned to fit: {loaded.thinning}. Totals stay exact. For more detail, write the page with
          --from and --to.
        </p>
      )}
      <div class="split">
        <div class="timeline">
          <RunMap timeline={loaded} lanes={lanes} />
          <Ruler timeline={loaded} />
          <Tracks timeline={loaded} lanes={lanes} />
          {showsCounters &&
            loaded.counters.map((counter) => <CounterRow timeline={loaded} counter={counter} />)}
        </div>
        <SampleStack timeline={loaded} />
      </div>
    </>
  );
}

export function TimelineView() {
  if (!hasSection('timeline')) {
    return (
      <Missing
        what="timeline"
        how="The trace mode records every call in order of time; the sample mode gives a sampled timeline."
        command={runCommand('--mode=trace')}
      />
    );
  }
  const loaded = timeline();
  return loaded ? <LoadedTimeline loaded={loaded} /> : <Loading />;
}
