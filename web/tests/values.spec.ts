// SPDX-License-Identifier: Apache-2.0
import { expect } from '@playwright/test';
import { pointIn, readTable, ROW_HEIGHT, test } from './fixtures';

const ROWS_TOP = 30;

for (const shown of [true, false]) {
  test(`arguments and results are ${shown ? 'shown as text' : 'left out'}`, async ({
    page,
    shop,
  }) => {
    const options = shown ? [] : ['--no-values'];
    await page.goto(`${shop.page('values', ...options)}#view=sessions`);
    await expect(page.getByRole('status')).toHaveText('1 session');
    const [session] = await readTable(page, 'Sessions');
    expect(session?.Values).toBe(
      shown ? '(request="</script><img src=x onerror=alert(1)>") = 7' : undefined,
    );
    expect(Object.values(session ?? {})).toContain(String.raw`a\u202eb\x1b\b`);

    const call = 'look_up(key="<b>key</b>") = 7';
    await expect(page.getByLabel('Explanation').getByText(call)).toHaveCount(shown ? 1 : 0);
    const tracks = page.getByRole('application', { name: 'Timeline' });
    await tracks.hover(await pointIn(tracks, 0.5, ROWS_TOP + 1.5 * ROW_HEIGHT));
    await expect(page.getByRole('tooltip').locator('strong')).toHaveText(shown ? call : 'look_up');
  });
}
