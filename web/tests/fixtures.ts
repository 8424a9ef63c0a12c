// SPDX-License-Identifier: Apache-2.0
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { Shop, type Row } from './shop';

export const ROW_HEIGHT = 20;

/** Every test also fails on a request, a dialog, or anything that the page logs or throws. */
export const test = base.extend<object, { shop: Shop }>({
  shop: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const shop = new Shop();
      await use(shop);
      shop.remove();
    },
    { scope: 'worker' },
  ],
  page: async ({ page }, use) => {
    const incidents: string[] = [];
    page.on('request', (request) => request.isNavigationRequest() || incidents.push(request.url()));
    page.on('console', (message) => incidents.push(message.text()));
    page.on('pageerror', (error) => incidents.push(error.message));
    page.on('dialog', (dialog) => {
      incidents.push(dialog.message());
      void dialog.dismiss();
    });
    await use(page);
    expect(incidents).toEqual([]);
  },
});

export type Cells = Record<string, number | string>;

/** A table draws only a few rows until it has learnt its size. */
function isFilled(table: Element): boolean {
  const bottom = (element?: Element | null) => element?.getBoundingClientRect().bottom ?? 0;
  const body = table.querySelector('[role=rowgroup]');
  return bottom(body?.lastElementChild) + 1 >= Math.min(bottom(table), bottom(body));
}

/** The rows on screen, by column title: the exact value of a figure, or else the text. */
export async function readTable(page: Page, name: string): Promise<Cells[]> {
  const table = page.getByRole('grid', { name, exact: true });
  await expect(table.getByRole('gridcell').first()).toBeVisible();
  await expect.poll(() => table.evaluate(isFilled)).toBe(true);
  return table.evaluate((element) => {
    const [titles = [], ...rows] = [...element.querySelectorAll('[role=row]')].map((row) =>
      [...row.children].map((cell) => {
        const figure = cell.querySelector('data');
        return figure ? Number(figure.value) : (cell.querySelector('.name') ?? cell).textContent;
      }),
    );
    return rows.map((row) =>
      Object.fromEntries(row.map((cell, index) => [titles[index] ?? '', cell])),
    );
  });
}

export async function readFacts(list: Locator): Promise<Cells> {
  await expect(list.locator('dd').first()).toBeVisible();
  return list.evaluate((element) =>
    Object.fromEntries(
      [...element.querySelectorAll('dl > div')].map((fact) => {
        const figure = fact.querySelector('data');
        return [
          fact.firstChild?.textContent ?? '',
          figure ? Number(figure.value) : (fact.lastChild?.textContent ?? ''),
        ];
      }),
    ),
  );
}

const FIELDS = {
  Calls: 'calls',
  Wall: 'wall_ns',
  'Self wall': 'self_wall_ns',
  CPU: 'cpu_ns',
  'Self CPU': 'self_cpu_ns',
  Preempted: 'preempted_ns',
  Samples: 'samples',
  'Self samples': 'self_samples',
};

/** The figures of a row of --json, under the page's titles. */
export function costCells(row: Row): Cells {
  return Object.fromEntries(
    Object.entries(FIELDS).flatMap(([title, field]) =>
      typeof row[field] === 'number' ? [[title, row[field]]] : [],
    ),
  );
}

/** The tolerances, of CPU and of wall time, are for waits that are shared out, and so rounded. */
export async function expectFunctions(
  page: Page,
  expected: Row[],
  tolerance = 0,
  wallTolerance = 0,
): Promise<void> {
  const rows = await readTable(page, 'Functions');
  expect(rows.map((row) => row.Function).sort()).toEqual(expected.map((row) => row.label).sort());
  for (const wanted of expected) {
    const row = rows.find((entry) => entry.Function === wanted.label);
    for (const [title, value] of Object.entries(costCells(wanted))) {
      if (row && !(title in row) && /samples/i.test(title) && 'Calls' in row && 'Wall' in row)
        continue;
      const error = Math.abs(Number(row?.[title]) - Number(value));
      expect(error, `${title} of ${wanted.label}`).toBeLessThanOrEqual(
        /CPU|Preempted/.test(title) ? tolerance : /wall/i.test(title) ? wallTolerance : 0,
      );
    }
  }
}

/** A point of a canvas, `share` of the way across it. */
export async function pointIn(canvas: Locator, share: number, y: number) {
  await expect(canvas.locator('canvas')).toBeVisible();
  return { position: { x: share * (await canvas.evaluate((box) => box.clientWidth)), y } };
}

/** The URL follows the state after a delay, so poll this for the value that is due. */
export function fragmentValue(page: Page, key: string): string | null {
  return new URLSearchParams(new URL(page.url()).hash.slice(1)).get(key);
}

export function fragmentNumbers(page: Page, key: string): number[] {
  return fragmentValue(page, key)?.split('_').map(Number) ?? [];
}

export async function allTabs(page: Page): Promise<Locator[]> {
  await expect(page.getByRole('tab')).toHaveCount(9);
  return page.getByRole('tab').all();
}

export function showView(page: Page, name: string): Promise<void> {
  return page.getByRole('tab', { name }).click();
}

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole('button', { name, exact: true }).click();
}

export function chosenName(page: Page): Locator {
  return page.getByLabel('Chosen function').locator('.name');
}

/** Returns the options that give the terminal the same range. */
export async function dragRange(page: Page, from: number, to: number): Promise<string[]> {
  const ruler = page.getByRole('application', { name: 'Time scale' });
  await ruler.hover(await pointIn(ruler, from, 10));
  await page.mouse.down();
  await ruler.hover(await pointIn(ruler, to, 10));
  await page.mouse.up();
  await expect.poll(() => fragmentNumbers(page, 'range')).toHaveLength(2);
  const [start, end] = fragmentNumbers(page, 'range');
  return [`--from=${start}ns`, `--to=${end}ns`];
}

export async function showClerk(page: Page, url: string, view: string): Promise<void> {
  await page.goto(url);
  await page.getByRole('grid', { name: 'Threads' }).getByText('clerk').click();
  await showView(page, view);
}

export function selectedRow(page: Page, table: string): Locator {
  return page.getByRole('grid', { name: table, exact: true }).getByRole('row', { selected: true });
}

export async function pressKeys(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}
