// SPDX-License-Identifier: Apache-2.0
// Opens files in speedscope, and prints the Sandwich table of each as {name: [total, self]}.
// usage: node speedscope.mjs FILE...
import path from 'node:path';
import { chromium } from 'playwright-core';

const browser = await chromium.launch({ executablePath: '/usr/bin/chromium' });
for (const file of process.argv.slice(2)) {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(`file://${path.resolve('node_modules/speedscope/dist/release/index.html')}`);
  await page.setInputFiles('input[type=file]', file);
  await page.getByText('Sandwich').click();
  const rows = page.locator('tr:visible:has(td)');
  await rows.first().waitFor();
  const table = await rows.evaluateAll((all) =>
    all.map(({ cells: [total, own, name] }) => [name.textContent, [total.textContent, own.textContent]]),
  );
  console.log(JSON.stringify(Object.fromEntries(table)));
  await page.close();
}
await browser.close();
