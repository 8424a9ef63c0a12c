// SPDX-License-Identifier: Apache-2.0
import { batch } from '@preact/signals';
import { sum } from 'd3-array';
import { useMemo } from 'preact/hooks';
import { at } from '../../data/columns';
import { NONE } from '../../data/schema';
import { figures, matches, matchesSearch, whole } from '../../model/figures';
import { state } from '../../state';
import { Loading, MetricChoices, Missing, Toolbar } from '../../ui/controls';
import { costColumn, Share } from '../../ui/figure';
import { plural } from '../../ui/format';
import { Legend } from '../../ui/marks';
import { Table, type TableColumn } from '../../ui/table';
import { Matches } from '../functions';
import { fileCost, lineMetric, shownSpot, source, type File, type Source } from './files';
import { goToLine, Listing } from './listing';

const MOST_MATCHING_LINES = 1000;

function MatchingLines({ files }: { files: File[] }) {
  const found = useMemo(
    () =>
      files
        .flatMap((file) =>
          (file.text ?? '')
            .split('\n')
            .flatMap((text, row) => (matchesSearch(text) ? [{ file, line: row + 1, text }] : [])),
        )
        .slice(0, MOST_MATCHING_LINES),
    [state.search.value],
  );
  return (
    <Table
      label="Matching lines"
      rows={found}
      onOpen={goToLine}
      empty="No line matches."
      columns={[
        {
          title: 'Matching lines',
          width: 'minmax(0, 1fr)',
          cell: ({ file, line, text }) => (
            <span class="clipped">
              <span class="muted">
                {file.name}:{line}
              </span>{' '}
              {text}
            </span>
          ),
        },
      ]}
    />
  );
}

function Files({ files, shown, all }: { files: File[]; shown?: File; all: number }) {
  const heat = lineMetric.value.self;
  const costs = useMemo(() => files.map((file) => fileCost(file, heat)), [heat]);
  const costOf = (file: File) => at(costs, file.index);
  const columns: TableColumn<File>[] = [
    {
      title: 'File',
      width: 'minmax(0, 1fr)',
      cell: (file) => (
        <span class="clipped" title={file.path}>
          {file.name}
        </span>
      ),
    },
    {
      ...costColumn(heat, costOf, true),
      cell: (file) => <Share kind={heat} value={costOf(file)} whole={all} />,
    },
  ];
  const select = (file: File) =>
    batch(() => {
      state.file.value = file.index;
      state.line.value = NONE;
    });
  return (
    <Table
      label="Files"
      rows={files
        .filter((file) => file.line.length > 0 || file === shown)
        .sort((a, b) => costOf(b) - costOf(a))}
      columns={columns}
      selected={shown}
      onSelect={select}
    />
  );
}

function LoadedSource({
  files,
  whyNoLines,
  samplesWithoutSource,
  first,
}: Source & { first: File }) {
  const heat = lineMetric.value.self;
  const spot = shownSpot(files);
  const shown = typeof spot === 'object' ? spot : undefined;
  // Hits are not calls, so they have a whole of their own.
  const all =
    heat === 'calls' && !whyNoLines
      ? sum(files, (file) => fileCost(file, heat))
      : at(whole.total[heat], 0);
  return (
    <>
      <Toolbar>
        <MetricChoices costs={first.costs} chosen={lineMetric.value} />
        {figures.value !== whole && <span class="tag">whole recording, not filtered</span>}
        {samplesWithoutSource > 0 && (
          <span class="muted">{plural(samplesWithoutSource, 'sample')} in code without source</span>
        )}
        {whyNoLines && <span class="muted wrapped">Costs are by function, since {whyNoLines}</span>}
      </Toolbar>
      <div class="split">
        <aside class="side narrow left">
          {matches.value ? (
            <>
              <Matches />
              <MatchingLines files={files} />
            </>
          ) : (
            <Files files={files} shown={shown?.file} all={all} />
          )}
        </aside>
        {shown ? (
          <Listing key={shown.file.path} {...shown} byLine={!whyNoLines} all={all} />
        ) : (
          <p class="empty">{spot}</p>
        )}
      </div>
      <Legend of={[shown?.file.costs.marks ?? null]} />
    </>
  );
}

export function SourceView() {
  const loaded = source();
  if (!loaded) return <Loading />;
  const [first] = loaded.files;
  if (first) return <LoadedSource {...loaded} first={first} />;
  return (
    <Missing what="source lines" how="No function that ran has any: build the program with -g." />
  );
}
