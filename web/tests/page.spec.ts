// SPDX-License-Identifier: Apache-2.0
import { expect } from '@playwright/test';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { allTabs, chosenName, fragmentValue, press, readFacts, showView, test } from './fixtures';
import { CALLSPAN, HOSTILE_NAME } from './shop';

test('markup in a function, a thread or a source line stays text', async ({ page, shop }) => {
  const fn = shop.function('sessions', HOSTILE_NAME).function_id;
  await page.goto(`${shop.page('sessions')}#fn=${fn}`);
  await expect(page.getByRole('grid', { name: 'Threads' })).toContainText('</script><b>');
  for (const tab of await allTabs(page)) {
    await tab.click();
    await expect(page.getByText('Loading')).toHaveCount(0);
    await expect(chosenName(page)).toHaveText(HOSTILE_NAME);
    await expect(page.locator('img, b')).toHaveCount(0);
  }
  await showView(page, 'Source');
  await expect(page.getByRole('grid', { name: 'Source' })).toContainText(
    '// </script><script>alert(2)</script>',
  );
});

test('a function chosen in one view is chosen in all, and after a reload', async ({
  page,
  shop,
}) => {
  await page.goto(`${shop.page('time')}#view=functions`);
  await page.getByRole('grid').getByText('odd').click();
  await showView(page, 'Tree');
  await expect(page.getByRole('row', { selected: true })).toContainText('odd');
  await showView(page, 'Call graph');
  await expect(page.locator('.box[aria-pressed=true]')).toContainText('odd');
  await showView(page, 'Source');
  await page.reload();
  await expect(
    page.getByRole('grid', { name: 'Source' }).getByRole('row', { selected: true }),
  ).toContainText('void odd(int n) {');
  await page.goBack();
  await expect(page.getByRole('tab', { selected: true })).toHaveText('Call graph');
});

test('Back restores a view as it was left, however quickly', async ({ page, shop }) => {
  await page.goto(`${shop.page('time')}#view=functions`);
  await expect(page.getByRole('grid').getByText('odd')).toBeVisible();
  const targets = [
    await page.getByRole('grid').getByText('even').elementHandle(),
    await page.getByRole('grid').getByText('odd').elementHandle(),
    await page.getByRole('tab', { name: 'Tree' }).elementHandle(),
  ];
  await page.evaluate((elements) => {
    // A busy page: its timers fall due in the middle of going back.
    addEventListener('popstate', () => {
      for (const end = performance.now() + 300; performance.now() < end;);
    });
    for (const element of elements) {
      element?.dispatchEvent(new MouseEvent('click', { bubbles: true }));
    }
    history.back();
  }, targets);
  await expect(page.getByRole('tab', { selected: true })).toHaveText('Functions');
  await expect(chosenName(page)).toHaveText('odd');
});

test('a view without data says what gives it', async ({ page, shop }) => {
  await page.goto(shop.page('time'));
  for (const [view, remedy] of Object.entries({
    Timeline: '--mode=trace',
    Sessions: '--roots',
    Source: '--mode=lines',
    Diff: '--base',
  })) {
    await showView(page, view);
    await expect(page.getByRole('main')).toContainText(remedy);
  }
});

test('a garbled fragment does no harm', async ({ page, shop }) => {
  await page.goto(
    `${shop.page('trace')}#fn=999&thread=x&range=9_1&flame.zoom=7_a&timeline.window=_&timeline.sample=5&timeline.call=0_1_0.5&source.file=9&sessions.root=4&tree.metric=%&functions.sort=__proto__&tree.path=9_9`,
  );
  for (const tab of await allTabs(page)) {
    await tab.click();
    await expect(page.getByRole('main')).not.toBeEmpty();
    await expect(page.getByText('Loading')).toHaveCount(0);
  }
});

test('a tree 15,000 deep is drawn in every view', async ({ page, shop }) => {
  const odd = shop.function('deep', 'odd', '--to=1000s');
  await page.goto(
    `${shop.page('deep')}#fn=${odd.function_id}&range=0_${1e12}&tree.direction=up&flame.direction=up`,
  );
  for (const view of ['Flame graph', 'Tree', 'Call graph', 'Timeline']) {
    await showView(page, view);
    await expect(page.locator('canvas[width], [role=gridcell]').first()).toBeVisible();
  }
  expect(await readFacts(page.getByLabel('Chosen function'))).toMatchObject({
    Calls: odd.calls,
    Wall: odd.wall_ns,
  });
});

test('the theme follows the system until it is chosen', async ({ page, shop }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto(shop.page('time'));
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(20, 23, 30)');
  await press(page, 'Light or dark');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  await expect.poll(() => fragmentValue(page, 'theme')).toBe('light');
});

test('the page carries the licences of its libraries', async ({ page, shop }) => {
  await page.goto(shop.page('time'));
  await press(page, 'Keys and licences');
  await expect(page.getByRole('dialog')).toContainText(
    /dagre.*d3-array.*preact.*Copyright.*prismjs/s,
  );
});

test('a page that was cut short says so', async ({ context, shop }) => {
  const whole = readFileSync(fileURLToPath(shop.page('trace')), 'utf8');
  const file = join(shop.folder, 'cut.html');
  writeFileSync(file, whole.slice(0, -2000));
  const page = await context.newPage();
  await page.goto(`file://${file}#view=timeline`);
  await expect(page.locator('body')).toContainText('damaged or cut short');
});

test('--open hands the page to the browser, or says that it cannot', ({ shop }) => {
  const open = (browser: string) =>
    spawnSync(CALLSPAN, ['html', shop.record('time'), '--open'], {
      cwd: shop.folder,
      env: { ...process.env, BROWSER: browser },
      encoding: 'utf8',
    });
  expect(open('echo')).toMatchObject({
    status: 0,
    stdout: `${join(shop.folder, 'callspan.html')}\n`,
  });
  const failed = open('false');
  expect(failed.status).toBe(2);
  expect(failed.stderr).toContain('open callspan.html yourself');
});

test('the page never replaces a recording', ({ shop }) => {
  const recording = shop.record('time');
  expect(() => shop.callspan('html', recording, '-o', recording)).toThrow('name of a recording');
  expect(shop.function('time', 'serve').calls).toBe(400);
});
