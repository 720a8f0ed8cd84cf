// The main flows in WebKit and Firefox, on both homes. `.ci/elsewhere browsers` runs them.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { deflateSync } from 'node:zlib';
import { binary, host, root, serve } from '../tests/homes.js';
import { BROWSERS, Browser, until } from './driver.js';

const starter = name => readFileSync(join(root, 'scenarios/starters', name), 'utf8');
const FILES = { 's.yaml': `${starter('own.yaml')}runs: 20k\nsearch: { worth: 1gp, effort: 0.1 }\n`, 'own-rules.yaml': starter('own-rules.yaml') };
const ENDLESS = `days: 10000
rules:
  party: { n: 0 }
  rules: { spin: { repeat: 1000, do: { repeat: 1000, do: n = (n + d6) % 7 } } }
  metrics: { n: n }`;

const linkTo = files => `#v1.${deflateSync(JSON.stringify({ main: 's.yaml', files })).toString('base64url')}`;

/** The clock ticks, a hundred to the second, that a process and all its children have used. */
function ticksUnder(pid) {
  const threads = readdirSync(`/proc/${pid}/task`);
  const children = threads.flatMap(id => readFileSync(`/proc/${pid}/task/${id}/children`, 'utf8').match(/\d+/g) ?? []);
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13).map(Number);
  return children.reduce((sum, child) => sum + ticksUnder(child), user + system);
}

for (const [name, isSite] of Object.keys(BROWSERS).flatMap(name => [[name, false], [name, true]])) {
  describe(`${name}, ${isSite ? 'static' : 'served'}`, () => {
    const folder = mkdtempSync(join(tmpdir(), 'respite-'));
    let browser, home;
    const open = async files => {
      await browser.open(home.address + linkTo(files));
      await browser.press('Answer');
      await browser.press('Knobs');
    };
    const answersAs = (...line) => {
      const { finding } = JSON.parse(execFileSync(binary, [...line, '--json'], { cwd: folder, encoding: 'utf8' }));
      return browser.shows('article', finding[0].replaceAll('`', ''));
    };

    before(async () => {
      Object.entries(FILES).forEach(([path, text]) => writeFileSync(join(folder, path), text));
      [browser, home] = [await Browser.start(name), await (isSite ? host() : serve(folder))];
    });

    after(async () => {
      await Promise.all([browser?.stop(), home?.stop()]);
      rmSync(folder, { recursive: true });
    });

    it('opens an example from the start page, and draws its picture', async () => {
      await browser.open(home.address);
      await browser.shows('h2', 'Examples');
      await browser.use('a', await browser.run(() => [...document.querySelectorAll('a')].find(it => it.textContent.includes('A small game')).textContent.trim()),
        (_, path) => browser.send('POST', `${path}/click`, {}));
      await until(() => browser.run(() => document.querySelector('article svg, article img')?.getBoundingClientRect().height > 100), 'a picture');
    });

    it('gives the figures of the terminal, follows a knob, undoes it, and keeps the work over a reload', async () => {
      await open(FILES);
      await answersAs('run', 's.yaml');
      await browser.type('bed inn price', '2sp');
      await answersAs('run', 's.yaml', '--set', 'bed.inn.price=2sp');
      await browser.press('Undo');
      await answersAs('run', 's.yaml');
      await browser.type('days', '17');
      await browser.shows('article', '17 days');
      await browser.send('POST', '/refresh', {});
      await browser.shows('article', '17 days');
    });

    it('changes the game in its grid, and shows a mistake at its field', async () => {
      await open(FILES);
      await browser.press('Game');
      await browser.press('Choices');
      await browser.type('price of inn', 'half');
      await browser.shows('li.error', 'half');
      await browser.type('price of inn', '3sp');
      await answersAs('run', 's.yaml', '--set', 'bed.inn.price=3sp');
    });

    it('finds the best play of the terminal, and prints the book', async () => {
      await open(FILES);
      await browser.press('Best play');
      await browser.press('Search');
      await answersAs('optimize', 's.yaml');
      await browser.press('Rules');
      await browser.shows('article', 'Downtime is over when');
    });

    it('makes a link that opens the same work', async () => {
      await open(FILES);
      await browser.type('days', '19');
      await browser.shows('article', '19 days');
      await browser.press('Take away');
      const link = await until(() => browser.run(() => [...document.querySelectorAll('dialog input, dialog textarea')].find(it => it.value.includes('#v1.')).value), 'a link');
      await browser.open(home.address + new URL(link).hash);
      await browser.shows('article', '19 days');
    });

    it('leaves no core busy once a job is cancelled', async () => {
      await open({ 's.yaml': ENDLESS });
      await pause(3000);
      await browser.press('Cancel');
      await browser.shows('[role=status]', 'Cancelled');
      // The browser may go on optimising the engine for a while. The job itself would take days.
      await until(async () => {
        const start = ticksUnder(process.pid);
        await pause(4000);
        return ticksUnder(process.pid) - start < 60;
      }, 'the cores to rest');
    });
  });
}
