// Times an edit in the game's editor, from Enter to the frame that shows its first answer.
// After `cargo build --release` and `web/build`: node web/bench/editor.js

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { browserOptions, host, releaseBinary, root, serve } from '../tests/homes.js';

const EDITS = 15;
const shipped = name => readFileSync(join(root, 'scenarios', name), 'utf8');
const options = Array.from({ length: 300 }, (_, n) => `      bed ${n}: { price: ${n + 1}sp, heals: d${2 + n % 9} }\n`).join('');
const withBeds = list => shipped('starters/blank.yaml').replace('  metrics:', `  choices:\n    bed:\n${list}  rules:\n    rest: purse -= bed.price; spent += bed.price; hp += bed.heals\n  metrics:`);

/** Each is a scenario, the cell to change, and its coin. */
const GAMES = {
  'a small game': [withBeds(options.split('\n').slice(0, 3).join('\n') + '\n'), 'price of bed 0', 'sp'],
  '300 options': [withBeds(options), 'price of bed 0', 'sp'],
  victorian: [shipped('physician.yaml'), 'price of rooms', 'd'],
};

/** Runs in the page. Every price gives other figures. */
function timeOneEdit([label, text]) {
  const field = document.querySelector(`[aria-label="${label}"]`);
  const figures = () => document.querySelector('article table.figures:not(.finding *)').textContent;
  const [before, start] = [figures(), performance.now()];
  return new Promise(resolve => {
    const watcher = new MutationObserver(() => {
      if (figures() === before) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    watcher.observe(document.body, { subtree: true, childList: true });
    field.value = text;
    field.dispatchEvent(new Event('change', { bubbles: true }));
  });
}

async function measure(name, browser, address, folder) {
  for (const [game, [text, label, coin]] of Object.entries(GAMES)) {
    const [page, times] = [await browser.newPage({ viewport: { width: 1440, height: 900 } }), []];
    writeFileSync(join(folder, 's.yaml'), text.replace(/^runs:.*\n/m, '') + 'runs: 20k\n');
    await page.goto(`${address}#start`);
    await page.getByLabel('Open files').setInputFiles(join(folder, 's.yaml'));
    for (const tab of ['Game', 'Choices']) await page.getByRole('tab', { name: tab, exact: true }).click();
    for (let edit = 0; edit < EDITS; edit++) {
      await page.getByRole('status').getByText('Finished', { exact: true }).waitFor();
      await page.waitForTimeout(400);
      times.push(await page.evaluate(timeOneEdit, [label, `${3 + 2 * edit}${coin}`]));
    }
    console.log(`${name}, ${game}: ${times.sort((a, b) => a - b)[EDITS >> 1].toFixed(0)} ms at the median`);
    await page.close();
  }
}

const folder = mkdtempSync(join(tmpdir(), 'respite-'));
const [browser, served] = [await chromium.launch(browserOptions), await serve(folder, releaseBinary)];
await measure('served', browser, served.address, folder).finally(served.stop);
const site = await host();
await measure('site', browser, site.address, folder).finally(site.stop);
await browser.close();
rmSync(folder, { recursive: true });
