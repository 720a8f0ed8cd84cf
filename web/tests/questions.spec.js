import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIFESTYLES, OWN, expect, shipped, test } from './desk.js';
import { root } from './homes.js';

test('the page shows the figures that the command prints, and hands over its files', async ({ desk, page }) => {
  await desk.open({ 's.yaml': LIFESTYLES });
  await desk.finished();
  const { finding, sections } = JSON.parse(desk.command('run', 's.yaml', '--json', '--out', 'o'));
  await expect(desk.answer).toContainText(finding[0]);
  const { heading, items } = sections.find(it => it.is_brief);
  await expect(page.getByRole('group', { name: heading }).getByRole('cell')).toHaveText(items[0].it.rows.flat().map(it => it.text));
  await page.locator('.tips rect').first().hover({ force: true });
  await expect(page.locator('.tip')).toContainText('£');
  await page.getByText('best buy', { exact: true }).first().focus();
  await expect(page.locator('.tip')).toContainText('lowest cost');
  await desk.press('Take away');
  expect(String(await desk.downloaded('summary.csv'))).toBe(desk.read('o/summary.csv'));
  expect(String(await desk.downloaded('s.yaml'))).toBe(LIFESTYLES);
  expect(String(await desk.downloaded('Is a lifestyle worth its price - Answer.html'))).toContain('<svg');
  expect((await desk.downloaded('Cost against effect')).subarray(1, 4).toString()).toBe('PNG');
  await desk.isAccessible();
});

test('best play is found, and one click keeps it', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.tab('Best play');
  await page.getByLabel('Look for').selectOption('worth');
  await page.getByLabel('Effort').selectOption('Quick');
  await desk.type('What a day saved is worth', '1gp');
  const { finding } = JSON.parse(desk.command('optimize', 's.yaml', '--worth', '1gp', '--effort', '0.25', '--json', '--no-charts'));
  await expect(desk.answer).toContainText(finding[0]);
  await desk.isAccessible();
  await page.getByRole('button', { name: /^Keep/ }).click();
  await expect(page.getByRole('status')).toContainText('Stale');
  await desk.tab('Answer');
  await expect(page.getByRole('group', { name: 'The plans side by side' }).getByRole('row')).toHaveCount(5);
});

test('a sweep, a tuning, the guesses, one run, a roll and the rules each answer as their command does', async ({ desk, page }) => {
  await desk.open(OWN);
  const answers = async (...line) => {
    await expect(desk.answer).toContainText(JSON.parse(desk.command(...line, '--json')).finding[0]);
    await desk.isAccessible();
  };
  const vary = ['s.yaml', '--vary', 'bed.inn.price=0cp..1gp:1sp'];
  await desk.tab('Sweep');
  await desk.press('Sweep');
  await answers('sweep', ...vary);
  await desk.tab('Balance');
  await desk.pick('Find', 'Every value of one or two knobs');
  await desk.type('Must hold', 'inn.spent < 3gp');
  await answers('tune', ...vary, '--want', 'inn.spent < 3gp');
  await desk.press('Use 2sp');
  await expect(page.getByRole('textbox', { name: 'bed inn price' })).toHaveValue('2sp');
  await desk.reset();
  await desk.type('Must hold', 'inm.spent < 3gp');
  await expect(page.getByText('did you mean inn?')).toBeVisible();
  await desk.tab('Guesses');
  await desk.press('Try the guesses');
  await answers('sensitivity', 's.yaml');
  await desk.tab('Dice');
  await desk.type('Rolls, with semicolons between', '4d6kh3');
  await answers('roll', '4d6kh3');
  await desk.tab('One run');
  await desk.type('Number', '7');
  await expect(desk.answer).toHaveText(desk.command('trace', 's.yaml', '--plan', 'tent', '--run', '7'));
  await desk.tab('Rules');
  await expect(desk.answer).toContainText('Downtime is over when for every member, hp is max hp.');
  expect(String(await desk.downloaded('Markdown'))).toBe(desk.command('rules', 's.yaml', '--book'));
  await desk.pick('Show them', 'as a reference');
  await expect(desk.answer).toContainText('Downtime is over when: all(hp == max_hp)');
  await desk.press('Check the rules');
  await expect(desk.answer).toContainText('0 warnings');
});

test('a campaign shows its course', async ({ desk, page }) => {
  await desk.open({ 's.yaml': shipped('settlement-campaign.yaml') });
  await expect(desk.answer).toContainText('half of all parties are lost by adventure 8');
  await expect(page.getByRole('heading', { name: 'From one adventure to the next' })).toBeVisible();
});

