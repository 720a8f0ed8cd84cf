import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { OWN, expect, test } from './desk.js';

/** Stored by the first release of each format. Never refresh these. */
const released = name => readFileSync(join(import.meta.dirname, 'released', name), 'utf8').trim();

const PRICED = {
  's.yaml': 'title: Pâté or “stew”? 🎲\r\nrules: books/fare.yaml\r\nruns: 5k\r\nplans: { a: { meal: pâté }, b: {} }\r\n',
  'books/fare.yaml': 'member: { full: 0 }\nchoices: { meal: meals.csv }\nrules: { eat: full += meal.fills }\nmetrics: { full: full }\n',
  'books/meals.csv': 'meal,fills\nstew,d4\npâté,d8\n',
};

test('a link holds the scenario with its rulebook and tables, and opens in a fresh profile', async ({ desk, page, browser }) => {
  await desk.open(PRICED);
  await desk.type('meal pâté fills', 'd12');
  await expect(desk.answer).toContainText('183');
  await desk.finished();
  await desk.press('Take away');
  const link = await page.getByLabel('A link that holds').inputValue();
  expect(link).not.toContain('token');
  const fresh = await browser.newPage();
  await fresh.goto(desk.isSite ? link : desk.home.address);
  if (!desk.isSite) {
    await fresh.getByRole('button', { name: 'Open a link' }).click();
    await fresh.getByLabel('The link').fill(link);
    await fresh.keyboard.press('Enter');
  }
  await expect(fresh.getByRole('heading', { level: 1 })).toHaveText('Pâté or “stew”? 🎲');
  await expect(fresh.locator('.headline')).toHaveText(await page.locator('.headline').textContent());
  await fresh.close();
});

test('a released link opens beside the visitor’s own work, and a damaged one says so', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.type('days', '17');
  await expect(page).toHaveURL(/#work=/);
  await expect(desk.answer).toContainText('17 days');
  const [own, link] = [page.url(), released('link-1.txt')];
  await page.goto(desk.home.address + link);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Is a sanctuary worth it?');
  await desk.type('days', '9');
  await expect(page).toHaveURL(/#work=/);
  const flipped = link.slice(0, 200) + (link[200] === 'A' ? 'B' : 'A') + link.slice(201);
  for (const [broken, says] of [[link.slice(0, -3), 'cut short'], ['#v9.abc', 'newer'], [flipped, 'damaged']]) {
    await page.goto(desk.home.address + broken);
    await expect(page.getByRole('alert')).toContainText(says);
  }
  await page.goto(own);
  await expect(page.getByRole('textbox', { name: 'days', exact: true })).toHaveValue('17');
});

test('work kept by a release opens whole, and a newer release’s is left alone', async ({ desk, page }) => {
  const [kept, newer] = [released('work-1.json'), '{"version":99}'];
  await page.addInitScript(all => Object.assign(localStorage, all), { 'respite.work.old': kept, 'respite.work.new': newer });
  await page.goto(desk.home.address);
  await page.getByRole('link', { name: 'Is a sanctuary worth it?' }).click();
  await desk.finished();
  await desk.press('Text');
  await expect(desk.text).toHaveValue(JSON.parse(kept).files['weary.yaml']);
  await desk.reset();
  await expect(desk.text).toHaveValue(JSON.parse(kept).saved['weary.yaml']);
  expect(await page.evaluate(() => localStorage['respite.work.new'])).toBe(newer);
});

test('a release’s unsaved changes to a file on disk are saved, with the file’s byte-order mark @served', async ({ desk, page }) => {
  const kept = { ...JSON.parse(released('work-1.json')), folder: realpathSync(desk.folder) };
  Object.entries(kept.saved).forEach(([path, text]) => desk.write(path, `\ufeff${text}`));
  await page.addInitScript(draft => localStorage['respite.work.old'] = draft, JSON.stringify(kept));
  await page.goto(`${desk.home.address}#file=weary.yaml`);
  await desk.press('Save');
  await expect(desk.state).toHaveText('weary.yaml · saved');
  Object.entries(kept.files).forEach(([path, text]) => expect(desk.read(path)).toBe(`\ufeff${text}`));
});
