// SPDX-License-Identifier: Apache-2.0
import { expect, type Page } from '@playwright/test';
import {
  chosenName,
  expectFunctions,
  fragmentNumbers,
  pointIn,
  press,
  readTable,
  ROW_HEIGHT,
  showView,
  test,
} from './fixtures';
import type { Shop } from './shop';

const ROWS_TOP = 30;
const ROUNDING_NS = 100;

function tracksOf(page: Page) {
  return page.getByRole('application', { name: 'Timeline' });
}

/** Returns the options that give the terminal the same range. */
async function dragRange(page: Page, from: number, to: number): Promise<string[]> {
  const ruler = page.getByRole('application', { name: 'Time scale' });
  await ruler.hover(await pointIn(ruler, from, 10));
  await page.mouse.down();
  await ruler.hover(await pointIn(ruler, to, 10));
  await page.mouse.up();
  await expect.poll(() => fragmentNumbers(page, 'range')).toHaveLength(2);
  const [start, end] = fragmentNumbers(page, 'range');
  return [`--from=${start}ns`, `--to=${end}ns`];
}

function stallOf(shop: Shop) {
  const [call] = shop.rows('calls', 'calls', 'trace', '--function=restock');
  return { start: call?.start_ns ?? 0, wall: call?.wall_ns ?? 0 };
}

async function showClerk(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.getByRole('grid', { name: 'Threads' }).getByText('clerk').click();
  await showView(page, 'Timeline');
}

test('the timeline zooms to a single call, and shades its wait', async ({ page, shop }) => {
  const { start, wall } = stallOf(shop);
  const middle = start + Math.round(wall / 2);
  await showClerk(page, `${shop.page('trace')}#window=${middle - 1000}_${middle + 1000}`);
  const tracks = tracksOf(page);
  await tracks.hover(await pointIn(tracks, 0.5, ROWS_TOP - 4));
  await expect(page.getByRole('tooltip')).toContainText('Waiting in restock');

  await tracks.dblclick(await pointIn(tracks, 0.5, ROWS_TOP + 2.5 * ROW_HEIGHT));
  await expect(chosenName(page)).toHaveText('restock');
  const margin = Math.ceil(0.06 * wall);
  await expect
    .poll(() => fragmentNumbers(page, 'window'))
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
  await showClerk(page, `${shop.page('trace')}#window=${start - 6 * wall}_${start + 6 * wall}`);
  await expect.poll(labels).toEqual([[expect.stringMatching(/…$/), expect.anything()]]);
  expect((await labels())[0]?.[1]).toBeLessThan(1440 / 12);
});

test('the wheel and the keys move the timeline', async ({ page, shop }) => {
  const shown = () => fragmentNumbers(page, 'window');
  await page.goto(`${shop.page('trace')}#view=timeline&window=1000000_2000000`);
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
  await showClerk(page, shop.page('sample'));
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

test('a click on an outlier opens its timeline and its explanation', async ({ page, shop }) => {
  const sessions = shop.rows('sessions', 'sessions', 'sessions');
  const slowest = sessions[0]?.id ?? '';
  await page.goto(`${shop.page('sessions')}#view=sessions&session=${sessions[5]?.id}`);
  await expect(page.getByRole('status')).toHaveText('400 sessions');
  expect((await readTable(page, 'Sessions')).slice(0, 5)).toMatchObject(
    sessions
      .slice(0, 5)
      .map((row) => ({ Session: `${row.id} `, Wall: row.wall_ns, CPU: row.cpu_ns })),
  );

  await page.locator(`[data-session="${slowest}"]`).click();
  const [cause] = shop.rows('causes', 'explain', 'sessions', `--id=${slowest}`);
  const first = page.getByLabel('Causes').getByRole('listitem').first();
  await expect(first).toContainText('restockmore waiting');
  await expect(first.locator('data')).toHaveAttribute('value', `${cause?.extra_wall_ns}`);
  await tracksOf(page).hover(await pointIn(tracksOf(page), 0.7, ROWS_TOP + 1.5 * ROW_HEIGHT));
  await expect(page.getByRole('tooltip').locator('strong')).toHaveText('restock');
});

test('roots whose runs were not timed still get a page', async ({ page, shop }) => {
  for (const url of [shop.page('countedRoots'), shop.page('time', '--roots=serve')]) {
    await page.goto(`${url}#view=sessions`);
    await expect(page.getByRole('main')).toContainText('has no sessions');
  }
});

test('roots without a timeline still have their histogram', async ({ page, shop }) => {
  await page.goto(`${shop.page('roots')}#view=sessions`);
  await expect(page.getByRole('status')).toHaveText('400 sessions');
  await expect(page.getByLabel('Latency histogram')).toContainText(/p50.*p90.*p99.*max/);
  await expect(page.getByRole('main')).toContainText('--keep=slowest');
});
