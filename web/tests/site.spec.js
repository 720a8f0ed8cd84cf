import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { OWN, expect, shipped, test } from './desk.js';
import { root, target } from './homes.js';

/** The two homes' logarithms may differ in the last bit, which only a margin can show. */
const figures = csv => String(csv).replace(/\d+\.\d{10,}/g, number => Number(number).toPrecision(10));

/** A scenario's files: itself, and the rulebook under `games/` that it names, if any. */
const withRules = text => {
  const rules = text.match(/games\/\S+\.yaml/)?.[0];
  return { 's.yaml': text, ...rules && { [rules]: shipped(rules) } };
};

/** The flag for the party that the page starts with. */
const firstParty = text => text.match(/^parties:\n +(\w+)/m)?.slice(1).flatMap(name => ['--party', name]) ?? [];

for (const name of readdirSync(join(root, 'scenarios')).filter(it => it.endsWith('.yaml'))) {
  test(`${name} gives the native figures @site`, async ({ desk }) => {
    const text = `${shipped(name).replace(/^runs: .*\n/m, '')}runs: 70001\n`;
    await desk.open(withRules(text));
    await desk.finished();
    const { finding } = JSON.parse(desk.command('run', 's.yaml', ...firstParty(text), '--json', '--no-charts', '--out', 'o'));
    for (const sentence of finding) await expect(desk.answer).toContainText(sentence);
    await desk.press('Take away');
    for (const file of ['summary.csv', 'differences.csv', 'distribution.csv', 'ledger.csv']) {
      expect(figures(await desk.downloaded(file)), file).toBe(figures(desk.read(`o/${file}`)));
    }
  });
}

test('an expert learns the town just as it does natively @site', async ({ desk }) => {
  await desk.open(withRules(`${shipped('town.yaml').replace(/^runs: .*\n/m, '')}runs: 3000\nsearch: { effort: 0.01 }\n`));
  await desk.tab('Best play');
  await desk.press('Search');
  const { finding } = JSON.parse(desk.command('optimize', 's.yaml', '--party', 'poor', '--json', '--no-charts', '--out', 'o'));
  for (const sentence of finding) await expect(desk.answer).toContainText(sentence.replaceAll('`', ''), { timeout: 90_000 });
  await desk.press('Take away');
  for (const file of ['options.csv', 'players.csv', 'who.csv', 'rows.csv', 'habits.csv']) {
    expect(String(await desk.downloaded(file)), file).toBe(String(desk.read(`o/${file}`)));
  }
});

test('the site is under 2.6 MB with gzip @site', () => {
  const files = readdirSync(join(target, 'site'), { recursive: true, withFileTypes: true }).filter(it => it.isFile());
  const sizes = files.map(it => gzipSync(readFileSync(join(it.parentPath, it.name))).length);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(2_600_000);
});

test('once loaded, it works with its host gone @site', async ({ desk, page }) => {
  desk.mayLoseServer = true;
  await desk.open(OWN);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await desk.home.stop();
  await page.reload();
  await desk.type('days', '19');
  await expect(desk.answer).toContainText('20,000 runs of each plan. A run is one party playing through up to 19 days');
});

test('files can be dropped in, and a missing table added later @site', async ({ desk, page }) => {
  const drop = files => page.evaluate(files => {
    const dataTransfer = new DataTransfer();
    Object.entries(files).forEach(([name, text]) => dataTransfer.items.add(new File([text], name)));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
  await page.goto(desk.home.address);
  await expect(page.getByRole('heading', { name: 'Examples' })).toBeVisible();
  await drop({ 'book.yaml': 'choices: { meal: lists/meals.csv }\nmetrics: { fills: meal.fills }', 's.yaml': 'rules: book.yaml\nruns: 10' });
  await expect(page.getByText('cannot read lists/meals.csv')).toBeVisible();
  await drop({ 'meals.csv': 'meal,fills\nstew,41\n' });
  await expect(desk.answer).toContainText('41');
  await drop({ 'notes.docx': '' });
  await expect(page.getByRole('alert')).toContainText('is not a file that Respite reads');
});

test('an engine that breaks down is restarted, and says so, and loses no work @site', async ({ desk, page }) => {
  await page.addInitScript(() => {
    // Asks the real engine for more memory than it can have.
    const fault = 'const encode = TextEncoder.prototype.encode; TextEncoder.prototype.encode = function (text) { return text.includes("d666") ? { length: 2 ** 31 } : encode.call(this, text); };';
    const [RealBlob, isScript] = [Blob, options => options?.type === 'text/javascript'];
    window.Blob = class extends RealBlob {
      constructor(parts, options) {
        super(isScript(options) ? [fault, ...parts] : parts, options);
      }
    };
  });
  await desk.open(OWN);
  await desk.type('days', '21');
  await desk.tab('Dice');
  await desk.type('Rolls, with semicolons between', 'd666');
  await expect(page.getByText('has been restarted')).toBeVisible();
  await desk.type('Rolls, with semicolons between', '3d6');
  await expect(desk.answer).toContainText('10.5 on average');
  await expect(page.getByRole('textbox', { name: 'days', exact: true })).toHaveValue('21');
});
