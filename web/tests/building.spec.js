import { LIFESTYLES, OWN, expect, shipped, test } from './desk.js';

const PRICES = 'Lodging\tPrice\tHeals\tNotes\nDitch\tFree\t1\t\nBunk\t2 sp\t1d4\tBring a blanket\nThe “Pony” Inn\t1 gp 5 sp\t2d4\t\n';
const MISHAPS = 'd6 Mishap\n1 Pickpocket: lose 1d4 sp.\n2–3 A brawl breaks out in\nthe street: lose 1d4 hp.\n4–6 A quiet night\n';

const TOWN = `title: My game
rules:
  currency: { cp: 1, sp: 10, gp: 100 }
  party:
    purse: { start: 20gp, min: 0, unit: money }
    spent: { unit: money }
  member:
    hp: { start: 5, min: 0, max: 20 }
  choices:
    lodging:
      Ditch: { price: 0, heals: 1 }
      Bunk: { price: 2sp, heals: 1d4, doc: Bring a blanket }
      The “Pony” Inn: { price: 1gp 5sp, heals: 2d4, places: 1 }
  traits:
    class:
      fighter: { tough: 1 }
      wizard: {}
  allowed:
    lodging: lodging.places == 0 or taken(lodging) < lodging.places
  rules:
    pay_for_lodging:
      - lodging = Ditch if purse < lodging.price
      - purse -= lodging.price; spent += lodging.price
    mishap:
      roll: d6
      table:
        1 Pickpocket: purse -= 1d4 sp
        2-3 A brawl breaks out in the street: hp -= 1d4
        4-6 A quiet night:
    recover: hp += lodging.heals + class.tough
  metrics:
    spent: { value: spent, better: lower }
    purse: purse
    hp: hp
  compare: { cost: spent, effect: hp }
days: 7
runs: 100k
members:
  hero: {}
  sage: { class: wizard }
plans:
  Ditch: { lodging: Ditch }
  Bunk: { lodging: Bunk }
  The “Pony” Inn: { lodging: The “Pony” Inn }
expect:
  - best(Bunk, 5sp)
`;

async function paste(desk, text) {
  await desk.press('Paste a table');
  await desk.page.getByRole('textbox', { name: 'The table' }).fill(text);
  await expect(desk.page.getByRole('group', { name: 'How it was read' })).toBeVisible();
  await desk.isAccessible();
  await desk.press('Add it');
  await expect(desk.page.getByRole('dialog')).toBeHidden();
}

test('a small town is built from the blank game with no text, and the terminal agrees', async ({ desk, page }) => {
  await page.goto(desk.home.address);
  await page.getByRole('link', { name: 'A game of your own' }).click();
  await paste(desk, PRICES);
  await desk.press("Pay the lodging's price");
  await desk.press("Gain the lodging's heals");
  await desk.press('A plan for each lodging');
  await desk.press('Limited places for the lodging');
  await expect(desk.knob('places of The “Pony” Inn')).toHaveValue('1');

  await desk.pick('Add a list', 'each member is one, like a class');
  await desk.type('Name of first', 'fighter');
  await expect(desk.knob('Name of fighter')).toBeVisible();
  await desk.type('Name of second', 'wizard');
  await expect(desk.knob('Name of wizard')).toBeVisible();
  await desk.press('Add a column to class');
  await desk.type('Name of the column price of class', 'tough');
  await desk.type('tough of fighter', '1');
  await desk.isAccessible();

  await paste(desk, MISHAPS);
  await expect(page.getByRole('list', { name: 'The table of mishap' })).toContainText(/16\.7%.*33\.3%.*50%/s);
  await desk.isAccessible();
  await desk.press('Move mishap up');
  await expect(page.locator('.rule .sentence').last()).toHaveText("For each member, gain hp equal to the lodging's heals.");
  await expect(page.getByRole('button', { name: 'Move mishap up' })).toBeFocused();
  await desk.press('Edit recover');
  await desk.knob('Amount of recover, step 1').press('End');
  await page.keyboard.type(' + tou');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page.locator('.completion')).toContainText('2 at the start for hero');
  await page.keyboard.press('Enter');

  await desk.tab('Party');
  await desk.press('Add a member');
  await desk.type('Name of newcomer', 'sage');
  await desk.pick('sage class', 'wizard');
  await desk.tab('Plans');
  await desk.pick('What the intent is about', 'Bunk');
  await desk.type('The worth', '5sp');
  await expect(desk.knob('Intent 1')).toBeVisible();
  await desk.finished();

  desk.write('town.yaml', await desk.saved('blank.yaml'));
  expect(desk.read('town.yaml')).toBe(TOWN);
  desk.command('run', 'town.yaml', '--out', 'o', '--no-charts');
  await desk.press('Take away');
  expect(String(await desk.downloaded('summary.csv'))).toBe(desk.read('o/summary.csv'));
});

