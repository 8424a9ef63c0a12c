// SPDX-License-Identifier: Apache-2.0
import { expect } from '@playwright/test';
import { chosenName, pointIn, readFacts, readTable, ROW_HEIGHT, test } from './fixtures';

interface Change {
  name: string;
  base: number;
  new: number;
  change: number;
}

for (const metric of ['cpu', 'calls']) {
  test(`the table of changes is that of \`diff\`, by ${metric}`, async ({ page, shop }) => {
    const base = shop.record('time');
    const { functions } = JSON.parse(
      shop.callspan('diff', '--json', `--metric=${metric}`, base, shop.record('more')),
    ) as { functions: Change[] };
    await page.goto(`${shop.page('more', '--base', base)}#view=diff&metric=${metric}`);
    const rows = await readTable(page, 'Changes');
    expect(rows).toHaveLength(functions.length);
    for (const { name, base, new: next, change } of functions) {
      expect(rows).toContainEqual(
        expect.objectContaining({ Function: name, Base: base, New: next, Change: change }),
      );
    }
  });
}

test('the differential flame graph compares each path', async ({ page, shop }) => {
  await page.goto(`${shop.page('more', '--base', shop.record('time'))}#view=diff&metric=calls`);
  const flame = page.getByRole('application');
  const point = await pointIn(flame, 0.7, 3.5 * ROW_HEIGHT);
  await flame.click(point);
  await expect(chosenName(page)).toHaveText('price_item');
  await flame.hover(point);
  expect(await readFacts(page.getByRole('tooltip'))).toEqual({
    Base: 1200,
    New: 2400,
    Change: '+100%',
  });
});
