// Random sequences of all that can happen to a work. Every text carries a marker, which is owed
// to the user until they knowingly discard it. `SEEDS=50 npm test no-loss` tries more.

import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './desk.js';

const STEPS = 60;
const FILES = {
  's.yaml': 'title: start\nrules: book.yaml\nruns: 10\nparty: { n: 1 }\n',
  'book.yaml': 'title: start\nparty: { n: 0 }\nmetrics: { n: n }\n',
};
const PATHS = Object.keys(FILES);

const markersIn = (...texts) => new Set(JSON.stringify(texts).match(/(typed|outside)-\d+-/g));
const titleOf = text => /^title: (.*)$/m.exec(text)[1];
const titled = (text, title) => text.replace(/^title: .*$/m, `title: ${title}`);

/** Counts the requests that can change a file. */
function countRequests() {
  const realFetch = window.fetch;
  window.inFlight = 0;
  window.fetch = async (address, options) => {
    if (/^\{"ask":"(glimpse|run|compare)"/.test(options?.body)) return realFetch(address, options);
    window.inFlight++;
    const response = realFetch(address, options);
    response.then(it => it.clone().text()).catch(() => {}).then(() => setTimeout(() => window.inFlight--, 10));
    return response;
  };
}

class Trial {
  owed = new Set();
  #count = 0;

  constructor(desk, seed) {
    this.desk = desk;
    this.page = desk.page;
    this.state = seed * 7919;
  }

  /** The Lehmer generator. */
  below(limit) {
    this.state = this.state * 48271 % 2147483647;
    return this.state % limit;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  marker(kind) {
    const marker = `${kind}-${this.#count++}-`;
    this.owed.add(marker);
    return marker;
  }

  withComment(text, kind) {
    const lines = text.split('\n');
    return lines.toSpliced(this.below(lines.length), 0, `# ${this.marker(kind)}`).join('\n');
  }

  retitled(text, kind) {
    this.owed.delete(titleOf(text));
    return titled(text, this.marker(kind));
  }

  onDisk(paths = PATHS) {
    return Object.fromEntries(paths.filter(path => existsSync(join(this.desk.folder, path))).map(path => [path, this.desk.read(path)]));
  }

  async settled() {
    await this.page.evaluate(() => dispatchEvent(new Event('focus')));
    await this.page.waitForFunction(() => window.inFlight === 0);
  }

  async pressIfOffered(name) {
    const button = this.page.getByRole('button', { name, exact: true }).first();
    const isOffered = await button.isVisible() && await button.isEnabled();
    if (isOffered) await button.click();
    return isOffered;
  }

  /** For what discards the user's own typing at their wish. It may never discard the disk's. */
  async knowingly(act) {
    await this.settled();
    const before = markersIn(await this.desk.texts());
    await act();
    await this.settled();
    const after = markersIn(await this.desk.texts());
    [...before].filter(it => it.startsWith('typed') && !after.has(it)).forEach(it => this.owed.delete(it));
  }

  async rewrite(path, change) {
    await this.settled();
    await this.desk.rewrite(path, change);
  }

  async save() {
    if (!this.desk.isSite) return this.pressIfOffered('Save');
    await this.desk.downloaded('Save');
    await expect(this.desk.state).toContainText('downloaded');
  }

  anywhere = {
    comment: () => this.rewrite(this.pick(PATHS), text => this.withComment(text, 'typed')),
    retitle: () => this.rewrite(this.pick(PATHS), text => this.retitled(text, 'typed')),
    mistake: () => this.rewrite(this.pick(PATHS), text => text.includes(' }') ? text.replace(' }', ' ]') : text.replace(' ]', ' }')),
    unname: () => this.rewrite('s.yaml', text => text.includes('book.yaml') ? text.replace('book.yaml', 'needs') : text.replace('needs', 'book.yaml')),
    add: async () => {
      const marker = this.marker('typed');
      await this.desk.add('extra.yaml', `${marker}\n`);
      await expect(this.desk.text).toHaveValue(`${marker}\n`);
    },
    field: async () => {
      await this.settled();
      const texts = await this.desk.texts();
      if (Object.values(texts).some(text => text.includes(' ]'))) return;
      await this.desk.tab('Plans');
      await expect(this.desk.knob('Title')).toHaveValue(titleOf(texts['s.yaml']));
      const title = titleOf(this.retitled(texts['s.yaml'], 'typed'));
      await this.desk.knob('Title').fill(title);
      await this.page.keyboard.press(this.pick(['Enter', 'Control+s']));
      await expect.poll(async () => (await this.desk.texts())['s.yaml']).toContain(title);
    },
    undo: () => this.knowingly(() => this.pressIfOffered('Undo')),
    redo: () => this.knowingly(() => this.pressIfOffered('Redo')),
    reset: () => this.knowingly(async () => await this.pressIfOffered('Reset') && this.desk.press('Discard them')),
    reload: async () => {
      await this.page.reload();
      await expect(this.page.getByText(/Mistake|Finished/).first()).toBeVisible();
      if (!await this.desk.text.isVisible()) await this.desk.press('Text');
    },
    save: () => this.save(),
  };

  served = {
    outside: async () => {
      const [path, text] = this.pick(Object.entries(this.onDisk())) ?? [];
      if (!path) return;
      this.desk.write(path, this.below(2) ? this.withComment(text, 'outside') : this.retitled(text, 'outside'));
      if (this.below(2)) await this.save();
    },
    resolve: () => this.pressIfOffered(this.pick(['Keep mine', 'Take the disk’s'])),
    delete: async () => {
      const [path, texts] = [this.pick(PATHS), await this.desk.texts()];
      // What the page never took in is lost by whoever deletes it.
      const seen = markersIn(texts);
      [...markersIn(this.onDisk([path]))].filter(it => !seen.has(it)).forEach(it => this.owed.delete(it));
      if (texts[path] && (path === 's.yaml' || texts['s.yaml'].includes(path))) rmSync(join(this.desk.folder, path), { force: true });
    },
    failedSave: async () => {
      const [before, texts] = [this.onDisk(), await this.desk.texts()];
      const locked = Object.keys(before).findLast(path => path in texts && before[path] !== texts[path]);
      if (!locked) return;
      chmodSync(join(this.desk.folder, locked), 0o444);
      await this.desk.press('Save');
      await expect(this.page.getByText(/nothing was saved/i)).toBeVisible();
      await this.desk.press('Dismiss');
      expect(this.onDisk()).toEqual(before);
      chmodSync(join(this.desk.folder, locked), 0o644);
    },
  };

  async check(story) {
    await this.settled();
    const [texts, state] = [await this.desk.texts(), await this.desk.state.textContent()];
    const drafts = await this.page.evaluate(() => Object.entries(localStorage).filter(([key]) => key.startsWith('respite.work.')).map(([, draft]) => JSON.parse(draft)));
    const disk = this.desk.isSite ? {} : this.onDisk([...PATHS, 'extra.yaml']);
    const kept = markersIn(disk, drafts.map(({ files, aside }) => [files, aside]));
    expect([...this.owed].filter(marker => !kept.has(marker)), story).toEqual([]);
    if (state.endsWith('· saved')) expect(disk, story).toMatchObject(texts);
  }
}

for (let seed = 1; seed <= Number(process.env.SEEDS ?? 4); seed++) {
  test(`nothing is lost, and “saved” is true, from seed ${seed}`, async ({ desk, page }) => {
    await page.addInitScript(countRequests);
    await desk.open(FILES);
    await desk.press('Text');
    await desk.tab('book.yaml');
    const trial = new Trial(desk, seed);
    const { anywhere, served } = trial;
    const steps = Object.entries(anywhere).concat(desk.isSite ? [] : [...Object.entries(served), ['outside', served.outside], ['outside', served.outside], ['resolve', served.resolve]]);
    const story = [];
    while (story.length < STEPS) {
      const [name, step] = trial.pick(steps);
      story.push(name);
      // A scenario that has named other rules since it was opened may not hold the rulebook.
      if (!('book.yaml' in await desk.texts())) await anywhere.unname();
      await step();
      await trial.check(story.join(', '));
    }
    expect(trial.owed.size).toBeGreaterThan(0);
  });
}
