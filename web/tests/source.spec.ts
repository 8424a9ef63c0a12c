// SPDX-License-Identifier: Apache-2.0
import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { chosenName, readTable, selectedRow, test } from './fixtures';
import { SOURCE } from './shop';

test.use({ viewport: { width: 1440, height: 2200 } });

test('lines have the hits and times of `lines`, beside their text', async ({ page, shop }) => {
  await page.goto(`${shop.page('lines')}#view=source&source.metric=wall`);
  const rows = await readTable(page, 'Source');
  expect(rows.map((row) => row[SOURCE]).join('\n')).toBe(readFileSync(SOURCE, 'utf8').trimEnd());
  for (const { line = 0, hits, self_wall_ns } of shop.rows('lines', 'lines', 'lines')) {
    expect(rows[line - 1]).toMatchObject({ Hits: hits, 'Self wall': self_wall_ns });
  }
});

test('the hottest sampled line is the one shown first', async ({ page, shop }) => {
  const [hottest] = shop.rows('lines', 'lines', 'sample', '--no-inline');
  await page.goto(`${shop.page('sample')}#view=source`);
  const selected = page.getByRole('grid', { name: 'Source' }).getByRole('row', { selected: true });
  await expect(selected).toContainText('sink = sink * 31 + 7');
  await expect(selected.locator('.heat data')).toHaveAttribute('value', `${hottest?.self_samples}`);
});

test('--no-source keeps the figures and leaves out the text', async ({ page, shop }) => {
  await page.goto(`${shop.page('lines', '--no-source')}#view=source`);
  await expect(page.getByRole('note')).toContainText('--no-source');
  const rows = await readTable(page, 'Source');
  expect(rows).toContainEqual(expect.objectContaining({ [SOURCE]: 'restock', Hits: 1 }));
  await expect(page.getByRole('main')).not.toContainText('usleep');
});

test('a source file that is gone is said to be', async ({ page, shop }) => {
  await page.goto(`${shop.page('time', `--source-map=${SOURCE}=gone.c`)}#view=source`);
  await expect(page.getByRole('note')).toContainText('gone.c was not found');
});

test('hits are shares of all hits', async ({ page, shop }) => {
  await page.goto(`${shop.page('lines')}#view=source&source.metric=calls`);
  await expect(page.getByRole('grid', { name: 'Files' }).locator('small')).toHaveText('100%');
});

test('a line that only calls has the samples of its callees', async ({ page, shop }) => {
  const clerk = shop.function('sample', 'clerk');
  await page.goto(`${shop.page('sample')}#view=source&fn=${clerk.function_id}`);
  const lines = shop.rows('lines', 'lines', 'sample', '--no-inline', '--function=clerk');
  expect(await readTable(page, 'Source')).toEqual(
    expect.arrayContaining(
      lines.map(({ line, samples }) =>
        expect.objectContaining({ Line: `${line}`, 'With callees': samples }),
      ),
    ),
  );
});

test('a search offers lines, and a link leads to the same one', async ({ page, shop }) => {
  await page.goto(`${shop.page('time')}#view=source&search=usleep`);
  await page.getByRole('grid', { name: 'Matching lines' }).getByText('usleep').click();
  await page.reload();
  await expect(selectedRow(page, 'Source')).toContainText('usleep(');
});

test("a function's link leads to its own file, or says why not", async ({ page, shop }) => {
  await page.goto(`${shop.page('wallSample')}#view=source`);
  for (const { function_id, file, label } of shop.functions('wallSample')) {
    await page.evaluate(
      (fn) => (location.hash = `view=source&fn=${fn}&source.file=0`),
      function_id,
    );
    await expect(chosenName(page)).toHaveText(label);
    await page.locator('.place').press('Enter');
    await expect(page.getByRole('main')).toContainText(
      file ? `Line${file}` : `${label} has no source`,
    );
  }
});
