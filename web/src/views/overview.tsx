// SPDX-License-Identifier: Apache-2.0
import type { ComponentChildren } from 'preact';
import { at, largestFirst, rowsOf } from '../data/columns';
import { profile } from '../data/profile';
import { NONE } from '../data/schema';
import { totalKey, withBlocked, type CostKey } from '../model/costs';
import { figures, metric } from '../model/figures';
import { choose, state } from '../state';
import { MetricChoices, Missing } from '../ui/controls';
import { costColumn, Figure, grandTotal } from '../ui/figure';
import { formatCost, formatShare, formatTime, plural } from '../ui/format';
import { Legend } from '../ui/marks';
import { Prose } from '../ui/notices';
import { phoneWidth } from '../ui/size';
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
        <Figure kind={kind} value={at(column, 0)} marks={0} />
      </Tile>
    )
  );
}

function Tiles() {
  const range = state.range.value;
  const ofWall = (kind: CostKey) =>
    `${formatShare(grandTotal(kind), grandTotal('wall'))} of wall time`;
  const probes =
    profile.slowdown === null || state.thread.value !== NONE
      ? 'estimated'
      : `about ${profile.slowdown.toFixed(2)}× slower`;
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
      <CostTile title="Blocked" kind="blocked" note={ofWall('blocked')} />
      <CostTile title="Preempted" kind="preempted" note={ofWall('preempted')} />
      <CostTile title="Calls" kind="calls" note={`on ${plural(profile.nodes.fn.length, 'path')}`} />
      <CostTile
        title="Samples"
        kind="samples"
        note={`in ${plural(profile.functions.name.length, 'function')}`}
      />
      <CostTile
        title="Allocations"
        kind="allocations"
        note={`of ${formatCost('bytes', grandTotal('bytes'))}`}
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
  const keys = new Set<CostKey>(
    phoneWidth.value ? [self] : [self, totalKey(costs, metric.value), 'calls'],
  );
  return (
    <Table
      label="Hottest functions"
      rows={largestFirst(matchingFunctions(), costs[self])}
      columns={[nameColumn, ...[...keys].filter((key) => costs[key]).map(functionCostColumn)]}
      selected={state.fn.value}
      onSelect={choose}
      onOpen={showInGraph}
      primary
    />
  );
}

function Threads() {
  const { name } = profile.threads;
  const costs = withBlocked(profile.threads.costs);
  const keys = (
    costs.blocked
      ? (['cpu', 'blocked', 'preempted'] as const)
      : (['wall', 'cpu', 'samples', 'allocations'] as const)
  ).filter((key) => costs[key]);
  const columns: TableColumn<number>[] = [
    {
      title: 'Thread',
      width: 'minmax(60px, 1fr)',
      cell: (row) => <span class="clipped">{name[row]}</span>,
    },
    ...keys.map((key) => costColumn(key, (row: number) => at(costs[key], row))),
  ];
  const toggle = (row: number) => {
    if (profile.byThread) state.thread.value = state.thread.value === row ? NONE : row;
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
      {profile.note && (
        <p class="muted">
          <Prose text={profile.note} />
        </p>
      )}
      {profile.stacks && (
        <details class="info stacks" aria-label="Stacks at the end" open>
          <summary>Stacks at the end</summary>
          <pre tabIndex={0}>{profile.stacks}</pre>
        </details>
      )}
      <div class="cards">
        <section class="card">
          <header>
            <h2>Hottest functions</h2>
            <MetricChoices />
          </header>
          {profile.whyEmpty ? (
            <Missing what="calls or samples" how={profile.whyEmpty} />
          ) : (
            <Hottest />
          )}
          <Legend of={[figures.value.functions.marks]} />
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
            {profile.byThread && <span class="muted">click one to filter</span>}
          </header>
          <Threads />
        </section>
      </div>
      <details class="info">
        <summary>
          All that <code>callspan info</code> says
        </summary>
        <pre>{profile.info}</pre>
      </details>
    </div>
  );
}
