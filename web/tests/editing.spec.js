import { LIFESTYLES, OWN, expect, test } from './desk.js';

test('a knob moves the answer, says what moved, and resets', async ({ desk, page }) => {
  await desk.open({ 's.yaml': LIFESTYLES });
  await desk.finished();
  const before = await desk.answer.innerText();
  await desk.press('Text');
  await page.getByRole('slider', { name: 'lifestyle basic price' }).press('End');
  await expect(desk.text).toHaveValue(`${LIFESTYLES}set:\n  lifestyle.basic.price: £1\n`);
  await expect(page.getByRole('complementary')).toContainText(/with “basic”, net cost goes from £11.* to £22/);
  await desk.press('Reset lifestyle basic price to 10p');
  await expect(desk.text).toHaveValue(LIFESTYLES);
  await expect.poll(() => desk.answer.innerText()).toBe(before);
});

test('the controls and the text follow each other, and undo covers both', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.press('Text');
  await desk.type('days', '12');
  await expect(desk.text).toHaveValue(OWN['s.yaml'].replace('days: 30', 'days: 12'));
  await desk.text.fill(OWN['s.yaml'].replace('days: 30', 'days: 9'));
  const days = page.getByRole('textbox', { name: 'days', exact: true });
  await expect(days).toHaveValue('9');
  await page.keyboard.press('Control+z');
  await expect(days).toHaveValue('12');
  await desk.press('Undo');
  await expect(desk.text).toHaveValue(OWN['s.yaml']);
  await desk.press('Redo');
  await desk.type('chill percent', '20');
  await desk.tab('own-rules.yaml');
  await expect(desk.text).toHaveValue(OWN['own-rules.yaml'].replace('value: 10', 'value: 20'));
});

test('a party and its plans are built with no YAML', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.tab('Party');
  await desk.press('Add a member');
  await desk.type('Name of newcomer', 'mage');
  await desk.type('mage hp', '2d4');
  await desk.press('Remove knight');
  await desk.tab('Plans');
  await desk.type('Name of inn', 'the inn');
  await desk.press('Add a plan');
  await page.getByLabel('Add a pick to new plan, row 1').selectOption('bed');
  await desk.type('When new plan, row 1 applies', 'hp < 5');
  await page.getByLabel('Who follows new plan, row 1').selectOption('mage');
  await desk.press('Add a row to new plan');
  await page.getByLabel('Add a pick to new plan, row 2').selectOption('bed');
  await page.getByLabel('bed in new plan, row 2').selectOption('tent');
  await desk.type('A new intent', 'new_plan.spent < the_inn.spent');
  await expect(page.getByRole('row', { name: /holds “new plan” costs less than “the inn”/ })).toBeVisible();
  await desk.press('Text');
  const text = await desk.text.inputValue();
  expect(text).toContain('  ranger: { hp: 5 }\n  mage: { hp: 2d4 }\n');
  expect(text).toContain('  new plan:\n    - { who: mage, if: hp < 5, bed: inn }\n    - { bed: tent }\n');
  expect(text).toContain('expect: # What you mean to be true. Each run says whether it is.\n  - the_inn.days < tent.days');
});

test('a mistake is shown at its place, over the last good answer', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.finished();
  await desk.press('Text');
  await desk.text.fill(OWN['s.yaml'].replace('bed: inn }', 'bed: imn }'));
  await expect(page.getByRole('status')).toContainText('Stale');
  await expect(desk.answer).toContainText('best buy');
  await desk.press('s.yaml, line 11');
  await expect.poll(() => desk.text.evaluate(it => it.value.slice(it.selectionStart, it.selectionEnd))).toBe('imn');
  await desk.isAccessible();
  await desk.text.fill('rules: [');
  await expect(page.getByText('Mend the text to use the controls.')).toBeVisible();
  await page.reload();
  await expect(desk.text).toHaveValue('rules: [');
  await desk.reset();
  await desk.finished();
});

test('two tabs each keep their own work', async ({ desk, page, context }) => {
  await desk.open(OWN);
  await desk.type('days', '11');
  await expect(page).toHaveURL(/#work=/);
  const other = await context.newPage();
  await other.goto(page.url());
  await other.getByRole('slider', { name: 'days' }).press('Home');
  await expect(other.getByRole('article')).toContainText('No plan works');
  await desk.type('days', '13');
  await expect(page.getByRole('alert')).toContainText('Another tab');
  for (const [tab, days] of [[page, '13'], [other, '1']]) {
    await tab.reload();
    await expect(tab.getByRole('textbox', { name: 'days', exact: true })).toHaveValue(days);
  }
});

test('hostile names and docs stay text, in the page and in its report', async ({ desk, page }) => {
  const hostile = '<img src=x onerror=alert(1)></svg><script>alert(2)</script>&amp;';
  const quoted = JSON.stringify(hostile);
  page.on('dialog', () => expect('a script ran').toBe(''));
  await desk.open({ 's.yaml': `title: ${quoted}
doc: ${quoted}
runs: 2000
rules:
  params: { k: { value: 2, range: 1..3, doc: ${quoted}, assumed: ${quoted} } }
  member: { n: { doc: ${quoted} } }
  choices: { way: { slow: { gain: 1, doc: ${quoted} }, fast: { gain: 2 } } }
  rules: { go: n += k * way.gain * d4 }
  metrics: { n: { value: n, doc: ${quoted} } }
members: { ${quoted}: {}, __proto__: {} }
plans: { ${quoted}: { way: fast }, constructor: {} }` });
  await desk.finished();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(hostile);
  await expect(page.getByRole('columnheader', { name: hostile }).first()).toBeVisible();
  for (const tab of ['Party', 'Plans', 'One run', 'Rules', 'Answer']) {
    await desk.tab(tab);
    await expect(desk.answer).toBeVisible();
    await expect(page.locator('main img, main script')).toHaveCount(0);
  }
  await desk.press('Take away');
  expect(String(await desk.downloaded(/ - Answer\.html$/))).not.toContain('<img');
});

test('starts that new rules have no use for can be removed without the text', async ({ desk }) => {
  await desk.open({ 's.yaml': 'rules: needs\nruns: 1k\nparty: { gold: 3 }\nmembers: { ann: { hp: 3, injury: 4 } }' });
  await desk.tab('Party');
  await desk.press('Remove those starts');
  await desk.finished();
  await desk.press('Text');
  await expect(desk.text).toHaveValue('rules: needs\nruns: 1k\nmembers: { ann: { injury: 4 } }');
});
