// SPDX-License-Identifier: Apache-2.0
import { expect, type Page } from '@playwright/test';
import {
  chosenName,
  dragRange,
  expectFunctions,
  pressKeys,
  readFacts,
  showClerk,
  fragmentNumbers,
  pointIn,
  press,
  readTable,
  ROW_HEIGHT,
  showView,
  test,
} from './fixtures';
import type { Row, Shop } from './shop';

const ROWS_TOP = 30;
const ROUNDING_NS = 100;

function tracksOf(page: Page) {
  return page.getByRole('application', { name: 'Timeline' });
}

function stallOf(shop: Shop) {
  const [call] = shop.rows('calls', 'calls', 'trace', '--function=restock');
  return { start: call?.start_ns ?? 0, wall: call?.wall_ns ?? 0 };
}

test('the timeline zooms to a single call, and shades its wait', async ({ page, shop }) => {
  const { start, wall } = stallOf(shop);
  const middle = start + Math.round(wall / 2);
  await showClerk(
    page,
    `${shop.page('trace')}#timeline.window=${middle - 1000}_${middle + 1000}`,
    'Timeline',
  );
  const tracks = tracksOf(page);
  await tracks.hover(await pointIn(tracks, 0.5, ROWS_TOP - 4));
  await expect(page.getByRole('tooltip')).toContainText('Waiting in restock');

  await tracks.dblclick(await pointIn(tracks, 0.5, ROWS_TOP + 2.5 * ROW_HEIGHT));
  await expect(chosenName(page)).toHaveText('restock');
  const margin = Math.ceil(0.06 * wall);
  await expect
    .poll(() => fragmentNumbers(page, 'timeline.window'))
    .toEqual([Math.max(0, start - margin), start + wall + margin]);
  await expect(page.getByRole('application', { name: 'Memory' })).toBeVisible();
});

test("a marker's label ends before the next marker", async ({ page, shop }) => {
  // Puts the width of each text that a canvas draws where the test can read it.
  await page.addInitScript(() => {
    const widths: Record<string, number> = {};
    Object.assign(window, { widths });
    CanvasRenderingContext2D.prototype.fillText = function (text) {
      widths[text] = this.measureText(text).width;
    };
  });
  const labels = async () => {
    const widths = await page.evaluate<Record<string, number>>('widths');
    return Object.entries(widths).filter(([text]) => text.startsWith('out of'));
  };
  // The stall lies between the two markers, and takes a twelfth of the width.
  const { start, wall } = stallOf(shop);
  await showClerk(
    page,
    `${shop.page('trace')}#timeline.window=${start - 6 * wall}_${start + 6 * wall}`,
    'Timeline',
  );
  await expect.poll(labels).toEqual([[expect.stringMatching(/…$/), expect.anything()]]);
  expect((await labels())[0]?.[1]).toBeLessThan(1440 / 12);
});

test('the wheel and the keys move the timeline', async ({ page, shop }) => {
  const shown = () => fragmentNumbers(page, 'timeline.window');
  await page.goto(`${shop.page('trace')}#view=timeline&timeline.window=1000000_2000000`);
  await tracksOf(page).hover(await pointIn(tracksOf(page), 0, 100));
  await page.mouse.wheel(0, -240);
  await expect.poll(shown).toEqual([1000000, 1500000]);
  await page.keyboard.press('d');
  await expect.poll(shown).toEqual([1075000, 1575000]);
});

test('a dragged range gives the figures of --from and --to', async ({ page, shop }) => {
  await page.goto(`${shop.page('trace')}#view=timeline`);
  const range = await dragRange(page, 0.01, 0.6);
  await showView(page, 'Functions');
  await expectFunctions(page, shop.functions('trace', ...range), ROUNDING_NS);
});

test('a dragged range is corrected as --correct would, thinned or not', async ({ page, shop }) => {
  for (const options of [[], ['--max-calls=50']]) {
    await page.goto(`${shop.page('trace', '--correct', ...options)}#view=timeline`);
    const range = await dragRange(page, 0.01, 0.6);
    await showView(page, 'Functions');
    const corrected = shop.functions('trace', '--correct', ...range);
    expect(corrected).not.toEqual(shop.functions('trace', ...range));
    await expectFunctions(page, corrected, ROUNDING_NS, ROUNDING_NS);
  }
});

test('a thinned timeline says so, and its totals and ranges stay exact', async ({ page, shop }) => {
  await page.goto(`${shop.page('trace', '--max-calls=50')}#view=functions`);
  await expectFunctions(page, shop.functions('trace'));
  await showView(page, 'Timeline');
  await expect(page.getByRole('note')).toContainText(/Thinned to fit: 5,\d+ of 5,204 calls/);
  const range = await dragRange(page, 0.01, 0.6);
  await showView(page, 'Functions');
  await expectFunctions(page, shop.functions('trace', ...range), ROUNDING_NS);
});

