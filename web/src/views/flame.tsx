// SPDX-License-Identifier: Apache-2.0
import { functionName } from '../data/profile';
import { approximate, figures, matchedTotal, matches, metric } from '../model/figures';
import { bottomUp, frameCost, frameMarks, rootFrame, weightKey } from '../model/root_frame';
import { choose, state } from '../state';
import { functionColors } from '../ui/colors';
import { DirectionChoices, MetricChoices, Toolbar } from '../ui/controls';
import { costFacts, costKeys, grandTotal, Share } from '../ui/figure';
import { FlameGraph, ResetZoom, type FrameStyle } from '../ui/flame_graph';
import { formatCost } from '../ui/format';
import { Legend, signsOn } from '../ui/marks';
import { placeOf } from '../ui/names';
import { Details } from '../ui/tooltip';

const style: FrameStyle = {
  name: (frame) => (frame.parent ? functionName(frame.fn) : 'all'),
  detail: (frame) =>
    (approximate.value ? '≈' : '') +
    signsOn(frameMarks(frame), weightKey.value) +
    formatCost(weightKey.value, frame.weight),
  color: (frame) =>
    matches.value?.[frame.fn] === false ? undefined : functionColors.value[frame.fn],
  isChosen: (frame) => frame.parent !== null && frame.fn === state.fn.value,
  describe: (frame) => {
    const keys = frame.parent ? costKeys(figures.value.nodes) : [];
    if (!keys.includes(weightKey.value)) keys.unshift(weightKey.value);
    const callee = bottomUp.value && frame.depth > 1 ? frame.path[0] : undefined;
    return (
      <Details
        title={`${style.name(frame)} ${signsOn(frameMarks(frame), 'name')}`.trimEnd()}
        note={
          callee
            ? `The costs of ${functionName(callee.fn)} when reached from here`
            : placeOf(frame.fn)
        }
        facts={costFacts(keys, (key) => frameCost(frame, key), frameMarks(frame))}
      />
    );
  },
};

export function ProfileFlameGraph() {
  if (rootFrame.value.weight === 0) {
    return <p class="empty">Nothing to draw: {metric.value.title} is zero here.</p>;
  }
  return (
    <FlameGraph
      root={rootFrame.value}

      style={style}
      onChoose={(frame) => choose(frame.fn)}
    />
  );
}

export function FlameView() {
  const kind = metric.value.self;
  return (
    <>
      <Toolbar hint="Click to choose · double-click to zoom">
        <DirectionChoices />
        <MetricChoices />
        <ResetZoom />
        {matches.value && (
          <span class="matched" role="status">
            In or under matches{' '}
            <Share kind={kind} value={matchedTotal.value} whole={grandTotal(kind)} />
          </span>
        )}
      </Toolbar>
      <ProfileFlameGraph />
      <Legend of={[figures.value.nodes.marks]} />
    </>
  );
}
