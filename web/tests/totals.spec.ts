// SPDX-License-Identifier: Apache-2.0
import { expect } from '@playwright/test';
import {
  chosenName,
  costCells,
  expectFunctions,
  fragmentNumbers,
  pointIn,
  press,
  readFacts,
  readTable,
  ROW_HEIGHT,
  showClerk,
  test,
} from './fixtures';
import type { Row } from './shop';

const total = (rows: Row[], field: string) => rows.reduce((sum, row) => sum + (row[field] ?? 0), 0);

test('the overview gives the totals and the hottest functions', async ({ page, shop }) => {
  const functions = shop.functions('time');
  await page.goto(shop.page('time'));
  const [wall, cpu] = [total(functions, 'self_wall_ns'), total(functions, 'self_cpu_ns')];
  const tiles = {
    'Wall time': wall,
    'CPU time': cpu,
    Blocked: wall - cpu - total(functions, 'self_preempted_ns'),
    Preempted: total(functions, 'self_preempted_ns'),
    Calls: total(functions, 'calls'),
    'Probe cost': total(functions, 'self_overhead_ns'),
  };
  for (const [name, value] of Object.entries(tiles)) {
    await expect(page.getByRole('group', { name }).locator('data')).toHaveAttribute(
      'value',
      `${value}`,
    );
  }
  const hottest = await readTable(page, 'Hottest functions');
  expect(hottest.map((row) => row.Function).slice(0, 3)).toEqual(
    functions.map((row) => row.label).slice(0, 3),
  );
});

for (const recording of [
  'auto',
  'time',
  'count',
  'sample',
  'wallSample',
  'lines',
  'trace',
] as const) {
  test(`the function table is the report, of all threads and of one: ${recording}`, async ({
    page,
    shop,
  }) => {
    await page.goto(`${shop.page(recording)}#view=functions`);
    await expectFunctions(page, shop.functions(recording));
    await showClerk(page, shop.page(recording), 'Functions');
    await expectFunctions(page, shop.functions(recording, '--thread=clerk'));
  });
}

for (const recording of ['auto', 'count', 'sample', 'wallSample', 'libcalls'] as const) {
  test(`the functions are in the order of the report: ${recording}`, async ({ page, shop }) => {
    const functions = shop.functions(recording);
    const labels = new Map(functions.map((row) => [row.label, row.self_cpu_ns ?? row.calls]));
    await page.goto(`${shop.page(recording)}#view=functions`);
    await expectFunctions(page, functions);
    // Rows with equal figures may come in any order.
    const shown = (await readTable(page, 'Functions')).map((row) => labels.get(`${row.Function}`));
    expect(shown).toEqual([...labels.values()]);
  });
}

test('options mean what they do in the report', async ({ page, shop }) => {
  const options = ['--correct', '--exclude=odd', '--depth=4'];
  await page.goto(`${shop.page('time', ...options)}#view=functions`);
  await expectFunctions(page, shop.functions('time', ...options));
});

test('folding recursion changes the tree, and not the totals of functions', async ({
  page,
  shop,
}) => {
  await page.goto(`${shop.page('time', '--fold-recursion=full')}#view=functions`);
  await expectFunctions(page, shop.functions('time'));
  await page.goto(`${shop.page('time', '--fold-recursion=full')}#view=tree&search=odd`);
  const odd = shop
    .rows('nodes', 'tree', 'time', '--fold-recursion=full')
    .find(({ name }) => name === 'odd');
  expect(await readTable(page, 'Call tree')).toContainEqual(
    expect.objectContaining({ 'Call path': 'odd', Calls: odd?.calls, Wall: odd?.wall_ns }),
  );
});

test('the function table sorts and searches', async ({ page, shop }) => {
  const calls = shop
    .functions('time')
    .map((row) => row.calls ?? 0)
    .sort((a, b) => b - a);
  const shownCalls = async () => (await readTable(page, 'Functions')).map((row) => row.Calls);
  await page.goto(`${shop.page('time')}#view=functions`);
  const heading = page.getByRole('columnheader', { name: /^Calls/ }).getByRole('button');
  await heading.click();
  expect(await shownCalls()).toEqual(calls);
  await heading.click();
  expect(await shownCalls()).toEqual([...calls].reverse());
  await page.getByRole('searchbox').fill(' PRICE_');
  expect(await shownCalls()).toEqual([2400]);
});