test('a page of part of a trace counts only the calls that began in it', async ({ page, shop }) => {
  const from = `--from=${stallOf(shop).start + 1000}ns`;
  await page.goto(`${shop.page('trace', from)}#view=functions&range=0_${1e12}`);
  await expectFunctions(page, shop.functions('trace', from), ROUNDING_NS);
});

test('samples can be stepped through, played and filtered', async ({ page, shop }) => {
  await showClerk(page, shop.page('sample'), 'Timeline');
  await press(page, 'Next sample');
  await page.keyboard.press('.');
  await expect(page.getByRole('status')).toContainText('Sample 2 of');
  const stack = (await readTable(page, 'Stack of the sample')).flatMap(Object.values);
  expect(stack).toEqual(expect.arrayContaining(['serve', 'clerk']));
  await press(page, 'Play samples');
  await expect(page.getByRole('status')).toContainText(/Sample \d\d+ of/);
  await press(page, 'Close the sample');

  const range = await dragRange(page, 0.02, 0.7);
  await showView(page, 'Functions');
  await expectFunctions(page, shop.functions('sample', '--thread=clerk', ...range));
});

test('a range of wall-clock samples gives the figures of --from and --to', async ({
  page,
  shop,
}) => {
  await page.goto(`${shop.page('wallSample')}#view=timeline`);
  const range = await dragRange(page, 0.1, 0.6);
  await showView(page, 'Functions');
  await expectFunctions(page, shop.functions('wallSample', ...range));
});

test('figures are marked in a range that rests on thinned calls', async ({ page, shop }) => {
  const { start } = stallOf(shop);
  await page.goto(
    `${shop.page('trace', '--max-calls=50')}#view=functions&range=${start | 1}_${start + 3001}`,
  );
  await expect(page.getByRole('row').filter({ hasText: 'restock' })).toContainText('≈');
});

test('a range of kept sessions has the warning of the terminal', async ({ page, shop }) => {
  const { warnings } = shop.json<{ warnings: { message: string }[] }>(
    'report',
    'kept',
    '--to=1000s',
  );
  expect(warnings).not.toEqual([]);
  await page.goto(`${shop.page('kept')}#view=functions&range=0_${1e12}`);
  await expect(page.getByLabel('Warnings').getByRole('listitem')).toContainText(
    warnings.map(({ message }) => message),
  );
});

test("a call's tooltip has the figures of `calls`, by keyboard too", async ({ page, shop }) => {
  const [call] = shop.rows('calls', 'calls', 'trace', '--function=restock');
  const { start_ns = 0, wall_ns = 0, cpu_ns, wait_ns = 0, preempted_ns = 0 } = call ?? ({} as Row);
  await showClerk(
    page,
    `${shop.page('trace')}#timeline.window=${start_ns + 1}_${start_ns + wall_ns}`,
    'Timeline',
  );
  await expect(tracksOf(page).locator('canvas')).toBeVisible();
  await pressKeys(page, 'ArrowDown', 'ArrowDown', 'ArrowDown');
  const tooltip = page.getByRole('tooltip');
  await expect(tooltip.locator('strong')).toHaveText('restock');
  expect(await readFacts(tooltip)).toMatchObject({
    Wall: wall_ns,
    CPU: cpu_ns,
    Blocked: wait_ns - preempted_ns,
    Preempted: preempted_ns,
  });

  await pressKeys(page, 'ArrowUp', 'ArrowLeft');
  await expect(tooltip.locator('strong')).toHaveText('serve');
  const before = shop
    .rows('calls', 'calls', 'trace', '--function=serve', '--thread=clerk')
    .sort((a, b) => (a.start_ns ?? 0) - (b.start_ns ?? 0))
    .at(-2);
  await expect
    .poll(() => readFacts(tooltip))
    .toMatchObject({ Wall: before?.wall_ns, CPU: before?.cpu_ns });
});

test('stepping goes on from a click, and Esc stops playing', async ({ page, shop }) => {
  await showClerk(page, shop.page('wallSample'), 'Timeline');
  await tracksOf(page).click(await pointIn(tracksOf(page), 0.1, ROWS_TOP + ROW_HEIGHT / 2));
  await page.keyboard.press('.');
  await expect(page.getByRole('status')).toContainText(/Sample (?!1 )\d+ of/);
  await pressKeys(page, 'p', 'Escape');
  await expect(page.getByRole('button', { name: 'Play samples' })).toBeVisible();
});
