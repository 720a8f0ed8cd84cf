import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LIFESTYLES, OWN, expect, test } from './desk.js';
import { target } from './homes.js';

test('the header is one row on a small tablet, and a wide table shows that it scrolls', async ({ desk, page }) => {
  await desk.open({ 's.yaml': LIFESTYLES });
  await desk.finished();
  for (const width of [600, 700, 799]) {
    await page.setViewportSize({ width, height: 600 });
    expect((await page.locator('header.bar').boundingBox()).height).toBeLessThan(70);
  }
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(page.getByRole('group', { name: 'The plans side by side' })).toHaveCSS('background-attachment', /local/);
});

test('no field is small enough to make a phone zoom', async ({ desk, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await desk.open(OWN);
  await expect(desk.knob('days')).toHaveCSS('font-size', '16px');
  await desk.press('Text');
  await expect(desk.text).toHaveCSS('font-size', '16px');
});

test('a link that is too long for a chat says so, and offers one file', async ({ desk, page }) => {
  const padding = Array.from({ length: 900 }, (_, n) => (n * n * 7919 % 104729).toString(36)).join(' ');
  await desk.open({ ...OWN, 's.yaml': `${OWN['s.yaml']}# ${padding}\n` });
  await desk.press('Take away');
  await expect(page.getByText('takes only 2,000')).toBeVisible();
  expect((await desk.downloaded('send one file instead')).subarray(0, 2).toString()).toBe('PK');
});

test('a rulebook is found whatever its letter case @site', async ({ desk }) => {
  await desk.open({ ...OWN, 's.yaml': OWN['s.yaml'].replace('own-rules', 'Own-Rules') });
  await desk.finished();
});

test('opened from the disk, the site says how to open it @site', async ({ browser }) => {
  const page = await browser.newPage();
  await page.goto(String(pathToFileURL(join(target, 'site/index.html'))));
  await expect(page.getByText('If you opened this file from your disk')).toBeVisible();
  await page.close();
});

test('the page uses nothing that Safari 16.4 lacks @site', () => {
  const files = readdirSync(join(target, 'site'), { recursive: true }).filter(name => /\.(js|css)$/.test(name));
  const tooNew = /\b(Map|Object)\.groupBy|light-dark\(|Promise\.withResolvers|AbortSignal\.any|text-decoration: \w+ \w|\.(union|intersection|isSubsetOf)\(/;
  expect(files.length).toBeGreaterThan(20);
  expect(files.filter(name => tooNew.test(readFileSync(join(target, 'site', name), 'utf8')))).toEqual([]);
});
