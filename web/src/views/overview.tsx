// SPDX-License-Identifier: Apache-2.0
import type { ComponentChildren } from 'preact';
import { at, largestFirst, rowsOf } from '../data/columns';
import { profile } from '../data/profile';
import { NONE } from '../data/schema';
import { totalKey, type CostKey } from '../model/costs';
import { figures, metric } from '../model/figures';
import { choose, state } from '../state';
import { MetricChoices } from '../ui/controls';
import { costColumn, Figure, grandTotal } from '../ui/figure';
import { formatCount, formatShare, formatTime, plural } from '../ui/format';
import { Table, type TableColumn } from '../ui/table';
import { Facts } from '../ui/tooltip';
import { ProfileFlameGraph } from './flame';
import { functionCostColumn, matchingFunctions, nameColumn, showInGraph } from './functions';

function Tile({
  title,
  note,
  children,
}: {
  title: string;
  note: string;
  children: ComponentChildren;
}) {
  return (
    <div class="tile" role="group" aria-label={title}>
      <h3>{title}</h3>
      <strong>{children}</strong>
      <small>{note}</small>
    </div>
  );
}

function CostTile({ title, kind, note }: { title: string; kind: CostKey; note: string }) {
  const column = figures.value.total[kind];
  return (
    column && (
      <Tile title={title} note={note}>
        <Figure kind={kind} value={at(column, 0)} />
      </Tile>
    )
  );
}

function Tiles() {
  const range = state.range.value;
  const ofWall = (kind: CostKey) =>
    `${formatShare(grandTotal(kind), grandTotal('wall'))} of wall time`;
  const probes =
    profile.slowdown === null
      ? 'estimated'
      : `an estimated ${profile.slowdown.toFixed(2)}× slowdown`;
  return (
    <div class="tiles">
      <Tile
        title={range ? 'Range' : 'Duration'}
        note={plural(state.thread.value === NONE ? profile.threads.name.length : 1, 'thread')}
      >
        {formatTime(range ? range[1] - range[0] : profile.duration)}
      </Tile>
      <CostTile title="Wall time" kind="wall" note="summed over threads" />
      <CostTile
        title="CPU time"
        kind="cpu"
        note={figures.value.total.wall ? ofWall('cpu') : 'summed over threads'}
      />
      <CostTile title="Waiting" kind="wait" note={ofWall('wait')} />
      <CostTile title="Calls" kind="calls" note={`on ${plural(profile.nodes.fn.length, 'path')}`} />
      <CostTile
        title="Samples"
        kind="samples"
        note={`in ${plural(profile.functions.name.length, 'function')}`}
      />
      <CostTile
        title="Probe cost"
        kind="overhead"
        note={profile.corrected ? 'taken out of all times' : probes}
      />
    </div>
  );
}

function Hottest() {
  const costs = figures.value.functions;
  const { self } = metric.value;
  const keys = new Set<CostKey>([self, totalKey(costs, metric.value), 'calls']);
  return (
    <Table
      label="Hottest functions"
      rows={largestFirst(matchingFunctions(), costs[self])}
      columns={[nameColumn, ...[...keys].filter((key) => costs[key]).map(functionCostColumn)]}
      selected={state.fn.value}
      onSelect={choose}
      onOpen={showInGraph}
    />
  );
}

function Threads() {
  const { name, costs } = profile.threads;
  const keys = (['wall', 'cpu', 'samples'] as const).filter((key) => costs[key]).slice(-2);
  const columns: TableColumn<number>[] = [
    {
      title: 'Thread',
      width: 'minmax(100px, 1fr)',
      cell: (row) => <span class="clipped">{name[row]}</span>,
    },
    ...keys.map((key) => costColumn(key, (row: number) => at(costs[key], row))),
  ];
  const toggle = (row: number) => {
    if (profile.threadNodes) state.thread.value = state.thread.value === row ? NONE : row;
  };
  return (
    <Table
      label="Threads"
      rows={rowsOf(name)}
      columns={columns}
      selected={state.thread.value}
      onSelect={toggle}
    />
  );
}

export function OverviewView() {
  return (
    <div class="overview">
      <Tiles />
      {profile.warnings.length > 0 && (
        <ul class="warnings" aria-label="Warnings">
          {profile.warnings.map(({ code, count, message }) => (
            <li class="notice">
              <span class="tag">
                {code}
                {count > 1 && ` × ${formatCount(count)}`}
              </span>{' '}
              {message}
            </li>
          ))}
        </ul>
      )}
      <div class="cards">
        <section class="card">
          <header>
            <h2>Hottest functions</h2>
            <MetricChoices />
          </header>
          <Hottest />
        </section>
        <section class="card">
          <header>
            <h2>Recording</h2>
          </header>
          <Facts facts={profile.facts.map(({ label, value }) => [label, value])} />
        </section>
        <section class="card">
          <header>
            <h2>Call paths</h2>
          </header>
          <ProfileFlameGraph />
        </section>
        <section class="card">
          <header>
            <h2>Threads</h2>
            {profile.threadNodes && <span class="muted">click one to filter</span>}
          </header>
          <Threads />
        </section>
      </div>
    </div>
  );
}
