// SPDX-License-Identifier: Apache-2.0
import { at } from '../data/columns';
import type { Column, StoredCosts } from '../data/schema';

export interface Costs extends StoredCosts {
  blocked: Column | null;
  selfBlocked: Column | null;
  /** Calls in or under a path. Only paths and totals have it. */
  callsUnder: Column | null;
}

export type CostKey = Exclude<keyof Costs, 'marks'>;

export function difference(whole: Column | null, part: Column | null): Column | null {
  if (!whole || !part) return null;
  return Float64Array.from(whole, (value, row) => Math.max(0, value - at(part, row)));
}

export function withBlocked(costs: StoredCosts, callsUnder: Column | null = null): Costs {
  return {
    ...costs,
    blocked: difference(difference(costs.wall, costs.cpu), costs.preempted),
    selfBlocked: difference(difference(costs.selfWall, costs.selfCpu), costs.selfPreempted),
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
  blocked: 'Blocked',
  selfBlocked: 'Self blocked',
  preempted: 'Preempted',
  selfPreempted: 'Self preempted',
  samples: 'Samples',
  selfSamples: 'Self samples',
  allocations: 'Allocations',
  selfAllocations: 'Self allocations',
  bytes: 'Bytes',
  selfBytes: 'Self bytes',
  overhead: 'Probe cost',
};

export function isCount(key: CostKey): boolean {
  return /calls|samples|allocations/i.test(key);
}

export function isBytes(key: CostKey): boolean {
  return /bytes/i.test(key);
}

export function isOfAllocations(key: CostKey): boolean {
  return /allocations|bytes/i.test(key);
}

export interface Metric {
  id: string;
  title: string;
  total: CostKey;
  self: CostKey;
  /** How to record it. */
  remedy: string;
}

const PROBED = 'Record with probes, in the default mode (auto)';
const UNTIMED = 'Allocations are known only for the whole recording';

export const WALL: Metric = {
  id: 'wall',
  title: 'Wall',
  total: 'wall',
  self: 'selfWall',
  remedy: PROBED,
};

export const METRICS: Metric[] = [
  WALL,
  {
    id: 'cpu',
    title: 'CPU',
    total: 'cpu',
    self: 'selfCpu',
    remedy: `${PROBED}, without --cpu-time=off`,
  },
  {
    id: 'blocked',
    title: 'Blocked',
    total: 'blocked',
    self: 'selfBlocked',
    remedy: `${PROBED}, without --cpu-time=off`,
  },
  {
    id: 'preempted',
    title: 'Preempted',
    total: 'preempted',
    self: 'selfPreempted',
    remedy: `${PROBED}, without --cpu-time=off`,
  },
  {
    id: 'calls',
    title: 'Calls',
    total: 'callsUnder',
    self: 'calls',
    remedy: PROBED,
  },
  {
    id: 'samples',
    title: 'Samples',
    total: 'samples',
    self: 'selfSamples',
    remedy: 'Record in the default mode (auto), or with --mode=sample',
  },
  {
    id: 'allocations',
    title: 'Allocations',
    total: 'allocations',
    self: 'selfAllocations',
    remedy: UNTIMED,
  },
  { id: 'allocated_bytes', title: 'Bytes', total: 'bytes', self: 'selfBytes', remedy: UNTIMED },
];

/** A function or an edge has no calls under it, and is weighed by its own. */
export function totalKey(costs: Costs, metric: Metric): CostKey {
  return costs[metric.total] ? metric.total : metric.self;
}
