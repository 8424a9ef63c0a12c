// SPDX-License-Identifier: Apache-2.0
import { expect } from '@playwright/test';
import {
  chosenName,
  pointIn,
  readFacts,
  readTable,
  ROW_HEIGHT,
  selectedRow,
  test,
} from './fixtures';

interface Change {
  name: string;
  base: number;
  new: number;
  change: number;
}

for (const metric of ['cpu', 'wall', 'calls']) {
  test(`the table of changes is that of \`diff\`, by ${metric}`, async ({ page, shop }) => {
    const base = shop.record('time');
    const { functions } = JSON.parse(
      shop.callspan('diff', '--json', `--metric=${metric}`, base, shop.record('more')),
    ) as { functions: Change[] };
    await page.goto(`${shop.page('more', '--base', base)}#view=diff&diff.metric=${metric}`);
    const rows = await readTable(page, 'Changes');
    expect(rows).toMatchObject(
      functions.map(({ name, base, new: next, change }) => ({
        Function: name,
        Base: base,
        New: next,
        Change: change,
      })),
    );
    const text = shop.callspan('diff', `--metric=${metric}`, base, shop.record('more'));
    const [summary = '', , ...findings] = text.trim().split('\n\n');
    for (const line of [summary, ...findings.flatMap((paragraph) => paragraph.split('\n'))]) {
      await expect(page.getByLabel('Findings')).toContainText(line.trim());
    }
  });
}

test('the bar has the figures of the row, and the warnings are in the view', async ({
  page,
  shop,
}) => {
  await page.goto(`${shop.page('sessions', '--base', shop.record('trace'))}#view=diff`);
  await expect(page.getByLabel('Warnings')).toContainText('the runs differ in CALLSPAN_ROOTS');
  const rows = await readTable(page, 'Changes');
  expect(rows.map((row) => row.Verdict)).toContain('gone');
  for (const row of rows) {
    await page.keyboard.press('ArrowDown');
    await expect(selectedRow(page, 'Changes').locator('.name')).toHaveText(`${row.Function}`);
    if (row.Verdict === 'gone') continue;
    expect(await readFacts(page.getByLabel('Chosen function'))).toMatchObject({
      Base: row.Base,
      New: row.New,
    });
  }
});

test('the differential flame graph compares each path', async ({ page, shop }) => {
  await page.goto(
    `${shop.page('more', '--base', shop.record('time'))}#view=diff&diff.metric=calls`,
  );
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
