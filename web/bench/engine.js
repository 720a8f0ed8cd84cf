// Times the engine as WebAssembly against the native one with AVX2, each on one thread.
// After `cargo build --release` and `web/build`: node web/bench/engine.js

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { browserOptions, host, releaseBinary, root, serve } from '../tests/homes.js';

const PAIRS = 7;

Object.assign(process.env, { RESPITE_SIMD: 'avx2', RAYON_NUM_THREADS: '1' });
const [browser, served, site] = [await chromium.launch(browserOptions), await serve(root, releaseBinary), await host()];
const pages = await Promise.all([served, site].map(async ({ address }) => {
  const page = await browser.newPage();
  await page.goto(address);
  await page.getByRole('heading', { name: 'Start your own' }).waitFor();
  return page;
}));

/** Runs in the page. */
async function timeOneShare(request) {
  const { home } = await import('./home.js');
  const start = performance.now();
  await home.ask(request, ({ reply }) => console.assert(reply === 'share'));
  return performance.now() - start;
}

for (const [path, to] of [['benches/convalescence.yaml', 2e6], ['scenarios/lifestyles.yaml', 5e5], ['scenarios/physician.yaml', 5e5]]) {
  const request = { ask: 'share', from: 0, to, project: { main: 's.yaml', files: { 's.yaml': readFileSync(join(root, path), 'utf8') } } };
  const ratios = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    const native = await pages[0].evaluate(timeOneShare, request);
    ratios.push(await pages[1].evaluate(timeOneShare, request) / native);
  }
  console.log(`${path}: WebAssembly takes ${ratios.sort((a, b) => a - b)[PAIRS >> 1].toFixed(2)} times as long`);
}
await Promise.all([browser.close(), served.stop(), site.stop()]);
