// Times a slider's move to the frame that shows its answer, on `lifestyles.yaml`.
// After `cargo build --release` and `web/build`: node web/bench/slider.js

import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { browserOptions, host, releaseBinary, root, serve } from '../tests/homes.js';

const MOVES = 40;

/** Runs in the page. Every stop of this slider gives another cost, and so another table. */
function timeOneMove(stop) {
  const slider = document.querySelector('[type=range][aria-label="lifestyle basic price"]');
  const cost = () => [...document.querySelectorAll('[aria-label="The plans side by side"] tr')]
    .find(row => row.cells[0].textContent === 'basic').cells[1].textContent;
  const [before, start] = [cost(), performance.now()];
  return new Promise(resolve => {
    const watcher = new MutationObserver(() => {
      if (cost() === before || !document.querySelector('.basis').textContent.includes('4,096')) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    watcher.observe(document.body, { subtree: true, childList: true });
    slider.value = stop;
    slider.dispatchEvent(new Event('input', { bubbles: true }));
  });
}

async function measure(name, browser, address) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${address}#example=lifestyles.yaml`);
  await page.getByRole('status').getByText('Finished', { exact: true }).waitFor();
  // A pause lets the full run start, so that the next move has to cancel it.
  for (const [manner, pause] of [['while dragging', 0], ['after a pause', 400]]) {
    const times = [];
    for (let move = 0; move < MOVES; move++) {
      times.push(await page.evaluate(timeOneMove, 1 + move * 7 % 20));
      await page.waitForTimeout(pause);
    }
    times.sort((a, b) => a - b);
    const [median, slow] = [.5, .9].map(share => times[share * MOVES].toFixed(0));
    console.log(`${name}, ${manner}: ${median} ms at the median, and ${slow} ms for nine moves in ten`);
  }
  await page.close();
}

const [browser, served] = [await chromium.launch(browserOptions), await serve(join(root, 'scenarios'), releaseBinary)];
await measure('served', browser, served.address).finally(served.stop);
const site = await host();
await measure('site', browser, site.address).finally(site.stop);
await browser.close();
