// SPDX-License-Identifier: Apache-2.0
// Opens files in speedscope, and prints the Sandwich table of each as {name: [total, self]}.
// usage: node speedscope.mjs FILE...
import path from 'node:path';
import { chromium } from 'playwright-core';

const browser = await chromium.launch({ executablePath: '/usr/bin/chromium' });
for (const file of process.argv.slice(2)) {
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  await page.goto(`file://${path.resolve('node_modules/speedscope/dist/release/index.html')}`);
  await page.setInputFiles('input[type=file]', file);
  await page.getByText('Sandwich').click();
  await page.locator('tbody tr, table > tr').nth(1).waitFor();
  const rows = await page.$$eval('tr', (all) => all.map((row) => [...row.querySelectorAll('td')].map((cell) => cell.textContent)));
  const table = rows.filter((cells) => cells.length === 3).map(([total, own, name]) => [name, [total, own]]);
  console.log(JSON.stringify(Object.fromEntries(table)));
  await page.close();
}
await browser.close();
