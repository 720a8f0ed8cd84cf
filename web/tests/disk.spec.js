import { LIFESTYLES, OWN, expect, test } from './desk.js';

test('a saved file differs only in the value that was turned @served', async ({ desk, page }) => {
  const asSaved = `\ufeff${LIFESTYLES.replaceAll('\n', '\r\n')}`;
  await desk.open({ 's.yaml': asSaved });
  await page.getByRole('slider', { name: 'purse' }).press('ArrowLeft');
  await desk.press('Save');
  await expect(page.getByText('s.yaml · saved')).toBeVisible();
  expect(desk.read('s.yaml')).toBe(asSaved.replace('£100', '£95'));
});

test('a change on disk is followed, and a clash is the user’s to settle @served', async ({ desk, page }) => {
  await desk.open(OWN);
  await desk.finished();
  const days = page.getByRole('textbox', { name: 'days', exact: true });
  const withDays = count => OWN['s.yaml'].replace('days: 30', `days: ${count}`);
  desk.write('s.yaml', withDays(20));
  await expect(days).toHaveValue('20');
  await desk.type('days', '15');
  await expect(page.getByText('s.yaml · not saved')).toBeVisible();
  desk.write('s.yaml', withDays(25));
  await desk.press('Save');
  await desk.press('Take the disk’s');
  await expect(days).toHaveValue('25');
  await desk.press('Undo');
  await expect(days).toHaveValue('15');
  desk.write('s.yaml', withDays(26));
  await desk.press('Keep mine');
  expect(desk.read('s.yaml')).toBe(withDays(26));
  await desk.press('Save');
  await expect.poll(() => desk.read('s.yaml')).toBe(withDays(15));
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
  await expect(page.getByText('my game/my game.yaml · saved')).toBeVisible();
  expect(desk.command('run', 'my game/my game.yaml', '--runs', '1k', '--no-charts')).toContain('Tent or inn?');
});
