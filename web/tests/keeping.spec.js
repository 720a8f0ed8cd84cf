// No action of the page's loses a text, on either home.

import { join } from 'node:path';
import { OWN, expect, test } from './desk.js';

const PRICES = '\ufeffbed;price\r\nloft;3\r\n';

/** Saves new work as `mine`, and gives the path at which the terminal finds it. */
async function saveNew(desk) {
  if (desk.isSite) {
    desk.write('mine (1).zip', await desk.downloaded('Save'));
    return 'mine (1).zip';
  }
  await desk.press('Save');
  await desk.type('Name', 'mine');
  await expect(desk.state).toHaveText('mine/mine.yaml · saved');
  return 'mine/mine.yaml';
}

const MISHAPS = {
  'a mistake': text => text.replace('}', ''),
  'other rules': text => text.replace('own-rules.yaml', 'needs'),
};

for (const [name, mishap] of Object.entries(MISHAPS)) {
  test(`files that the scenario does not name, after ${name}, are linked and saved`, async ({ desk, page, context }) => {
    await desk.startSmallGame();
    await desk.rewrite('own-rules.yaml', text => `${text}# weeks of work\n`);
    await desk.addSpare('prices.csv', PRICES);
    await expect(page.getByText('does not name this file')).toBeVisible();
    await desk.rewrite('own.yaml', mishap);
    const before = await desk.texts();
    expect(Object.keys(before).sort()).toEqual(['own-rules.yaml', 'own.yaml', 'prices.csv']);
    await page.reload();
    await desk.press('Take away');
    const link = await page.getByLabel('A link that holds').inputValue();
    await desk.press('Close');
    const saved = await saveNew(desk);
    if (!desk.isSite) expect([desk.read('mine/own-rules.yaml'), desk.read('mine/prices.csv')]).toEqual([before['own-rules.yaml'], PRICES]);
    const other = desk.page = await context.newPage();
    const showsAll = async () => {
      await expect(other.getByText(/Mistake/).first()).toBeVisible();
      if (!await desk.text.isVisible()) await desk.press('Text');
      expect(await desk.texts()).toEqual(before);
    };
    await other.goto(link);
    await showsAll();
    if (!desk.isSite) return;
    await other.goto(desk.home.address);
    await other.getByLabel('Open files').setInputFiles(join(desk.folder, saved));
    await showsAll();
  });
}

test('Save is one download that keeps the folders, which the terminal and the page both open @site', async ({ desk, page }) => {
  const files = {
    's.yaml': 'title: Stew\nrules: ../books/fare.yaml\nruns: 100\n',
    'books/fare.yaml': 'choices: { meal: lists/meals.csv }\nmetrics: { fills: meal.fills }\n',
    'books/lists/meals.csv': Buffer.from('\ufeffmeal\tfills\r\npâté\t41\r\n', 'utf16le'),
  };
  const downloads = [];
  page.on('download', download => downloads.push(download.suggestedFilename()));
  await desk.open(files);
  await desk.type('days', '3');
  await expect(desk.state).toContainText('only in this browser');
  const saved = await saveNew(desk);
  await expect(desk.state).toContainText('downloaded');
  expect(downloads).toEqual(['s.zip']);
  expect(desk.command('run', saved, '--no-charts')).toMatch(/41[^]*3 days/);
  await page.getByRole('link', { name: 'all scenarios' }).click();
  await page.getByLabel('Open files').setInputFiles(join(desk.folder, saved));
  await expect(desk.answer).toContainText('41');
  await desk.press('Take away');
  expect(await desk.downloaded('books/lists/meals.csv')).toEqual(files['books/lists/meals.csv']);
});

test('Ctrl-S saves what is typed in a field, and so does leaving', async ({ desk, page }) => {
  await desk.open({ 's.yaml': 'rules: needs\nruns: 1k\ndays: 30\n' });
  await desk.knob('days').fill('12');
  await expect(desk.state).toContainText('only in this browser');
  if (desk.isSite) page.on('download', download => download.saveAs(join(desk.folder, 's.yaml')));
  await page.keyboard.press('Control+s');
  await expect(desk.state).toHaveText(/· (saved|downloaded)/);
  await expect.poll(() => desk.read('s.yaml')).toContain('days: 12');
  await desk.knob('days').fill('13');
  await page.goBack();
  await page.getByRole('link', { name: /not saved|Kept in this browser/ }).click();
  await expect(desk.knob('days')).toHaveValue('13');
});

