// SPDX-License-Identifier: Apache-2.0
// The URL, Back, the keyboard and the width of the window.
import { expect } from '@playwright/test';
import {
  allTabs,
  chosenName,
  fragmentNumbers,
  press,
  pressKeys,
  readTable,
  selectedRow,
  showView,
  test,
} from './fixtures';

test('Back undoes the last step, and never the theme', async ({ page, shop }) => {
  await page.goto(`${shop.page('time')}#view=functions`);
  for (const name of ['even', 'odd']) await page.getByRole('grid').getByText(name).click();
  await page.keyboard.type('/rest');
  await pressKeys(page, 'Enter', 't');
  await page.goBack();
  await expect(page.getByRole('searchbox')).toHaveValue('');
  await expect(chosenName(page)).toHaveText('odd');
  await page.goBack();
  await expect(chosenName(page)).toHaveText('even');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('a link leads to the same row of the tree', async ({ page, shop }) => {
  await page.goto(`${shop.page('time')}#view=tree&search=even`);
  await page.getByRole('row').filter({ hasText: 'even' }).nth(2).click();
  const row = await selectedRow(page, 'Call tree').getAttribute('aria-rowindex');
  await page.reload();
  await expect(selectedRow(page, 'Call tree')).toHaveAttribute('aria-rowindex', `${row}`);
});

test('each view keeps its own settings', async ({ page, shop }) => {
  await page.goto(`${shop.page('time')}#view=tree`);
  await press(page, 'Bottom-up');
  await press(page, 'Wall');
  await showView(page, 'Flame graph');
  await expect(page.getByRole('button', { pressed: true })).toHaveText(['Top-down', 'CPU']);
  await showView(page, 'Tree');
  await expect(page.getByRole('button', { pressed: true })).toHaveText(['Bottom-up', 'Wall']);
});

test('the keyboard is enough', async ({ page, shop }) => {
  await page.goto(`${shop.page('time')}#flame.metric=calls&functions.metric=calls`);
  await expect(page.getByRole('main')).toBeVisible();
  await page.keyboard.press('2');
  await expect(page.getByRole('main', { name: 'Flame graph' }).locator('canvas')).toBeVisible();
  await pressKeys(page, 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'Enter');
  await expect(page.getByRole('tooltip').locator('strong')).toContainText('price_item');
  await expect.poll(() => fragmentNumbers(page, 'flame.zoom')).toHaveLength(3);
  await pressKeys(page, '3', 'ArrowDown');
  await expect(chosenName(page)).toHaveText('even');
  await page.keyboard.type('/rest');
  await expect(page.getByRole('row')).toHaveCount(2);
  await pressKeys(page, 'Escape');
  await expect(page.getByRole('row')).toHaveCount(1 + shop.functions('time').length);

  await pressKeys(page, '5');
  const [, second] = await readTable(page, 'Callers');
  await pressKeys(page, 'ArrowDown', 'ArrowDown');
  await expect(chosenName(page)).toHaveText('even');
  await pressKeys(page, 'Enter');
  await expect(chosenName(page)).toHaveText(`${second?.Callers}`);
  await page.keyboard.type('/restock');
  await pressKeys(page, 'Enter', 'ArrowDown');
  await expect(chosenName(page)).toHaveText('restock');
});

/** What sticks out of the window, and cannot be scrolled into it. */
function cutOff(): string[] {
  const scrolls = (element: Element | null): boolean =>
    element !== null &&
    (element.matches('.table, .graph, .name, .clipped, pre, .histogram') ||
      scrolls(element.parentElement));
  return [...document.querySelectorAll('.app *')]
    .filter(
      (element) =>
        element.getBoundingClientRect().right > innerWidth + 1 && !scrolls(element.parentElement),
    )
    .map((element) => `${element.tagName} ${element.textContent}`);
}

for (const width of [390, 768, 1280]) {
  test(`every view fits a window ${width} px wide`, async ({ page, shop }) => {
    await page.setViewportSize({ width, height: 800 });
    const { function_id } = shop.function('sessions', 'serve');
    await page.goto(
      `${shop.page('sessions', '--base', shop.record('trace'))}#fn=${function_id}&range=0_${1e12}`,
    );
    for (const tab of await allTabs(page)) {
      await tab.click();
      await expect(page.getByText('Loading')).toHaveCount(0);
      expect(await page.evaluate(cutOff), `${await tab.textContent()}`).toEqual([]);
      const main = await page.locator('main .primary').first().boundingBox();
      expect(main?.width).toBeGreaterThan(0.3 * width);
      expect(main?.height).toBeGreaterThan(60);
    }
  });
}

test('a phone shows the figure that orders the rows', async ({ page, shop }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const [view, name] of [
    ['functions', /^Self blocked/],
    ['tree', /^Blocked/],
  ] as const) {
    await page.goto(`${shop.page('time')}#view=${view}&${view}.metric=blocked`);
    await expect(page.getByRole('columnheader', { name })).toBeInViewport({ ratio: 0.99 });
  }
});
