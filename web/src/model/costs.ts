// SPDX-License-Identifier: Apache-2.0
import { at } from '../data/columns';
import type { Column, StoredCosts } from '../data/schema';

export interface Costs extends StoredCosts {
  wait: Column | null;
  selfWait: Column | null;
  /** Calls in or under a path. Only paths and totals have it. */
  callsUnder: Column | null;
}

export type CostKey = keyof Costs;

export function difference(whole: Column | null, part: Column | null): Column | null {
  if (!whole || !part) return null;
  return Float64Array.from(whole, (value, row) => Math.max(0, value - at(part, row)));
}

export function withWaiting(costs: StoredCosts, callsUnder: Column | null = null): Costs {
  return {
    ...costs,
    wait: difference(costs.wall, costs.cpu),
    selfWait: difference(costs.selfWall, costs.selfCpu),
    callsUnder,
  };
}

export const COST_TITLES: Record<CostKey, string> = {
  calls: 'Calls',
  callsUnder: 'Calls in or under',
  wall: 'Wall',
  selfWall: 'Self wall',
  cpu: 'CPU',
  selfCpu: 'Self CPU',
  wait: 'Waiting',
  selfWait: 'Self waiting',
  samples: 'Samples',
  selfSamples: 'Self samples',
  overhead: 'Probe cost',
};

export function isCount(key: CostKey): boolean {
  return /calls|samples/i.test(key);
}

export interface Metric {
  id: string;
  title: string;
  total: CostKey;
  self: CostKey;
  /** How to record it. */
  remedy: string;
}

const TIMED = 'Record with --mode=time or --mode=trace';

export const WALL: Metric = {
  id: 'wall',
  title: 'Wall',
  total: 'wall',
  self: 'selfWall',
  remedy: TIMED,
};

export const METRICS: Metric[] = [
  WALL,
  {
    id: 'cpu',
    title: 'CPU',
    total: 'cpu',
    self: 'selfCpu',
    remedy: `${TIMED}, without --cpu-time=off`,
  },
  {
    id: 'wait',
    title: 'Waiting',
    total: 'wait',
    self: 'selfWait',
    remedy: `${TIMED}, without --cpu-time=off`,
  },
  {
    id: 'calls',
    title: 'Calls',
    total: 'callsUnder',
    self: 'calls',
    remedy: 'Record with --mode=time or --mode=count',
  },
  {
    id: 'samples',
    title: 'Samples',
    total: 'samples',
    self: 'selfSamples',
    remedy: 'Record with --mode=sample or --mode=count',
  },
];

/** A function or an edge has no calls under it, and is weighed by its own. */
export function totalKey(costs: Costs, metric: Metric): CostKey {
  return costs[metric.total] ? metric.total : metric.self;
}
