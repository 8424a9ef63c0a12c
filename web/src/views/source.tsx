// SPDX-License-Identifier: Apache-2.0
import { greatest, group, max, range, sum } from 'd3-array';
import { useMemo, useState } from 'preact/hooks';
import { at, rowsOf } from '../data/columns';
import { profile } from '../data/profile';
import { NONE, type SourceFile, type SourceSection } from '../data/schema';
import { lazySection } from '../data/sections';
import { METRICS, WALL, withWaiting, type CostKey, type Costs, type Metric } from '../model/costs';
import { figures, metric, whole } from '../model/figures';
import { state } from '../state';
import { Loading, MetricChoices, Missing, Toolbar } from '../ui/controls';
import { costColumn, Figure, Share } from '../ui/figure';
import { baseName } from '../ui/format';
import { Code, highlightLines } from '../ui/highlight';
import { FunctionName } from '../ui/names';
import { Table, type TableColumn } from '../ui/table';

type File = Omit<SourceFile, 'costs'> & { costs: Costs };
type Source = Omit<SourceSection, 'files'> & { files: File[] };

const source = lazySection('source', (section): Source => ({
  ...section,
  files: section.files.map((file) => ({ ...file, costs: withWaiting(file.costs) })),
}));

const LINE_COSTS: CostKey[] = ['calls', 'wall', 'selfWall', 'selfSamples'];

const CHARACTER_WIDTH = 7.6;

interface Spot {
  file: File;
  row: number;
}

/** The hottest line of the chosen function, or else of all. */
function hottestSpot(files: File[], heat: CostKey): Spot | undefined {
  const spots = files.flatMap((file) => rowsOf(file.line).map((row) => ({ file, row })));
  const chosen = spots.filter(({ file, row }) => file.fn[row] === state.fn.value);
  return greatest(chosen.length > 0 ? chosen : spots, ({ file, row }) => at(file.costs[heat], row));
}

function lineColumns(
  file: File,
  heat: CostKey,
  byLine: boolean,
  rowsAt: Map<number, number[]>,
): TableColumn<number>[] {
  const costAt = (key: CostKey, line: number) =>
    sum(rowsAt.get(line) ?? [], (row) => at(file.costs[key], row));
  const hottest = max(rowsAt.keys(), (line) => costAt(heat, line)) || 1;
  const keys = [...new Set([...LINE_COSTS.filter((key) => key !== heat && file.costs[key]), heat])];
  const cell = (key: CostKey, line: number) => {
    const value = costAt(key, line);
    if (key !== heat) return <Figure kind={key} value={value} />;
    return (
      <span class="heat" style={{ '--heat': Math.sqrt(value / hottest) }}>
        <Share kind={key} value={value} whole={at(whole.total[key], 0)} />
      </span>
    );
  };
  return keys.map((key) => ({
    ...costColumn(key, (line: number) => costAt(key, line), key === heat),
    ...(key === 'calls' && byLine && { title: 'Hits' }),
    cell: (line) => rowsAt.has(line) && cell(key, line),
  }));
}

interface ListingProps {
  file: File;
  index: number;
  /** The row to show first. */
  spot: number;
  heat: CostKey;
  byLine: boolean;
}

function Listing({ file, index, spot, heat, byLine }: ListingProps) {
  const [picked, setPicked] = useState<{ line: number; fn: number }>();
  const text = useMemo(() => (file.text === null ? null : highlightLines(file.text)), [file]);
  const rowsAt = useMemo(() => group(rowsOf(file.line), (row) => at(file.line, row)), [file]);
  const lines = useMemo(
    () => (text ? range(1, text.length + 1) : [...rowsAt.keys()].sort((a, b) => a - b)),
    [file],
  );
  const longest = useMemo(
    () => max(file.text?.split('\n') ?? [], (line) => line.replaceAll('\t', '    ').length) ?? 0,
    [file],
  );
  const fnAt = (line: number) => file.fn[rowsAt.get(line)?.[0] ?? NONE];
  const columns: TableColumn<number>[] = [
    ...lineColumns(file, heat, byLine, rowsAt),
    {
      title: 'Line',
      width: '60px',
      numeric: true,
      cell: (line) => <span class="muted">{line}</span>,
    },
    {
      title: file.path,
      width: `minmax(${CHARACTER_WIDTH * Math.max(40, longest + 4)}px, 1fr)`,
      cell: (line) =>
        text ? <Code pieces={text[line - 1]} /> : <FunctionName fn={fnAt(line) ?? NONE} />,
    },
  ];
  const select = (line: number) => {
    state.file.value = index;
    state.fn.value = fnAt(line) ?? state.fn.value;
    setPicked({ line, fn: state.fn.value });
  };
  return (
    <div class="listing">
      {file.problem && (
        <p class="notice" role="note">
          {file.problem}
        </p>
      )}
      <Table
        label="Source"
        rows={lines}
        columns={columns}
        selected={picked?.fn === state.fn.value ? picked.line : at(file.line, spot)}
        onSelect={select}
      />
    </div>
  );
}

function lineMetric(costs: Costs): Metric {
  return [metric.value, ...METRICS].find((entry) => costs[entry.self]) ?? WALL;
}

function LoadedSource({ files, byLine, first }: Source & { first: File }) {
  const shown = lineMetric(first.costs);
  const heat = shown.self;
  const fileCost = useMemo(
    () => new Map(files.map((file) => [file, sum(Array.from(file.costs[heat] ?? []))])),
    [heat],
  );
  const pinned = files[state.file.value];
  const { file, row } = hottestSpot(pinned ? [pinned] : files, heat) ?? { file: first, row: 0 };
  const costOf = (entry: File) => fileCost.get(entry) ?? 0;
  const columns: TableColumn<File>[] = [
    {
      title: 'File',
      width: 'minmax(0, 1fr)',
      cell: (entry) => (
        <span class="clipped" title={entry.path}>
          {baseName(entry.path)}
        </span>
      ),
    },
    {
      ...costColumn(heat, costOf, true),
      cell: (entry) => <Share kind={heat} value={costOf(entry)} whole={at(whole.total[heat], 0)} />,
    },
  ];
  return (
    <>
      <Toolbar
        hint={
          byLine
            ? ''
            : `The ${profile.mode} mode gives costs by function. For each line, record with --mode=sample or --mode=lines.`
        }
      >
        <MetricChoices costs={first.costs} chosen={shown} />
        {figures.value !== whole && <span class="tag">whole recording, not filtered</span>}
      </Toolbar>
      <div class="split">
        <aside class="side narrow left">
          <Table
            label="Files"
            rows={files.toSorted((a, b) => costOf(b) - costOf(a))}
            columns={columns}
            selected={file}
            onSelect={(entry) => (state.file.value = files.indexOf(entry))}
          />
        </aside>
        <Listing
          key={file.path}
          file={file}
          index={files.indexOf(file)}
          spot={row}
          heat={heat}
          byLine={byLine}
        />
      </div>
    </>
  );
}

export function SourceView() {
  const loaded = source();
  if (!loaded) return <Loading />;
  const [first] = loaded.files;
  if (first) return <LoadedSource {...loaded} first={first} />;
  return (
    <Missing
      what="source lines"
      how="Build the program with -g. The sample and lines modes then give the cost of each line."
      options="--mode=sample"
    />
  );
}