test('a mistake shows at its control over the last answer, and a table marks its gaps and overlaps', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.finished();
  await page.locator('[data-rule=sleep]').first().click();
  await desk.type('Results of sleep, row 2', '3-6');
  await expect(page.locator('.rolls')).toContainText('No row has 2.');
  await expect(page.locator('.rolls')).toContainText('This row overlaps 6+.');
  await page.keyboard.press('Control+z');
  await expect(desk.knob('Results of sleep, row 2')).toHaveValue('2-5');
  await desk.type('Amount of sleep, row 2, step 1', 'bed.hels');
  await expect(page.locator('.rule.is-open')).toContainText('id you mean heals?');
  await expect(desk.answer).toContainText('best buy');
  await desk.type('Amount of sleep, row 2, step 1', '2-12');
  await page.locator('.rule.is-open').getByRole('button', { name: 'Write 2d6' }).click();
  await expect(desk.knob('Amount of sleep, row 2, step 1')).toHaveValue('2d6');
  await desk.finished();
});

test('a name is carried everywhere, and a removal says first what uses it', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.tab('Game');
  await desk.type('Name of hp', 'hit points');
  await expect(desk.knob('Name of hit_points')).toBeVisible();
  await desk.press('Remove max_hp');
  await expect(page.getByRole('dialog')).toContainText('the value “hit points”');
  await desk.press('Keep it');
  await desk.tab('Plans');
  await desk.type('Name of inn', 'The "Pony" Inn');
  await expect(desk.knob('Intent 1')).toHaveValue('\'The "Pony" Inn\'.days < tent.days');
  await desk.press('Remove tent');
  await desk.press('Remove it');
  await expect(desk.knob('Intent 1')).toBeHidden();
  await desk.finished();
  expect(await desk.saved('own-rules.yaml')).toBe(OWN['own-rules.yaml'].replace(/(?<![_a-z])hp/g, 'hit_points'));
});

test('a change to built-in rules becomes an extends, and goes when it is taken back', async ({ desk, page }) => {
  await desk.open({ 's.yaml': LIFESTYLES });
  await desk.tab('Game');
  await desk.tab('Each day');
  await page.getByRole('switch', { name: 'Play infection' }).click();
  await expect(page.locator('.rule.is-off')).toHaveCount(1);
  expect(await desk.saved('s.yaml')).toBe(LIFESTYLES.replace('rules: needs', 'rules:\n  extends: needs\n  rules:\n    infection: null'));
  await page.getByRole('switch', { name: 'Play infection' }).click();
  await expect(page.locator('.rule.is-off')).toHaveCount(0);
  expect(await desk.saved('s.yaml')).toBe(LIFESTYLES);
});

test('what is pasted stays text, and what cannot be read says why', async ({ desk, page }) => {
  page.on('dialog', () => expect('a script ran').toBe(''));
  await desk.open(OWN);
  await desk.tab('Game');
  await paste(desk, 'Bed,Price\n<img src=x onerror=alert(1)> a: #b,3sp\n');
  await expect(desk.knob('price of <img src=x onerror=alert(1)> a: #b')).toHaveValue('3sp');
  await expect(page.locator('main img')).toHaveCount(0);
  await desk.press('Paste a table');
  for (const [text, why] of [['Bed\tPrice\ncot\t#REF!', '#REF!'], ['a\t1\n'.repeat(1100), '1,000 rows']]) {
    await page.getByRole('textbox', { name: 'The table' }).fill(text);
    await expect(page.getByRole('dialog').locator('.banner')).toContainText(why);
  }
});

