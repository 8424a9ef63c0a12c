// SPDX-License-Identifier: Apache-2.0
// What the terminal says, the page says too.
import { expect } from '@playwright/test';
import { spawnSync } from 'node:child_process';
import { allTabs, showView, test } from './fixtures';
import { CALLSPAN } from './shop';

/** The page sets commands in another type, and breaks its own lines. */
function asShown(text: string): string {
  return text.replaceAll('`', '').replace(/\s+/g, ' ').trim();
}

test('every warning is above every view of the recording', async ({ page, shop }) => {
  const { warnings } = shop.json<{ warnings: { message: string }[] }>('report', 'roots');
  expect(warnings.length).toBeGreaterThan(0);
  await page.goto(shop.page('roots'));
  for (const tab of (await allTabs(page)).slice(0, -1)) {
    await tab.click();
    await expect(page.getByLabel('Warnings').getByRole('listitem')).toContainText(
      warnings.map(({ message }) => asShown(message)),
    );
  }
});

test('a killed program is said to be, with where it was', async ({ page, shop }) => {
  await page.goto(shop.page('killed'));
  for (const tab of await allTabs(page)) {
    await tab.click();
    await expect(page.getByLabel('Unfinished')).toContainText(
      /did not exit.*was in restock < serve/,
    );
  }
  await showView(page, 'Tree');
  await expect(page.getByRole('row').filter({ hasText: 'restock' })).toContainText('never ended');
  await showView(page, 'Sessions');
  await expect(page.getByRole('status')).toContainText('399 of 400 sessions');
  await expect(page.getByRole('row', { selected: true })).toContainText('[never ended]');
  await expect(page.locator('.dot.selected')).toBeInViewport();
});

test('the stacks at the end, and a deadlock, are those of `stacks`', async ({ page, shop }) => {
  const text = shop.callspan('stacks', shop.record('deadlock'));
  const [deadlock = '', ...threads] = text.split('\n\n');
  expect(deadlock).toMatch(/^Deadlock/);
  await page.goto(shop.page('deadlock'));
  await expect(page.getByLabel('Stacks at the end').locator('pre')).toHaveText(threads.join('\n'));
  await showView(page, 'Locks');
  await expect(page.getByLabel('Deadlock').locator('> *')).toHaveText(deadlock.split('\n'));

  await page.goto(shop.page('locks'));
  await expect(page.getByRole('main')).toContainText('Hottest functions');
  await expect(page.getByLabel(/Deadlock|Stacks at the end/)).toHaveCount(0);
});

test('an empty recording has the reasons of the terminal', async ({ page, shop }) => {
  const recording = shop.record('noRoot');
  const reason = shop.callspan('report', recording).split('\n\n')[1] ?? 'a reason';
  await page.goto(shop.page('noRoot'));
  for (const view of ['Overview', 'Functions', 'Timeline', 'Source']) {
    await showView(page, view);
    await expect(page.getByRole('main')).toContainText(asShown(reason));
  }
  await showView(page, 'Sessions');
  const shown = await page.getByRole('main').locator('p').textContent();
  expect(shown).toContain('no root ran');
  expect(
    asShown(spawnSync(CALLSPAN, ['sessions', recording], { encoding: 'utf8' }).stderr),
  ).toContain(shown);
});

test('a trace without roots says how to name them now', async ({ page, shop }) => {
  await page.goto(`${shop.page('trace')}#view=sessions`);
  await expect(page.getByRole('main')).toContainText('callspan html --roots=FUNCTION');
});

test('the slowdown and the marks are those of the report', async ({ page, shop }) => {
  const report = shop.callspan('report', shop.record('deep'));
  await page.goto(shop.page('deep'));
  await expect(page.getByRole('main')).toContainText(
    asShown(report.slice(report.indexOf('Estimated slowdown'))),
  );
  await expect(page.getByLabel('Marks').getByRole('listitem')).toHaveText(
    (report.match(/^[!~] .*/gm) ?? ['a mark']).map(asShown),
  );
});

test('few samples have the error that the report gives them', async ({ page, shop }) => {
  const errors = shop.callspan('report', shop.record('brief')).match(/[1-9]\d*±\d+/g) ?? [
    'an error',
  ];
  await page.goto(`${shop.page('brief')}#view=functions`);
  await expect(page.getByRole('gridcell').first()).toBeVisible();
  const shown = await page.locator('data', { hasText: '±' }).allTextContents();
  expect(shown).toEqual(expect.arrayContaining(errors));
});

test('estimated counts and times are marked where `tree` marks them', async ({ page, shop }) => {
  const text = shop.callspan('tree', shop.record('auto'), '--limit=all');
  const nodes = shop.rows('nodes', 'tree', 'auto').filter(({ name }) => name === 'price_item');
  await page.goto(`${shop.page('auto')}#view=tree&search=price_item`);
  const rows = page.getByRole('row').filter({ hasText: 'price_item' });
  await expect(page.getByRole('banner')).toContainText('auto');
  await expect(rows).toHaveCount(nodes.length);
  const marked = await rows.evaluateAll((all) =>
    all.map((row) => row.children[1]?.textContent.startsWith('~')),
  );
  expect(marked).toEqual(nodes.map((node) => !node.calls_exact));
  await expect(rows.first().getByRole('gridcell').nth(2)).toContainText('~');
  await expect(page.getByLabel('Marks')).toContainText(/^~ .*/m.exec(text)?.[0] ?? 'a mark');
});

test('the time of a call whose end is unknown is marked as a lower bound', async ({
  page,
  shop,
}) => {
  // Without `run`, nothing sees when the program dies.
  spawnSync('./shop', ['3', '3000', '4', 'die'], {
    cwd: shop.folder,
    env: { CALLSPAN_MODE: 'time', CALLSPAN_OUT: 'unseen.cspan' },
  });
  shop.callspan('html', 'unseen.cspan', '-o', 'unseen.html');
  await page.goto(`file://${shop.folder}/unseen.html#view=functions`);
  const row = (name: string) => page.getByRole('row').filter({ hasText: name });
  await expect(row('restock').getByRole('gridcell').nth(2)).toContainText('≥');
  await expect(row('price_item')).not.toContainText('≥');
  await expect(page.getByLabel('Marks')).toContainText('≥ A lower bound');
});
