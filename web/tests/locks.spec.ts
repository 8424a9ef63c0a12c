// SPDX-License-Identifier: Apache-2.0
import { expect } from '@playwright/test';
import { chosenName, fragmentValue, press, readTable, test } from './fixtures';

interface Use {
  wait_ns: number;
}

interface Locks {
  locks: {
    name: string;
    acquisitions: number;
    contended: number;
    wait_ns: number;
    waiters: Use[];
    holders: Use[];
  }[];
}

test('the Locks view has the figures of the terminal', async ({ page, shop }) => {
  const { locks } = shop.json<Locks>('locks', 'locks');
  expect(locks.map((lock) => lock.name)).toEqual(['shelf_lock', 'log_lock']);
  await page.goto(shop.page('locks'));
  await expect(page.getByRole('tab', { name: 'Locks' })).toBeVisible();
  await page.keyboard.press('0');
  expect(await readTable(page, 'Locks')).toMatchObject(
    locks.map((lock) => ({
      Name: lock.name,
      Waited: lock.wait_ns,
      Contended: lock.contended,
      Acquisitions: lock.acquisitions,
    })),
  );
  expect(await readTable(page, 'Waiters')).toEqual([
    {
      'Waited in': 'serve',
      Waited: locks[0]?.waiters[0]?.wait_ns,
      Times: 1,
      'Asked at': 'till.c:12',
    },
  ]);
  expect((await readTable(page, 'Holders'))[0]).toMatchObject({
    'Held meanwhile in': 'restock',
    Waited: locks[0]?.holders[0]?.wait_ns,
  });
  await page.getByRole('grid', { name: 'Holders' }).getByText('restock').click();
  await expect(chosenName(page)).toHaveText('restock');

  await page.getByRole('grid', { name: 'Locks' }).getByText('log_lock').click();
  await expect.poll(() => fragmentValue(page, 'locks.row')).toBe('1');
  await expect(page.getByRole('grid', { name: 'Waiters' })).toContainText('Nobody waited');

  await press(page, 'Condition variables');
  expect(await readTable(page, 'Condition variables')).toMatchObject([
    { Name: 'delivered', Waits: 1 },
  ]);
});

test("a session's explanation names the lock and its holder", async ({ page, shop }) => {
  const [order] = shop.rows('sessions', 'sessions', 'locks', '--roots=serve');
  await page.goto(`${shop.page('locks', '--roots=serve')}#view=sessions&sessions.id=${order?.id}`);
  const explanation = page.getByLabel('Explanation');
  await expect(explanation).toContainText('for the lock shelf_lock, held by');
  await expect(explanation.getByRole('table').first()).toContainText('stock > restock');
});
