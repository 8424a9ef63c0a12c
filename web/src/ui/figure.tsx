// SPDX-License-Identifier: Apache-2.0
// Costs as text, and as columns of a table.
import { at } from '../data/columns';
import { COST_TITLES, isCount, type CostKey, type Costs } from '../model/costs';
import { figures, metric } from '../model/figures';
import { formatCost, formatCount, formatShare, signed } from './format';
import type { TableColumn } from './table';
import type { Fact } from './tooltip';

interface FigureProps {
  kind: CostKey;
  value: number;
  change?: boolean;
}

/** A rounded figure that gives the exact one when pointed at. */
export function Figure({ kind, value, change }: FigureProps) {
  const format = (size: number) => formatCost(kind, size);
  return (
    <data
      value={value}
      class={value === 0 ? 'zero' : ''}
      title={isCount(kind) ? undefined : `${formatCount(value)} ns`}
    >
      {change ? signed(value, format) : format(value)}
    </data>
  );
}

export function grandTotal(key: CostKey): number {
  return at(figures.value.total[key === 'overhead' ? 'wall' : key], 0);
}

export function Share({ kind, value, whole = grandTotal(kind) }: FigureProps & { whole?: number }) {
  return (
    <span class="share" style={{ '--share': Math.min(1, value / (whole || 1)) }}>
      <Figure kind={kind} value={value} />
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
  'wait',
  'selfWait',
  'samples',
  'selfSamples',
];

export function costKeys(costs: Costs): CostKey[] {
  return SHOWN_COSTS.filter(
    (key) => costs[key] && (key !== 'selfWait' || metric.value.self === key),
  );
}

export function costColumn<Row>(
  key: CostKey,
  valueOf: (row: Row) => number,
  withShare = false,
): TableColumn<Row> {
  return {
    title: COST_TITLES[key],
    width: withShare ? '142px' : isCount(key) ? '104px' : '92px',
    numeric: true,
    sortValue: valueOf,
    cell: (row) =>
      withShare ? (
        <Share kind={key} value={valueOf(row)} />
      ) : (
        <Figure kind={key} value={valueOf(row)} />
      ),
  };
}

export function costFacts(keys: CostKey[], valueOf: (key: CostKey) => number): Fact[] {
  return keys.map((key) => [COST_TITLES[key], <Share kind={key} value={valueOf(key)} />]);
}
