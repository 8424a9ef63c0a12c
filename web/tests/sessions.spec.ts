// SPDX-License-Identifier: Apache-2.0
import { expect } from '@playwright/test';
import {
  fragmentNumbers,
  pointIn,
  readTable,
  ROW_HEIGHT,
  showClerk,
  showView,
  test,
} from './fixtures';

const ROWS_TOP = 30;

interface Times {
  percentiles: Record<'count' | 'p50_ns' | 'p90_ns' | 'p99_ns' | 'max_ns', number>;
}

test('a click on an outlier opens its timeline and its explanation', async ({ page, shop }) => {
  const sessions = shop.rows('sessions', 'sessions', 'sessions');
  const slowest = sessions[0]?.id ?? '';
  await page.goto(`${shop.page('sessions')}#view=sessions&sessions.id=${sessions[5]?.id}`);
  await expect(page.getByRole('status')).toHaveText('400 sessions');
  expect((await readTable(page, 'Sessions')).slice(0, 5)).toMatchObject(
    sessions
      .slice(0, 5)
      .map((row) => ({ Session: row.id, Label: row.label, Wall: row.wall_ns, CPU: row.cpu_ns })),
  );

  await page.locator(`[data-session="${slowest}"]`).click();
  const [cause] = shop.rows('causes', 'explain', 'sessions', `--id=${slowest}`);
  const first = page.getByLabel('Causes').getByRole('listitem').first();
  await expect(first).toContainText('restockblocked');
  await expect(first.locator('data')).toHaveAttribute('value', `${cause?.extra_wall_ns}`);
  const tracks = page.getByRole('application', { name: 'Timeline' });
  await tracks.hover(await pointIn(tracks, 0.7, ROWS_TOP + 1.5 * ROW_HEIGHT));
  await expect(page.getByRole('tooltip').locator('strong')).toHaveText('restock');
});

test('roots whose runs were not timed still get a page', async ({ page, shop }) => {
  for (const url of [shop.page('sampledRoots'), shop.page('time', '--roots=serve')]) {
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

test('the count and the percentiles follow the thread and the range', async ({ page, shop }) => {
  const expectTimes = async (...options: string[]) => {
    const {
      percentiles: { count, ...times },
    } = shop.json<Times>('sessions', 'sessions', ...options);
    await expect(page.getByRole('status')).toContainText(new RegExp(`^${count} `));
    const shown = () =>
      page
        .locator('.percentile')
        .evaluateAll((marks) => marks.map((mark) => Number(mark.dataset.wall)));
    await expect.poll(shown).toEqual([times.p50_ns, times.p90_ns, times.p99_ns, times.max_ns]);
  };
  await showClerk(page, shop.page('sessions'), 'Sessions');
  await expectTimes('--thread=clerk');
  const starts = shop
    .rows('sessions', 'sessions', 'sessions')
    .map((row) => row.start_ns ?? 0)
    .sort((a, b) => a - b);
  const [from = 0, to = 0] = [starts[50], starts[300]].map((start = 0) => start + 10);
  await page.goto(`${shop.page('sessions')}#view=sessions&range=${from}_${to}`);
  await expectTimes(`--from=${from}ns`, `--to=${to}ns`);
});

test('no percentiles are made of the sessions that were kept for being slow', async ({
  page,
  shop,
}) => {
  await showClerk(page, shop.page('kept'), 'Sessions');
  await expect(page.getByRole('status')).toContainText('kept session');
  await expect(page.locator('.percentile')).toHaveCount(0);
});

test('each wait is told as `explain` tells it', async ({ page, shop }) => {
  const sentences = shop.callspan('explain', shop.record('sessions')).match(/^While it .*/gm) ?? [];
  expect(sentences).not.toEqual([]);
  await page.goto(`${shop.page('sessions')}#view=sessions`);
  await expect(page.getByLabel('Explanation').locator('h3')).toHaveText(sentences);
});

test('a session is found by its label, and opens on its own lane', async ({ page, shop }) => {
  await page.setViewportSize({ width: 1440, height: 330 });
  await page.goto(`${shop.page('sessions')}#view=sessions&search=orders/199`);
  expect(await readTable(page, 'Sessions')).toMatchObject([{ Label: 'GET /orders/199' }]);
  await page.getByRole('grid').press('Enter');
  const tracks = page.getByRole('application', { name: 'Timeline' });
  await expect.poll(() => fragmentNumbers(page, 'timeline.window')).toHaveLength(2);
  const top = await tracks.evaluate((box) => box.scrollTop);
  await tracks.hover(await pointIn(tracks, 0.02, 10));
  await expect(page.getByRole('tooltip')).toContainText('clerk');
  await showView(page, 'Sessions');
  await showView(page, 'Timeline');
  await expect.poll(() => tracks.evaluate((box) => box.scrollTop)).toBe(top);
});

test('a task has the time in which it was queued', async ({ page, shop }) => {
  const [task] = shop.rows('sessions', 'sessions', 'tasks');
  expect(task?.queued_ns).toBeGreaterThanOrEqual(100e6);
  await page.goto(`${shop.page('tasks')}#view=sessions`);
  expect(await readTable(page, 'Sessions')).toMatchObject([
    {
      Wall: task?.wall_ns,
      CPU: task?.cpu_ns,
      Blocked: (task?.wait_ns ?? 0) - (task?.preempted_ns ?? 0),
      Queued: task?.queued_ns,
    },
  ]);
  await expect(page.getByLabel('Causes').locator('.queued')).not.toHaveCount(0);
  await expect(page.getByLabel('Explanation')).toContainText('While it was queued');
});