test('a price has one knob, which comes first, keeps its coin, and shows its own mistakes', async ({ desk, page }) => {
  await desk.open({ 's.yaml': `${shipped('hospital.yaml')}runs: 5k\n` });
  const first = page.locator('.group').first();
  await expect(first.getByRole('textbox', { name: 'hospital price' })).toHaveValue('50cr');
  await desk.type('Find a knob', 'hospital price');
  await expect(page.locator('.knob')).toHaveCount(1);
  await desk.type('hospital price', '40');
  await expect(desk.knob('hospital price')).toHaveValue('40cr');
  await desk.type('hospital price', 'half');
  await expect(page.locator('.knob')).toContainText('half is not declared');
  await page.keyboard.press('Control+z');
  await expect(desk.knob('hospital price')).toHaveValue('40cr');
  await desk.type('hospital price', '50%');
  await expect(page.locator('.knob')).toContainText('no amount of money');
  await desk.type('hospital price', '50cr');
  await page.getByRole('link', { name: 'all scenarios' }).click();
  await page.getByRole('link', { name: 'Is a lifestyle worth its price?' }).click();
  await expect(desk.knob('Find a knob')).toHaveValue('');
  await desk.type('lifestyle basic price', '9');
  await desk.press('Reset lifestyle basic price to 10p');
  await expect(desk.state).toContainText('no changes');
  await page.getByRole('link', { name: 'all scenarios' }).click();
  await expect(page.getByRole('link', { name: 'Is a lifestyle worth its price?' })).toHaveCount(1);
});

test('a new row goes above the one that always applies, and a row that cannot win says so', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.tab('Plans');
  await desk.press('Add a row to tent');
  await expect(desk.knob('When tent, row 2 applies')).toBeVisible();
  await page.getByLabel('Add a pick to tent, row 1').selectOption('bed');
  await expect(page.getByText('This row never applies')).toBeVisible();
  await desk.type('When tent, row 1 applies', 'hp < 3');
  await expect(page.getByText('This row never applies')).toBeHidden();
});

test('a table that nothing names is asked about', async ({ desk }) => {
  const rules = 'rules:\n  member: { hp: 0 }\n  choices: { bed: prices.csv }\n  rules: { rest: hp += bed.heals }\n  metrics: { hp: hp }\ndays: 1\nruns: 1k\n';
  await desk.open({ 's.yaml': rules, 'prices.csv': 'bed,heals\ncot,1\n' });
  await desk.press('Text');
  await desk.add('prices (1).csv', 'bed,heals\ncot,77\n');
  await desk.press('It replaces prices.csv');
  await expect(desk.answer).toContainText('77');
});

test('Undo in the text leaves the caret at the change, and a reload keeps the question and its answer', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.press('Text');
  await desk.text.fill(OWN['s.yaml'].replace('days: 30', 'days: 9'));
  await page.keyboard.press('Control+z');
  await expect(desk.text).toHaveValue(OWN['s.yaml']);
  expect(await desk.text.evaluate(it => it.value.slice(0, it.selectionStart))).toMatch(/days: 30$/);
  await desk.tab('Sweep');
  await desk.type('What a day saved is worth', '1gp');
  await expect(page.getByRole('status')).toBeHidden();
  const before = await desk.answer.innerText();
  await page.reload();
  await expect(desk.knob('What a day saved is worth')).toHaveValue('1gp');
  await expect.poll(() => desk.answer.innerText()).toBe(before);
});

test('many long questions leave the page live, each tab says that it is working, and a rough answer comes first @served', async ({ desk, page }) => {
  await desk.open({ ...OWN, 's.yaml': OWN['s.yaml'].replace('20k', '100000M') });
  await desk.tab('Sweep');
  await desk.press('Sweep');
  await expect(page.getByRole('status')).toContainText('Rough so far');
  for (const [tab, action] of [['Guesses', 'Try the guesses'], ['Balance', 'Balance'], ['Best play', 'Search'], ['Rules', 'Check the rules']]) {
    await desk.tab(tab);
    await desk.press(action);
  }
  await expect(page.locator('.is-working')).toHaveCount(5);
  await expect(page.getByText('Waiting for another question')).toBeVisible();
  await desk.type('days', '9');
  await expect(desk.state).toContainText('not saved');
});

test('a pasted row may have two effects, one that is not understood is pointed out, and a mishap adds to a burden', async ({ desk, page }) => {
  await desk.open({ 's.yaml': shipped('starters/blank.yaml').replace('hp: hp\n', 'hp: { value: hp, better: lower }\n').replaceAll('hp', 'dread') });
  await desk.tab('Game');
  await desk.tab('Each day');
  await desk.pick('Add a rule: each day', 'A chance of a mishap');
  await desk.press('Paste a table');
  await desk.knob('The table').fill('d2 Night\n1 Brawl: +1 dread and pay 2 sp\n2 A kind face: dread drops by 1\n');
  await expect(page.getByRole('dialog')).toContainText('dread += 1; purse -= 2sp');
  await expect(page.getByRole('dialog')).toContainText('there is a number in that of 2.');
  await desk.press('Close');
  expect(await desk.saved('s.yaml')).toContain('dread += d4');
});
