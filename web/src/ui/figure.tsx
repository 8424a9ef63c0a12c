// SPDX-License-Identifier: Apache-2.0
// Costs as text, and as columns of a table.
import { at } from '../data/columns';
import { profile } from '../data/profile';
import {
  COST_TITLES,
  isBytes,
  isCount,
  isOfAllocations,
  type CostKey,
  type Costs,
} from '../model/costs';
import { approximate, figures, metric } from '../model/figures';
import { formatCost, formatCount, formatShare, signed } from './format';
import { Signs } from './marks';
import { phoneWidth } from './size';
import type { TableColumn } from './table';
import type { Fact } from './tooltip';

interface FigureProps {
  kind: CostKey;
  value: number;
  change?: boolean;
  /** Given for a figure of the chosen thread and range, which is then marked if it is approximate. */
  marks?: number;
}

function SamplingError({ samples }: { samples: number }) {
  const { ofOne, below } = profile.samplingError;
  if (samples <= 0 || samples >= below) return null;
  return <span class="muted">±{(ofOne * Math.sqrt(samples)).toFixed(0)}</span>;
}

/** A rounded figure that gives the exact one when pointed at. */
export function Figure({ kind, value, change, marks }: FigureProps) {
  const format = (size: number) => formatCost(kind, size);
  return (
    <data
      value={value}
      class={value === 0 ? 'zero' : ''}
      title={isCount(kind) ? undefined : `${formatCount(value)} ${isBytes(kind) ? 'B' : 'ns'}`}
    >
      {marks !== undefined && approximate.value && value !== 0 && '≈'}
      <Signs bits={marks ?? 0} on={kind} />
      {change ? signed(value, format) : format(value)}
      {/samples/i.test(kind) && !change && <SamplingError samples={value} />}
    </data>
  );
}

export function grandTotal(key: CostKey): number {
  return at(figures.value.total[key === 'overhead' ? 'wall' : key], 0);
}

export function Share({
  kind,
  value,
  marks,
  whole = grandTotal(kind),
}: FigureProps & { whole?: number }) {
  return (
    <span class="share" style={{ '--share': Math.min(1, value / (whole || 1)) }}>
      <Figure kind={kind} value={value} marks={marks} />
      <small>{value ? formatShare(value, whole) : ''}</small>
    </span>
  );
}

const SHOWN_COSTS: CostKey[] = [
  'calls',
  'wall',
  'selfWall',
  'cpu',
  'selfCpu',
  'blocked',
  'selfBlocked',
  'preempted',
  'selfPreempted',
  'samples',
  'selfSamples',
  'allocations',
  'selfAllocations',
  'bytes',
  'selfBytes',
];

/** Samples beside measured times only crowd a table. */
const SHOWN_IF_CHOSEN: CostKey[] = [
  'selfBlocked',
  'selfPreempted',
  ...(profile.total.calls && profile.total.wall ? (['samples', 'selfSamples'] as const) : []),
];

/** Allocations and times together are too wide, so the kind that is not chosen is cut down. */
const SHOWN_BESIDE_OTHER_KIND: CostKey[] = ['calls', 'wall', 'allocations'];

export function costKeys(costs: Costs): CostKey[] {
  const { self, total } = metric.value;
  return SHOWN_COSTS.filter(
    (key) =>
      costs[key] &&
      (isOfAllocations(key) === isOfAllocations(self) || SHOWN_BESIDE_OTHER_KIND.includes(key)) &&
      (!SHOWN_IF_CHOSEN.includes(key) || key === self || key === total),
  );
}

/** A phone has room for one figure beside the name, which must be the one that orders the rows. */
export function tableKeys(costs: Costs, ordering: CostKey): CostKey[] {
  const keys = costKeys(costs);
  if (!phoneWidth.value || !keys.includes(ordering)) return keys;
  return [ordering, ...keys.filter((key) => key !== ordering)];
}

export function costColumn<Row>(
  key: CostKey,
  valueOf: (row: Row) => number,
  withShare = false,
  marksOf?: (row: Row) => number,
): TableColumn<Row> {
  return {
    title: COST_TITLES[key],
    width: `${Math.max(withShare ? 138 : isCount(key) ? 104 : 84, 7 * COST_TITLES[key].length + 26)}px`,
    numeric: true,
    sortValue: valueOf,
    cell: (row) =>
      withShare ? (
        <Share kind={key} value={valueOf(row)} marks={marksOf?.(row)} />
      ) : (
        <Figure kind={key} value={valueOf(row)} marks={marksOf?.(row)} />
      ),
  };
}

/** For rows that are those of `costs`. */
export function columnOf(costs: Costs, key: CostKey, withShare = false): TableColumn<number> {
  return costColumn(
    key,
    (row) => at(costs[key], row),
    withShare,
    (row) => at(costs.marks, row),
  );
}

export function costFacts(
  keys: CostKey[],
  valueOf: (key: CostKey) => number,
  marks: number,
): Fact[] {
  return keys.map((key) => [
    COST_TITLES[key],
    <Share kind={key} value={valueOf(key)} marks={marks} />,
  ]);
}
