// Each test gets a folder and a home, and fails on any console error or request to another host.

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { binary, host, root, serve } from './homes.js';

export { expect };

/** @param {string} name */
export const shipped = name => readFileSync(join(root, 'scenarios', name), 'utf8');

export const LIFESTYLES = `${shipped('lifestyles.yaml')}runs: 20k # enough here\n`;
export const OWN = { 's.yaml': `${shipped('starters/own.yaml')}runs: 20k\n`, 'own-rules.yaml': shipped('starters/own-rules.yaml') };

class Desk {
  folder = mkdtempSync(join(tmpdir(), 'respite-'));
  /** Set by a test that stops its server. */
  mayLoseServer = false;

  constructor(page, isSite) {
    this.page = page;
    this.isSite = isSite;
  }

  async start() {
    this.home = await (this.isSite ? host() : serve(this.folder));
  }

  write(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  read(name) {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  command(...args) {
    return execFileSync(binary, args, { cwd: this.folder, encoding: 'utf8', maxBuffer: 1 << 28 });
  }

  /** Opens the first of these files, as a user of this home would. */
  async open(files) {
    const paths = Object.keys(files);
    paths.forEach(path => this.write(path, files[path]));
    await this.page.goto(this.home.address);
    if (this.isSite) await this.page.getByLabel('Open files').setInputFiles(paths.map(path => join(this.folder, path)));
    else await this.page.getByRole('link', { name: paths[0] }).first().click();
    await expect(this.page.getByRole('tab', { name: 'Knobs' })).toBeVisible();
  }

  tab(name) {
    return this.page.getByRole('tab', { name, exact: true }).click();
  }

  press(name) {
    return this.page.getByRole('button', { name, exact: true }).click();
  }

  async type(label, text) {
    const box = this.page.getByRole('textbox', { name: label, exact: true });
    await box.fill(text);
    await box.press('Enter');
  }

  pick(label, option) {
    return this.page.getByRole('combobox', { name: label, exact: true }).selectOption({ label: option });
  }

  /** The scenario's own file, as Take away gives it. */
  async saved(name) {
    await this.press('Take away');
    const text = String(await this.downloaded(name));
    await this.press('Close');
    return text;
  }

  finished() {
    return expect(this.page.getByRole('status')).toHaveText('Finished');
  }

  get text() {
    return this.page.getByRole('textbox', { name: /^The text of/ });
  }

  /** Where the header says that the work is. */
  get state() {
    return this.page.locator('.title small');
  }

  knob(name) {
    return this.page.getByRole('textbox', { name, exact: true });
  }

  async reset() {
    await this.press('Reset');
    await this.press('Discard them');
  }

  /** Opens a file in the Text pane, which must be showing, and changes it. */
  async rewrite(file, change) {
    await this.tab(file);
    await this.text.fill(change(await this.text.inputValue()));
  }

  /** The text of each of the work's files, as the Text pane shows it. */
  texts() {
    return this.page.evaluate(async () => {
      const texts = {};
      for (const tab of document.querySelectorAll('[aria-label=Files] [role=tab]')) {
        tab.click();
        await null;
        if (!tab.textContent.endsWith('(built in)')) texts[tab.textContent] = document.querySelector('.paper textarea')?.value;
      }
      return texts;
    });
  }

  add(name, content) {
    return this.page.getByLabel('Add', { exact: true }).setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
  }

  /** Adds a table that the rules do not name, which is asked about. */
  async addSpare(name, content) {
    await this.add(name, content);
    await this.press('Just keep it');
  }

  async startSmallGame() {
    await this.page.goto(this.home.address);
    await this.page.getByRole('link', { name: 'A small game to change' }).click();
    await this.press('Text');
  }

  get answer() {
    return this.page.getByRole('article').first();
  }

  async downloaded(name) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.press(name)]);
    return readFileSync(await download.path());
  }

  async isAccessible() {
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    const serious = violations.filter(it => ['serious', 'critical'].includes(it.impact));
    expect(serious.flatMap(it => it.nodes.map(node => `${it.id}: ${node.html.slice(0, 200)}`))).toEqual([]);
  }
}

export const test = base.extend({
  async desk({ page, context }, use, { project }) {
    const [desk, faults] = [new Desk(page, project.name === 'site'), []];
    await desk.start();
    const isExpected = text => desk.mayLoseServer && text.startsWith('Failed to load resource');
    context.on('console', message => message.type() === 'error' && !isExpected(message.text()) && faults.push(message.text()));
    context.on('weberror', fault => faults.push(fault.error().stack));
    context.on('request', request => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()));
    await use(desk);
    await page.close();
    await desk.home.stop();
    rmSync(desk.folder, { recursive: true });
    expect(faults).toEqual([]);
  },
});