test('the tree has the paths of `tree`', async ({ page, shop }) => {
  await page.goto(`${shop.page('time')}#view=tree`);
  const closed = page.locator('.twisty[aria-expanded=false]:enabled');
  await readTable(page, 'Call tree');
  while ((await closed.count()) > 0) await closed.first().click();
  const nodes = shop.rows('nodes', 'tree', 'time');
  expect(await readTable(page, 'Call tree')).toMatchObject(
    nodes.map((node) => ({ 'Call path': node.name, ...costCells(node) })),
  );
});

test('the tree turns upside down, counting recursion once', async ({ page, shop }) => {
  const even = shop.function('time', 'even');
  await page.goto(`${shop.page('time')}#view=tree&tree.direction=up&tree.metric=calls&search=even`);
  await page.getByRole('grid').getByText('even').click();
  await page.keyboard.press('ArrowRight');
  const title = 'Function, then its callers';
  expect(await readTable(page, 'Call tree')).toMatchObject([
    { [title]: 'even', ...costCells(even) },
    { [title]: 'odd', Calls: 800 },
    { [title]: 'serve', Calls: 400, Wall: even.wall_ns },
  ]);
});

test('the flame graph is sized by the metric, and zooms', async ({ page, shop }) => {
  const flame = page.getByLabel('Flame graph', { exact: true }).and(page.getByRole('application'));
  const tooltip = page.getByRole('tooltip');
  const hover = async (share: number, depth: number) => {
    await flame.hover(await pointIn(flame, share, (depth + 0.5) * ROW_HEIGHT));
    return tooltip.locator('strong');
  };
  await page.goto(`${shop.page('time')}#view=flame&flame.metric=calls`);
  // Of the 13 calls of an order, 8 are in or under even and 3 are of price_item.
  await expect(await hover(0.6, 3)).toHaveText('even');
  await expect(await hover(0.63, 3)).toHaveText('price_item');
  await expect(await hover(0.5, 2)).toHaveText('serve');
  expect(await readFacts(tooltip)).toMatchObject(costCells(shop.function('time', 'serve')));

  await flame.dblclick(await pointIn(flame, 0.3, 3.5 * ROW_HEIGHT));
  await expect(await hover(0.95, 3)).toHaveText('even');
  await expect.poll(() => fragmentNumbers(page, 'flame.zoom')).toHaveLength(3);
  await page.reload();
  await expect(await hover(0.9, 3)).toHaveText('even');
  await expect(chosenName(page)).toHaveText('even');

  await press(page, 'Bottom-up');
  await expect(await hover(0.1, 1)).toHaveText('price_item');
  expect(await readFacts(tooltip)).toMatchObject(costCells(shop.function('time', 'price_item')));
});

test('a search of the flame graph sums what is in or under the matches', async ({ page, shop }) => {
  await page.goto(`${shop.page('time')}#view=flame&search=even`);
  await expect(page.getByRole('status').locator('data')).toHaveAttribute(
    'value',
    `${shop.function('time', 'even').cpu_ns}`,
  );
  await expect(page.getByRole('button', { name: 'Samples' })).toHaveAttribute(
    'title',
    /--mode=sample/,
  );
});

test('the call graph has the edges of `graph`', async ({ page, shop }) => {
  const even = shop.function('time', 'even');
  const [node] = shop.json<{ functions: Record<string, Row[]>[] }>(
    'graph',
    'time',
    '--function=even',
  ).functions;
  const figuresOf = (side: string) =>
    (node?.[side] ?? []).map((edge) => ({ Calls: edge.calls, CPU: edge.cpu_ns }));
  await page.goto(`${shop.page('time')}#view=graph&fn=${even.function_id}`);
  expect(await readTable(page, 'Callers')).toMatchObject(figuresOf('callers'));
  expect(await readTable(page, 'Callees')).toMatchObject(figuresOf('callees'));
  const graph = page.locator('svg[aria-label="Call graph"]');
  await expect(graph.locator('.major')).toHaveCount(5);
  await graph.getByRole('button', { name: 'serve' }).click();
  await expect(chosenName(page)).toHaveText('serve');
});
