// SPDX-License-Identifier: Apache-2.0
// Prints how long a page takes to draw each view, and to follow a pan. usage: node measure.js PAGE
/* global document, performance, requestAnimationFrame, setTimeout, KeyboardEvent, dispatchEvent */
import { chromium } from '@playwright/test';
import { log } from 'node:console';
import { argv, env } from 'node:process';
import { pathToFileURL } from 'node:url';

const PAN_STEPS = 60;
const VIEWS = {
  overview: ['', '[role=gridcell]'],
  'flame graph': ['view=flame', 'canvas[width]'],
  'bottom-up': ['view=flame&direction=up', 'canvas[width]'],
  tree: ['view=tree', '[role=gridcell]'],
  'call graph': ['view=graph', '.box'],
  timeline: ['view=timeline', '.tracks canvas[width], .empty h2'],
};

// The processor time of the page's main thread: unlike wall time, it is much the same under load.
async function busyMs(session) {
  const { metrics } = await session.send('Performance.getMetrics');
  return 1000 * metrics.find(({ name }) => name === 'TaskDuration').value;
}

async function pan(steps) {
  for (let step = 0; step < steps; step++) {
    dispatchEvent(new KeyboardEvent('keydown', { key: step % 20 < 10 ? 'a' : 'd' }));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  }
}

const browser = await chromium.launch({ executablePath: env.CHROMIUM ?? '/usr/bin/chromium' });
for (const [name, [fragment, drawn]] of Object.entries(VIEWS)) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.goto(`${pathToFileURL(argv[2])}#${fragment}`);
  await page.waitForFunction((selector) => document.querySelector(selector), drawn);
  const wall = await page.evaluate(() => performance.now());
  log(
    `${name}: drawn after ${wall.toFixed(0)} ms, busy for ${(await busyMs(session)).toFixed(0)} ms`,
  );
  if ((await page.locator('.tracks').count()) > 0) {
    for (let step = 0; step < 3; step++) await page.keyboard.press('w');
    const before = await busyMs(session);
    await page.evaluate(pan, PAN_STEPS);
    log(`pan: busy for ${(((await busyMs(session)) - before) / PAN_STEPS).toFixed(1)} ms a frame`);
  }
  await page.close();
}
await browser.close();