test('a huge or endless job can be cancelled, and never blocks the next', async ({ desk, page }) => {
  await desk.open({ ...OWN, 's.yaml': OWN['s.yaml'].replace('20k', '1000M') });
  await expect(desk.answer).toContainText('1,048,576 runs');
  await desk.tab('Dice');
  await expect(desk.answer).toContainText('2d6');
  await desk.tab('Answer');
  await desk.press('Cancel');
  await expect(page.getByRole('status')).toContainText('Cancelled');
  await desk.press('Text');
  await desk.text.fill(`days: 10000
rules:
  party: { n: 0 }
  rules: { spin: { repeat: 1000, do: { repeat: 1000, do: n = (n + d6) % 7 } } }
  metrics: { n: n }`);
  await expect(page.getByRole('textbox', { name: 'days', exact: true })).toHaveValue('10000');
  await desk.text.fill(OWN['s.yaml']);
  await desk.finished();
});

for (const colorScheme of ['light', 'dark']) {
  for (const [device, width] of [['desk', 1440], ['phone', 375]]) {
    test(`the page is accessible and fits, in ${colorScheme} on a ${device}`, async ({ desk, page }) => {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      await desk.open(OWN);
      await desk.type('days', '20');
      await desk.finished();
      for (const show of [() => desk.tab('Knobs'), () => desk.tab('Party'), () => desk.tab('Plans'), () => desk.press('Text')]) {
        await show();
        await desk.isAccessible();
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      }
      await page.getByRole('link', { name: 'all scenarios' }).click();
      await expect(page.getByRole('heading', { name: 'Your work' })).toBeVisible();
      await desk.isAccessible();
    });
  }
}

test('a menu picks the party that the answer and the knobs are about', async ({ desk, page }) => {
  const rules = 'rules:\n  party: { purse: 0 }\n  rules: { fee: { for: party, do: purse -= 5 } }\n  metrics: { purse: purse }\n';
  await desk.open({ 's.yaml': `${rules}days: 4\nruns: 100k\nparties:\n  poor: { party: { purse: 97 } }\n  rich: { party: { purse: 400 } }\n` });
  await expect(desk.answer).toContainText('77');
  await page.getByRole('combobox', { name: 'For the party' }).selectOption('rich');
  await expect(desk.knob('purse')).toHaveValue('400');
  await desk.finished();
  await expect(desk.answer).toContainText('380');
  await desk.isAccessible();
  await desk.type('purse', '500');
  await expect(desk.answer).toContainText('480');
  await desk.press('Text');
  await expect(desk.text).toHaveValue(/poor: \{ party: \{ purse: 97 \} \}\n {2}rich: \{ party: \{ purse: 500 \} \}/);
});

test('a price list is found as the command finds it, one click applies it, and one Undo takes it back', async ({ desk, page }) => {
  const text = readFileSync(join(root, 'tests/cases/balance/six-beds.yaml'), 'utf8');
  await desk.open({ 's.yaml': text });
  await desk.tab('Balance');
  await desk.press('Balance');
  const { finding, set } = JSON.parse(desk.command('balance', 's.yaml', '--json', '--no-charts'));
  await expect(desk.answer).toContainText(finding[0]);
  await desk.isAccessible();
  await page.getByRole('button', { name: /^Use these 3/ }).click();
  for (const [path, value] of Object.entries(set)) await expect(desk.knob(path.replaceAll('.', ' '))).toHaveValue(value);
  await desk.press('Undo');
  await desk.press('Text');
  await expect(desk.text).toHaveValue(text);
});

test('runs are picked out and grouped as the command does it, and the static site says that it cannot', async ({ desk, page }, { project }) => {
  await desk.open(OWN);
  await page.getByText('Options', { exact: true }).click();
  if (project.name === 'site') return expect(page.getByText('needs the installed Respite')).toBeVisible();
  await desk.type('Only the runs where', 'days > 4');
  await page.getByLabel('Group the runs by').selectOption('days');
  await page.getByLabel('And then by').selectOption('spent');
  await desk.finished();
  await expect(desk.answer).toContainText(JSON.parse(desk.command('run', 's.yaml', '--where', 'days > 4', '--json')).finding[0]);
  await expect(page.getByRole('group', { name: 'The runs in groups' })).toContainText('spent');
  await desk.isAccessible();
});
