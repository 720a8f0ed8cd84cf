// The page says nothing that is not so. `tests/it/plain_words.rs` has what the terminal shares.

import { LIFESTYLES, OWN, expect, shipped, test } from './desk.js';

test('a bare number keeps its coin, and an amount that may not be meant is asked about', async ({ desk, page }) => {
  await desk.open({ 's.yaml': LIFESTYLES });
  for (const [knob, typed, shown] of [['lifestyle lavish price', '1', '£1'], ['purse', '90', '£90']]) {
    await desk.type(knob, typed);
    await expect(desk.knob(knob)).toHaveValue(shown);
  }
  for (const [typed, says] of [['50%', 'no amount of money'], ['-£1', 'less than nothing']]) {
    await desk.type('lifestyle lavish price', typed);
    await expect(page.locator('.knob', { hasText: says })).toBeVisible();
  }
  await expect(desk.answer).toContainText('£1 is 20p');
});

test('other runs or another seed are called other dice', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.press('Text');
  for (const changed of ['runs: 30k', 'runs: 20k\nseed: 7']) {
    await desk.text.fill(OWN['s.yaml'].replace('runs: 20k', changed));
    await desk.finished();
    await expect(page.getByRole('complementary')).toContainText('Only the dice changed');
  }
});

test('a cancelled answer keeps no comparison of an earlier value', async ({ desk, page }) => {
  await desk.open({ ...OWN, 's.yaml': OWN['s.yaml'].replace('20k', '100000M') });
  await desk.type('bed inn price', '7sp');
  await expect(page.getByRole('complementary')).toContainText('7sp');
  await desk.type('bed inn price', '9sp');
  await expect(desk.knob('bed inn price')).toHaveValue('9sp');
  await desk.press('Cancel');
  await expect(page.getByRole('complementary').filter({ hasText: '7sp' })).toBeHidden();
});

test('best play starts on a metric of the right kind, and a kept plan can be kept again after Undo', async ({ desk, page }) => {
  await desk.open({ ...OWN, 's.yaml': `${OWN['s.yaml']}search: { effort: 0.01 }\n` });
  await desk.tab('Best play');
  await page.getByLabel('Look for').selectOption('most');
  await expect(page.getByRole('combobox', { name: 'Of', exact: true })).not.toHaveValue(/spent|days|out/);
  await page.getByLabel('Look for').selectOption('worth');
  await desk.type('What a day saved is worth', '1gp');
  const keep = page.getByRole('button', { name: /^Keep/ });
  await keep.click();
  await expect(page.getByText('is in your plans')).toBeVisible();
  await desk.press('Undo');
  await expect(keep).toBeEnabled();
  await expect(page.getByText('Stale')).toBeHidden();
});

test('notes are called notes', async ({ desk, page }) => {
  await desk.open({ 's.yaml': LIFESTYLES });
  await desk.tab('Rules');
  await desk.press('Check the rules');
  await expect(desk.answer).toContainText('0 warnings');
  await expect(page.getByText('Note:').first()).toBeVisible();
  await expect(page.getByText('Warning:')).toBeHidden();
});

test('an answer is marked stale once a field of its question changes', async ({ desk, page }) => {
  await desk.open(OWN);
  for (const [tab, action, label, text] of [['One run', 'Show', 'Number', '5'], ['Dice', 'Work out', 'Rolls, with semicolons between', 'd8'], ['Sweep', 'Sweep', 'What a day saved is worth', '1gp']]) {
    await desk.tab(tab);
    await desk.press(action);
    await expect(desk.answer).toBeVisible();
    await expect(page.getByRole('status')).toBeHidden();
    await desk.knob(label).fill(text);
    await expect(page.getByRole('status')).toContainText('Stale: the question has changed');
  }
});

test('a table that is saved in an old encoding is named, with its mend, over a stale answer @served', async ({ desk, page }) => {
  const rules = 'rules:\n  member: { hp: 0 }\n  choices: { meal: meals.csv }\n  rules: { eat: hp += meal.heals }\n  metrics: { hp: hp }\ndays: 1\nruns: 1k\n';
  await desk.open({ 's.yaml': rules, 'meals.csv': 'meal,heals\npâté,41\n' });
  await desk.finished();
  desk.write('meals.csv', Buffer.from('meal,heals\npâté,52\n', 'latin1'));
  await expect(page.locator('.problems').first()).toContainText(/"CSV UTF-8".*meals\.csv/s);
  await expect(page.getByRole('status')).toContainText('Stale');
});

test('a picture is downloaded under its title', async ({ desk, page }) => {
  await desk.open({ 's.yaml': `${shipped('lifestyles.yaml')}runs: 2k\n` });
  await desk.finished();
  await desk.press('Take away');
  const [download] = await Promise.all([page.waitForEvent('download'), page.locator('.pair button').first().click()]);
  expect(download.suggestedFilename()).toMatch(/^Is a lifestyle worth its price - .+\.png$/);
});
