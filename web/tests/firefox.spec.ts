// SPDX-License-Identifier: Apache-2.0
// Playwright drives only its own build of Firefox, so Debian's is driven by WebDriver BiDi.
import { expect } from '@playwright/test';
import { launch, type Browser, type KeyInput, type Page } from 'puppeteer-core';
import { test } from './fixtures';

let browser: Browser;
let tab: Page;
const errors: unknown[] = [];

test.beforeAll(async () => {
  browser = await launch({
    browser: 'firefox',
    executablePath: process.env.FIREFOX ?? '/usr/bin/firefox-esr',
    timeout: 0,
  });
  tab = await browser.newPage();
  tab.on('pageerror', (error) => errors.push(error));
});
test.afterEach(() => expect(errors).toEqual([]));
test.afterAll(() => browser.close());

function textOf(selector: string) {
  return expect.poll(() =>
    tab.evaluate((wanted) => document.querySelector(wanted)?.textContent, selector),
  );
}

async function pressKeys(...keys: string[]): Promise<void> {
  for (const key of keys) await tab.keyboard.press(key as KeyInput);
}

test('Firefox shows every view', async ({ shop }) => {
  await tab.goto(shop.page('sessions', '--base', shop.record('trace')));
  await textOf('[role=tab]').toBe('Overview');
  const titles = await tab.$$eval('[role=tab]', (tabs) => tabs.map((entry) => entry.textContent));
  for (const [index, title] of titles.entries()) {
    await pressKeys(`${index + 1}`);
    await tab.waitForSelector(
      `main[aria-label="${title}"] .primary :is([role=gridcell], canvas[width])`,
    );
  }
  expect(titles).toHaveLength(9);
});

test('Firefox has the figures of the report, the keys and Back', async ({ shop }) => {
  const [first, second] = shop.functions('time');
  await tab.goto(`${shop.page('time')}#view=functions`);
  await tab.waitForSelector('[role=gridcell]');
  await pressKeys('ArrowDown', 'ArrowDown');
  await textOf('footer .name').toBe(second?.label);
  const values = await tab.$$eval('footer data', (figures) =>
    figures.map(({ value }) => Number(value)),
  );
  expect(values.slice(0, 3)).toEqual([second?.calls, second?.wall_ns, second?.self_wall_ns]);
  await tab.evaluate(() => history.back());
  await textOf('footer .name').toBe(first?.label);
});
