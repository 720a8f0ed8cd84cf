import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LIFESTYLES, OWN, expect, test } from './desk.js';

test('a saved file differs only in the value that was turned @served', async ({ desk, page }) => {
  const asSaved = `\ufeff${LIFESTYLES.replaceAll('\n', '\r\n')}`;
  await desk.open({ 's.yaml': asSaved });
  await page.getByRole('slider', { name: 'purse' }).press('ArrowLeft');
  await desk.press('Save');
  await expect(page.getByText('s.yaml · saved')).toBeVisible();
  expect(desk.read('s.yaml')).toBe(asSaved.replace('£100', '£95'));
});

const withDays = count => OWN['s.yaml'].replace('days: 30', `days: ${count}`);

test('Undo leaves alone what came from the disk @served', async ({ desk }) => {
  await desk.open(OWN);
  await desk.press('Text');
  await desk.type('days', '15');
  await desk.type('chill percent', '20');
  const outside = Object.fromEntries(Object.entries(OWN).map(([path, text]) => [path, `${text}# from an editor\n`]));
  Object.entries(outside).forEach(([path, text]) => desk.write(path, text));
  await expect.poll(async () => Object.values(await desk.texts()).every(text => text.includes('editor'))).toBe(true);
  await desk.press('Undo');
  await desk.press('Undo');
  await expect.poll(() => desk.texts()).toEqual(outside);
  await desk.type('days', '16');
  await desk.press('Save');
  await expect(desk.state).toHaveText('s.yaml · saved');
  expect([desk.read('s.yaml'), desk.read('own-rules.yaml')]).toEqual([`${withDays(16)}# from an editor\n`, outside['own-rules.yaml']]);
});

test('changes to different lines merge, even when Save comes before the page has seen them @served', async ({ desk }) => {
  await desk.open({ 's.yaml': LIFESTYLES });
  await desk.type('lifestyle basic price', '12p');
  await expect(desk.state).toContainText('not saved');
  desk.write('s.yaml', `# above\n${LIFESTYLES}# below\n`);
  await desk.press('Save');
  await expect(desk.state).toHaveText('s.yaml · saved');
  expect(desk.read('s.yaml')).toBe(`# above\n${LIFESTYLES}set:\n  lifestyle.basic.price: 12p\n# below\n`);
});

test('a clash is shown, and the side that was not taken can be brought back @served', async ({ desk, page }) => {
  await desk.open(OWN);
  desk.write('s.yaml', withDays(20));
  await expect(desk.knob('days')).toHaveValue('20');
  await desk.type('days', '15');
  await expect(desk.state).toContainText('not saved');
  desk.write('s.yaml', `${withDays(25)}# no clash\n`);
  await desk.press('Save');
  await expect(page.getByRole('row', { name: /Line \d+ days: 15.* days: 25/ })).toBeVisible();
  await desk.isAccessible();
  await desk.press('Keep mine');
  await desk.press('Save');
  await expect(desk.state).toHaveText('s.yaml · saved');
  expect(desk.read('s.yaml')).toBe(`${withDays(15)}# no clash\n`);
  await page.reload();
  await desk.press('Set aside (2)');
  await desk.isAccessible();
  await page.getByRole('region', { name: 's.yaml: The disk’s' }).getByRole('button', { name: 'Bring it back' }).click();
  await expect(desk.knob('days')).toHaveValue('25');
  desk.write('s.yaml', withDays(26));
  await desk.press('Take the disk’s');
  await expect(desk.knob('days')).toHaveValue('26');
  await expect(desk.state).toHaveText('s.yaml · saved');
  await desk.press('Undo');
  await expect(desk.knob('days')).toHaveValue('25');
});

test('a save that an editor writes over is set aside, and one that it builds on is not @served', async ({ desk, page }) => {
  await desk.open(OWN);
  for (const [days, outside, count] of [['15', withDays(15), 0], ['16', OWN['s.yaml'], 1]]) {
    await desk.type('days', days);
    await desk.press('Save');
    await expect(desk.state).toHaveText('s.yaml · saved');
    desk.write('s.yaml', outside.replace('20k', `${days}k`));
    await expect(page.getByText(`${days},000 runs`).first()).toBeVisible();
    await expect(page.getByRole('button', { name: 'Set aside' })).toHaveCount(count);
  }
});

test('a file that is deleted on disk is not saved, and can be saved again @served', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.finished();
  Object.keys(OWN).forEach(path => rmSync(join(desk.folder, path)));
  await expect(page.getByRole('alert')).toContainText('s.yaml and own-rules.yaml can no longer be found');
  await page.reload();
  await expect(desk.state).toContainText('not saved');
  await desk.press('Save');
  await expect(desk.state).toHaveText('s.yaml · saved');
  Object.keys(OWN).forEach(path => expect(desk.read(path)).toBe(OWN[path]));
});

test('a save that fails changes no file, and says why @served', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.type('days', '15');
  await desk.type('chill percent', '20');
  chmodSync(join(desk.folder, 'own-rules.yaml'), 0o444);
  await desk.press('Save');
  await expect(page.getByRole('alert')).toContainText('own-rules.yaml is read-only');
  await expect(desk.state).toContainText('not saved');
  Object.keys(OWN).forEach(path => expect(desk.read(path)).toBe(OWN[path]));
});

test('a game saved from its link lands one folder deep, and the start page lists it @served', async ({ desk, page }) => {
  await desk.open({ 'a/b/s.yaml': OWN['s.yaml'], 'a/b/own-rules.yaml': OWN['own-rules.yaml'] });
  await desk.finished();
  await desk.press('Take away');
  await page.goto(await page.getByLabel('A link that holds').inputValue());
  await expect(desk.state).toContainText('no changes');
  await desk.press('Save');
  await desk.type('Name', 'own-rules');
  await expect(page.getByRole('alert')).toContainText('Give another name');
  await desk.type('Name', 'copy');
  await expect(desk.state).toHaveText('copy/copy.yaml · saved');
  await page.getByRole('link', { name: 'all scenarios' }).click();
  await expect(page.getByRole('link', { name: 'copy/copy.yaml' })).toBeVisible();
  expect(desk.read('copy/own-rules.yaml')).toBe(OWN['own-rules.yaml']);
});

test('work outlives a stopped server @served', async ({ desk, page }) => {
  desk.mayLoseServer = true;
  await desk.open(OWN);
  await desk.finished();
  await desk.press('Text');
  await desk.home.stop();
  await desk.text.fill(`${OWN['s.yaml']}# typed while it was down\n`);
  await expect(page.getByRole('alert')).toContainText('The server has stopped');
  await desk.start();
  await desk.open(OWN);
  await desk.press('Save');
  await expect.poll(() => desk.read('s.yaml')).toContain('# typed while it was down');
});

test('an empty folder opens the gallery, and a blank game is saved where the command runs it @served', async ({ desk, page }) => {
  await page.goto(desk.home.address);
  await page.getByRole('link', { name: 'A game of your own' }).click();
  await desk.finished();
  await desk.press('Save');
  await desk.type('Name', 'my game');
  await expect(page.getByText('my game.yaml · saved')).toBeVisible();
  expect(desk.command('run', 'my game.yaml', '--runs', '1k', '--no-charts')).toContain('My game');
});
