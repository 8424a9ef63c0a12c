// SPDX-License-Identifier: Apache-2.0
import { expect } from '@playwright/test';
import { dragRange, pointIn, readTable, ROW_HEIGHT, showClerk, showView, test } from './fixtures';

// Each of 400 orders prices six items, at 100 bytes each.
const PRICED = { Allocations: 2400, 'Self allocations': 2400, Bytes: 240_000 };

test('allocations are columns, of all threads and of one', async ({ page, shop }) => {
  const url = shop.page('allocations');
  await page.goto(`${url}#view=functions&functions.metric=allocated_bytes`);
  const rows = await readTable(page, 'Functions');
  expect(rows[0]).toMatchObject({ Function: 'price_item', ...PRICED });
  expect(rows.find((row) => row.Function === 'serve')).toMatchObject({
    ...PRICED,
    'Self allocations': 0,
  });
  await expect(page.getByRole('grid')).toContainText('234 KiB');
  await showClerk(page, url, 'Functions');
  const ofClerk = await readTable(page, 'Functions');
  expect(ofClerk.find((row) => row.Function === 'price_item')?.Allocations).toBe(1200);
});

test('allocations size the flame graph, but not in a range', async ({ page, shop }) => {
  await page.goto(`${shop.page('allocations')}#view=flame&flame.metric=allocations`);
  const flame = page.getByLabel('Flame graph', { exact: true }).and(page.getByRole('application'));
  await flame.hover(await pointIn(flame, 0.25, 2.5 * ROW_HEIGHT));
  await expect(page.getByRole('tooltip')).toContainText(/serve.*Allocations2,400/);
  await showView(page, 'Timeline');
  await dragRange(page, 0.1, 0.5);
  await showView(page, 'Flame graph');
  await expect(page.getByRole('button', { name: 'Bytes' })).toBeDisabled();
});

test('runs are compared by their allocations', async ({ page, shop }) => {
  const url = shop.page('moreAllocations', '--base', shop.record('allocations'));
  await page.goto(`${url}#view=diff&diff.metric=allocations`);
  const rows = await readTable(page, 'Changes');
  expect(rows[0]).toMatchObject({ Function: 'serve', Base: 2400, New: 3600 });
  await expect(page.getByLabel('Findings')).toContainText('it calls price_item more often');
});
