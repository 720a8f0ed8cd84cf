// Times best play on the static site with two workers against one, and checks that they say the same.
// After `web/build`: node web/bench/crew.js

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { browserOptions, host, root } from '../tests/homes.js';

const PAIRS = 3;
const project = { main: 's.yaml', files: { 's.yaml': readFileSync(join(root, 'scenarios/lifestyles.yaml'), 'utf8') } };
const study = { kind: 'optimize', aim: { worth: '£1' }, wants: null, forbidden: [], effort: 0.1 };

/** Runs in the page. */
async function timed(request) {
  const [{ home }, start, replies] = [await import('./home.js'), performance.now(), []];
  await home.ask(request, reply => replies.push(reply));
  return { ms: performance.now() - start, answer: replies.findLast(it => it.reply === 'answer') };
}

const [browser, site] = [await chromium.launch(browserOptions), await host()];
const pages = await Promise.all([1, 2].map(async value => {
  const page = await browser.newPage();
  await page.addInitScript(value => Object.defineProperty(navigator, 'hardwareConcurrency', { value }), value);
  await page.goto(site.address);
  await page.getByRole('heading', { name: 'Start your own' }).waitFor();
  return page;
}));
const ratios = [];
for (let pair = 0; pair < PAIRS; pair++) {
  const one = await pages[0].evaluate(timed, { ask: 'study', study, project });
  const two = await pages[1].evaluate(timed, { ask: 'study', study, project });
  assert.ok(one.answer);
  assert.deepEqual(two.answer, one.answer);
  console.log(`${(one.ms / 1000).toFixed(1)} s against ${(two.ms / 1000).toFixed(1)} s`);
  ratios.push(one.ms / two.ms);
}
console.log(`Two workers are ${ratios.sort((a, b) => a - b)[PAIRS >> 1].toFixed(2)} times as fast as one`);
await Promise.all([browser.close(), site.stop()]);
