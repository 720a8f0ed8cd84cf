// Tables in every format, and the buttons that mend a spelling.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './desk.js';
import { root } from './homes.js';

const TABLES = ['xlsx-prices.xlsx', 'ods-prices.ods', 'markdown-prices.md', 'tsv-table.tsv', 'foundry-table.json', 'fivetools-table.json'];
const sample = name => readFileSync(join(root, 'tests/cases/values', name));

for (const table of TABLES.map(name => `sheet-${name}`)) {
  test(`${table} opens, gives the terminal's figures, and is saved with no byte changed`, async ({ desk, page }) => {
    const scenario = String(sample(table.replace(/\.\w+$/, '.yaml'))).replace(/^runs:.*\n/m, '');
    await desk.open({ 's.yaml': `${scenario}runs: 500\n`, [table]: sample(table) });
    await desk.type('days', '11');
    await expect(desk.answer).toContainText('11 days');
    await desk.finished();
    let saved = 's.yaml';
    if (desk.isSite) {
      desk.write(saved = 's.zip', await desk.downloaded('Save'));
      await page.getByRole('link', { name: 'all scenarios' }).click();
      await page.getByLabel('Open files').setInputFiles(join(desk.folder, saved));
      await expect(desk.answer).toContainText('11 days');
      await desk.finished();
    } else {
      await desk.press('Save');
      await expect.poll(() => desk.read(saved)).toContain('days: 11');
      expect(readFileSync(join(desk.folder, table))).toEqual(sample(table));
    }
    desk.command('run', saved, '--no-charts', '--out', 'o');
    await desk.press('Take away');
    expect(await desk.downloaded(table)).toEqual(sample(table));
    expect(String(await desk.downloaded('plans.csv'))).toBe(desk.read('o/plans.csv'));
  });
}

test('a spelling with two readings has a button for each, in the rules and in a table', async ({ desk, page }) => {
  const scenario = 'rules:\n  party: { x: 0 }\n  choices: { bed: beds.csv }\n  rules:\n    a: x = bed.price + (2-12) # stays\n  metrics: { x: x }\ndays: 1\nruns: 100k\n';
  await desk.open({ 's.yaml': scenario, 'beds.csv': 'bed;price\r\ninn;1,500\r\n' });
  await desk.isAccessible();
  await desk.press('Write 1500');
  await desk.press('Write 2 - 12');
  await expect(desk.answer).toContainText('1,490');
  await desk.tab('s.yaml');
  await expect(desk.text).toHaveValue(scenario.replace('2-12', '2 - 12'));
  await desk.press('Undo');
  await expect(page.getByRole('button', { name: 'Write 2d6' })).toBeVisible();
});