test('Reset asks first, can be undone, and leaves no copy of an example behind', async ({ desk, page }) => {
  await desk.startSmallGame();
  await desk.type('days', '12');
  await desk.press('Reset');
  await desk.press('Keep my changes');
  await expect(desk.knob('days')).toHaveValue('12');
  await desk.reset();
  await expect(desk.knob('days')).toHaveValue('30');
  await desk.press('Undo');
  await expect(desk.knob('days')).toHaveValue('12');
  await desk.reset();
  await page.getByRole('link', { name: 'all scenarios' }).click();
  await expect(page.getByRole('heading', { name: 'Examples' })).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Your work' })).toHaveCount(0);
});

test('a file that another replaces, or that is removed, is set aside', async ({ desk, page }) => {
  await desk.startSmallGame();
  await desk.addSpare('prices.csv', 'first');
  await expect(desk.text).toHaveValue('first');
  await desk.addSpare('prices.csv', 'second');
  await expect(desk.text).toHaveValue('second');
  await desk.press('Remove it from this work');
  await page.reload();
  await desk.press('Set aside (2)');
  await expect(page.getByRole('dialog').locator('pre')).toHaveText(['second', 'first']);
});

test('with storage full, leaving asks first', async ({ desk, page }) => {
  await desk.open(OWN);
  await page.evaluate(() => {
    for (let size = 1 << 22, count = 0; size >= 1;) {
      try {
        localStorage.setItem(`filler ${count++}`, 'x'.repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await desk.press('Text');
  await desk.rewrite('s.yaml', text => `${text}# ${'long '.repeat(50)}\n`);
  await expect(desk.state).toContainText('not kept');
  await page.getByRole('link', { name: 'all scenarios' }).click();
  await desk.press('Stay');
  await expect(desk.text).toHaveValue(/long long/);
  await page.getByRole('link', { name: 'all scenarios' }).click();
  await desk.press('Leave, and lose them');
  await expect(page.getByRole('heading', { name: 'Examples' })).toBeVisible();
});

test('lasting storage is asked for, and the start page says where the work is', async ({ desk, page }) => {
  await page.addInitScript(() => navigator.storage.persist = async () => window.wasAsked = true);
  await desk.startSmallGame();
  await desk.type('days', '12');
  await expect(desk.state).toContainText('only in this browser');
  await page.getByRole('link', { name: 'all scenarios' }).click();
  await expect(page.getByText('exists only in this browser')).toBeVisible();
  expect(await page.evaluate(() => window.wasAsked)).toBe(true);
});

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 800 } });

  test('only a sideways drag turns a slider, and no swipe that scrolls', async ({ desk, page, context }) => {
    await desk.open(OWN);
    const [touch, slider] = [await context.newCDPSession(page), page.getByRole('slider', { name: 'days' })];
    const swipe = async (share, dx, dy) => {
      await slider.scrollIntoViewIfNeeded();
      await slider.click({ trial: true });
      const { x, y, width, height } = await slider.boundingBox();
      const at = part => [{ x: x + width * share + dx * part, y: y + height / 2 + dy * part }];
      await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
      for (let step = 1; step <= 10; step++) await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(step / 10) });
      await page.waitForTimeout(150);
      await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    };
    const place = await slider.inputValue();
    for (const [share, dx, dy] of [[.9, 0, -120], [.1, 30, -120], [.5, -60, -90], [.8, -8, 60], [.3, 70, -70], [.9, 0, 0]]) await swipe(share, dx, dy);
    await expect(slider).toHaveValue(place);
    await expect(desk.state).toHaveText(/· (saved|no changes)/);
    await swipe(.5, 150, 4);
    await expect(desk.knob('days')).not.toHaveValue('30');
  });
});
