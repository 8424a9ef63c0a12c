// SPDX-License-Identifier: Apache-2.0
// The locks by the waiting that they caused, and the call paths that waited and held them.
import { sum } from 'd3-array';
import { functionName } from '../data/profile';
import type { Lock, LockUse } from '../data/schema';
import { lazySection } from '../data/sections';
import { matches } from '../model/figures';
import { choose, chooseLockKind, state } from '../state';
import { Choices, Loading, Toolbar } from '../ui/controls';
import { Figure, Share } from '../ui/figure';
import { baseName, plural } from '../ui/format';
import { FunctionName, Name } from '../ui/names';
import { sortRows, Table, type TableColumn } from '../ui/table';

const section = lazySection('locks', (stored) => stored);

function figureColumn<Row>(
  title: string,
  kind: 'wall' | 'calls',
  valueOf: (row: Row) => number,
): TableColumn<Row> {
  return {
    title,
    width: '96px',
    numeric: true,
    sortValue: valueOf,
    cell: (row) => <Figure kind={kind} value={valueOf(row)} />,
  };
}

function waitedColumn<Row extends { waited: number }>(whole: number): TableColumn<Row> {
  return {
    ...figureColumn<Row>('Waited', 'wall', (row) => row.waited),
    width: '140px',
    cell: (row) => <Share kind="wall" value={row.waited} whole={whole} />,
  };
}

function lockColumns(all: Lock[], areConditions: boolean): TableColumn<Lock>[] {
  const columns: TableColumn<Lock>[] = [
    {
      title: 'Name',
      width: 'minmax(min(220px, 48vw), 1fr)',
      sortValue: (lock) => lock.name,
      cell: (lock) => (
        <>
          <Name name={lock.name} />
          {lock.kind === 'rwlock' && <span class="tag">read-write</span>}
          {lock.stillWaiting > 0 && <span class="tag loud">{lock.stillWaiting} still waiting</span>}
        </>
      ),
    },
    waitedColumn(sum(all, (lock) => lock.waited)),
    figureColumn('Longest', 'wall', (lock) => lock.longest),
    figureColumn(areConditions ? 'Waits' : 'Contended', 'calls', (lock) => lock.waits),
  ];
  if (!areConditions)
    columns.push(figureColumn('Acquisitions', 'calls', (lock) => lock.acquisitions));
  if (all.some((lock) => lock.pid !== all[0]?.pid)) {
    const pid = (lock: Lock) => lock.pid;
    columns.push({ title: 'Process', width: '80px', numeric: true, sortValue: pid, cell: pid });
  }
  return columns;
}

/** The innermost function comes first, so that it is the callers that are clipped. */
function PathCell({ path }: { path: number[] }) {
  const innermost = path.at(-1);
  if (innermost === undefined) return <span class="muted">(no recorded call)</span>;
  const callers = path.slice(0, -1).map(functionName).reverse();
  return (
    <>
      <FunctionName fn={innermost} />
      <span class="muted clipped callers" title={path.map(functionName).join(' > ')}>
        {callers.map((name) => ` ‹ ${name}`).join('')}
      </span>
    </>
  );
}

interface UsesProps {
  label: string;
  title: string;
  uses: LockUse[];
  lock: Lock;
  empty: string;
}

function Uses({ label, title, uses, lock, empty }: UsesProps) {
  const columns: TableColumn<LockUse>[] = [
    { title, width: 'minmax(min(200px, 48vw), 1fr)', cell: (use) => <PathCell path={use.path} /> },
    waitedColumn(lock.waited),
    { ...figureColumn<LockUse>('Times', 'calls', (use) => use.waits), width: '72px' },
    {
      title: 'Asked at',
      width: '150px',
      cell: ({ file, line }) => (
        <span class="muted clipped" title={file}>
          {line > 0 && `${baseName(file)}:${line}`}
        </span>
      ),
    },
  ];
  const open = ({ path }: LockUse) => {
    const innermost = path.at(-1);
    if (innermost !== undefined) choose(innermost);
  };
  return <Table label={label} rows={uses} columns={columns} onOpen={open} empty={empty} />;
}

function matchesSearch(lock: Lock): boolean {
  const isOnPath = ({ path }: LockUse) => path.some((fn) => matches.value?.[fn]);
  return (
    lock.name.toLowerCase().includes(state.search.value.trim().toLowerCase()) ||
    lock.waiters.some(isOnPath) ||
    lock.holders.some(isOnPath)
  );
}

export function LocksView() {
  const stored = section();
  if (!stored) return <Loading />;
  const areConditions = state.lockKind.value === 'conditions';
  const all = areConditions ? stored.conditions : stored.locks;
  const columns = lockColumns(all, areConditions);
  const order = state.sort.value || 'Waited';
  const rows = sortRows(all.filter(matchesSearch), columns, order);
  const selected = all[state.lock.value] ?? rows[0];
  const noun = areConditions ? 'condition variable' : 'lock';
  return (
    <>
      <Toolbar
        hint={
          areConditions
            ? 'Waiting on a condition variable is not contention'
            : 'All threads, and the whole run · a holder has its time once for each waiter'
        }
      >
        <Choices
          label="Kind"
          choices={[
            { id: '', title: 'Locks' },
            { id: 'conditions', title: 'Condition variables' },
          ]}
          chosen={state.lockKind.value}
          onChoose={chooseLockKind}
        />
        <span class="muted">{plural(rows.length, noun)}</span>
      </Toolbar>
      <Table
        label={areConditions ? 'Condition variables' : 'Locks'}
        rows={rows}
        columns={columns}
        selected={selected}
        onSelect={(lock) => (state.lock.value = all.indexOf(lock))}
        sorting={{ order, setting: state.sort }}
        empty={all.length === 0 ? `No ${noun} was used.` : undefined}
        primary
      />
      {selected && (
        <div class="split halves lock-uses">
          <Uses
            label="Waiters"
            title="Waited in"
            uses={selected.waiters}
            lock={selected}
            empty="Nobody waited for it."
          />
          {!areConditions && (
            <Uses
              label="Holders"
              title="Held meanwhile in"
              uses={selected.holders}
              lock={selected}
              empty="Nobody was seen to hold it while others waited."
            />
          )}
        </div>
      )}
    </>
  );
}
